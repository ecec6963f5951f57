// Reading and writing elements that strides alone cannot describe.
#pragma once

#include "array/array.h"

// Stands for a slice of zeros. No real offset is this far from its array.
#define LT_NO_OFFSET INT64_MIN

// The elements {outer..., count, inner...} of an array: at each outer position, a slice at each of
// `count` offsets.
typedef struct {
  lt_array outer, inner; // views of the same first element
  int64_t *offsets;      // in elements, from an outer position to each slice; owned
  int64_t count;
} lt_selection;

void lt_selection_release(lt_selection *selection);
#define LT_SCOPED_SELECTION __attribute__((cleanup(lt_selection_release)))

// Starts with everything, where dims before `first` are outer and those from `end` are inner. The
// caller then adds each dim between them, in order.
lt_status lt_selection_start(lt_selection *selection, const lt_array *x, int first, int end);

// Adds a dim of this stride, taken at these positions from 0, or whole if they are NULL.
lt_status lt_selection_add(lt_selection *selection, int64_t stride, const int64_t *positions,
                           int64_t count);

// The slices of x's leading dims where the mask, of those dims' shape, is true.
lt_status lt_select_masked(lt_selection *selection, const lt_array *x, const lt_array *mask);

// For each id, the element at the id's own position but for `dim`, where the id says.
lt_status lt_select_along(lt_selection *selection, const lt_array *x, int dim, const lt_array *ids);

// The row-major indices, from 0, at which an array is not zero.
lt_status lt_find_nonzero(int64_t **indices, int64_t *count, const lt_array *x);

// `out` is contiguous and of the selection's dtype.
void lt_gather(const lt_array *out, const lt_selection *selection);

// Writes or adds `source`, which has as many elements and lies apart. The last write wins.
void lt_scatter(const lt_selection *selection, const lt_array *source, bool add);
