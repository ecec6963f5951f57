// A strided view of shared storage.
#pragma once

#include <inttypes.h>

#include "array/scalar.h"
#include "base/integer.h"
#include "base/memory.h"

enum { LT_MAX_DIMS = 16 };

// An array that was filled by lt_array_new or lt_array_share owns a reference to its storage.
// A plain copy of the struct, such as the view functions return, only borrows it.
typedef struct {
  void *storage; // the counted block that keeps the elements alive, or NULL
  char *data;    // the first element
  lt_dtype dtype;
  int ndim;
  int64_t shape[LT_MAX_DIMS];
  int64_t strides[LT_MAX_DIMS]; // in elements
} lt_array;

// Whether its elements have yet to be computed, so that `data` is no address. See defer/defer.h.
static inline bool lt_is_promised(const lt_array *array) {
  return lt_has_mark(array->storage, LT_PROMISED);
}

// A set of dims: bit d stands for dim d.
typedef uint32_t lt_dim_set;

static inline lt_dim_set lt_dim_bit(int dim) { return (lt_dim_set)1 << dim; }
static inline lt_dim_set lt_all_dims(int ndim) { return lt_dim_bit(ndim) - 1; }
static inline bool lt_has_dim(lt_dim_set set, int dim) { return (set >> dim) & 1; }

// Contiguous arrays. On failure `array` is left as it was.
lt_status lt_array_new(lt_array *array, lt_dtype dtype, int ndim, const int64_t *shape);
lt_status lt_vector_new(lt_array *array, lt_dtype dtype, int64_t length);

// lt_array_new in two steps. Between them, the array has no storage.
lt_status lt_array_lay_out(lt_array *array, lt_dtype dtype, int ndim, const int64_t *shape);
lt_status lt_array_allocate(lt_array *array);

void lt_array_share(lt_array *array, const lt_array *source);
void lt_array_release(lt_array *array);

// Marks an array, initialised to {0}, that is released when it goes out of scope.
#define LT_SCOPED_ARRAY __attribute__((cleanup(lt_array_release)))

// Borrows contiguous memory as an array.
lt_array lt_array_over(const void *data, lt_dtype dtype, int ndim, const int64_t *shape);

lt_status lt_check_rank(int ndim);

// Refuses a shape whose elements, or whose strides, could not be counted.
lt_status lt_check_shape(int ndim, const int64_t *shape);

static inline int64_t lt_product(int count, const int64_t *sizes) {
  int64_t product = 1;
  for (int i = 0; i < count; i++) product *= sizes[i];
  return product;
}

static inline int64_t lt_numel(const lt_array *array) {
  return lt_product(array->ndim, array->shape);
}

static inline char *lt_element(const lt_array *array, int64_t offset) {
  return array->data + offset * lt_dtype_size(array->dtype);
}

// The offset of the element that comes at `index` in row-major order.
int64_t lt_offset_of(const lt_array *array, int64_t index);
lt_scalar lt_value_at(const lt_array *array, int64_t index);

bool lt_is_contiguous(const lt_array *array);
bool lt_has_shape(const lt_array *array, int ndim, const int64_t *shape);

// Such as "{2, 3}".
lt_phrase lt_sizes_text(int count, const int64_t *sizes);
lt_phrase lt_shape_text(const lt_array *array);

// A row-major index as a user would write it: "3" in a vector, "{1, 3}" in a matrix.
lt_phrase lt_position_text(const lt_array *array, int64_t index);
