// Elements that strides alone cannot describe. Every kind of index becomes slices at offsets, so
// that one gather and one scatter serve them all.
#pragma once

#include "compute/pick/ids.h"

// The elements {outer..., count, width} of an array: at each outer position, `count` slices. The
// slices of all the positions are numbered in that order.
typedef struct {
  lt_array outer;      // in as few dims as there can be; it starts at the array's first element
  int64_t count;       // of slices at each outer position
  int64_t width, step; // of each slice, as in lt_slices
  int64_t *offsets;    // in elements, from an outer position to each slice; owned

  // Which slices may be the same elements, and so may not be written by different threads. The
  // slices are cut into groups, and slice i is in lane i % lanes. Two can be the same only if they
  // share both a group and a lane.
  int64_t group; // slices in each
  int64_t lanes;

  // While `offsets` is NULL, each offset is worked out from an id when it is needed.
  lt_id_reader reader;
  int64_t stride;  // of the dim that the ids pick in
  lt_array places; // the offset of each id's own position is added to it; no dims for none
  lt_array ids;    // the reader's, if the caller does not hold them

  // The offsets in several short rows, measured from the first row, so that one call of a loop
  // serves them all. A row is the list at one outer position; or with no list, a row of the places.
  int64_t pattern[LT_BLOCK];
} lt_selection;

// Declares a selection that is released when it goes out of scope. It is too large to clear.
#define LT_SCOPED_SELECTION(name)                                                                  \
  __attribute__((cleanup(lt_selection_release))) lt_selection name;                                \
  (name).offsets = NULL

static inline void lt_selection_release(lt_selection *selection) { lt_release(selection->offsets); }

// The slices of x at each id along `dim`. The selection borrows the ids, and may not have checked
// them yet.
lt_status lt_select_ids(lt_selection *selection, const lt_array *x, int dim, const lt_array *ids,
                        const lt_id_rule *rule);

// The same, but for each id just the element at the id's own position in the other dims.
lt_status lt_select_along(lt_selection *selection, const lt_array *x, int dim, const lt_array *ids);

// For a list of positions in each of several dims. Start, add the dims from `first` up to `end` in
// order, and finish. The positions count from 0, and NULL stands for all of them.
lt_status lt_selection_start(lt_selection *selection);
lt_status lt_selection_add(lt_selection *selection, int64_t stride, const int64_t *positions,
                           int64_t count);
lt_status lt_selection_finish(lt_selection *selection, const lt_array *x, int first, int end);

// The slices at these row-major indices in x's first `ndim` dims. The selection then owns the list.
lt_status lt_select_indices(lt_selection *selection, const lt_array *x, int ndim, int64_t *indices,
                            int64_t count);

// Slices of `width` elements, at these offsets in a contiguous x. The selection then owns the list.
void lt_select_offsets(lt_selection *selection, const lt_array *x, int64_t *offsets, int64_t count,
                       int64_t width);

static inline int64_t lt_count_slices(const lt_selection *selection) {
  return lt_numel(&selection->outer) * selection->count;
}

// Both check every id. The second also keeps the offsets, so that the ids are not read again.
lt_status lt_selection_check(const lt_selection *selection);
lt_status lt_selection_list(lt_selection *selection);

// Gives some of the slices from `at` up to `end`: at least one, and at most LT_BLOCK. Their offsets
// may be in `buffer`. It fails only on a bad id.
lt_status lt_selection_read(const lt_selection *selection, int64_t at, int64_t end, int64_t *buffer,
                            lt_slices *slices);

// The same with less work, if each slice is one element and the ids are integers that have not been
// listed; or else false. The ids are not checked. Where an element loop stops at one, go on with
// lt_selection_read.
bool lt_selection_peek(const lt_selection *selection, int64_t at, int64_t end, int64_t *buffer,
                       lt_elements *elements);
