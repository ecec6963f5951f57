// A tensor: an array, with names for its dims and, if it is a batch, the sizes of its examples.
#pragma once

#include "array/array.h"
#include "tensor/sizes.h"

typedef struct lt_names lt_names;

// A function's `result` is a tensor initialised to {0}. Its owner releases it even after a failure.
typedef struct {
  lt_names *names; // NULL unless some dim has a real name; only lt_set_labels writes it
  lt_sizes *sizes; // NULL unless this is a batch
  // The dims that may differ between examples. A plain tensor has some only while it stands for one
  // example of a batch, which is how an operation written for one example reports them.
  lt_dim_set dynamic;
  // Rank 0, and stands for a Lua value: it yields to the dtype of another operand.
  bool weak;
  // Though weak, it counts as a float even if it is whole. An integer result would have no
  // gradient.
  bool is_real;
  // A batch has no padding: this is a vector of its examples, each contiguous, one after another.
  // It may be promised, as in defer/defer.h, only where a function says that it takes such tensors.
  lt_array array; // last, because most of it is room for dims, which seldom needs to be in cache
} lt_tensor;

// What a dim carries from an operand to a result.
typedef struct {
  const char *name; // borrowed, or NULL for the wildcard
  bool dynamic;
} lt_label;

// A size that a caller gave, and whether it came from a batch of them.
typedef struct {
  int64_t size;
  bool varies; // if so, a dim of this size is dynamic
} lt_extent;

// The dims of a tensor, apart from any elements.
typedef struct {
  int ndim;
  int64_t sizes[LT_MAX_DIMS];
  lt_label labels[LT_MAX_DIMS];
} lt_shape;

static inline bool lt_is_batch(const lt_tensor *t) { return t->sizes != NULL; }
static inline bool lt_is_deferred(const lt_tensor *t) { return lt_is_promised(&t->array); }
static inline lt_dtype lt_dtype_of(const lt_tensor *t) { return t->array.dtype; }

// For a batch: the rank of an example, and the largest size of each dim.
static inline int lt_ndim(const lt_tensor *t) { return t->sizes ? t->sizes->ndim : t->array.ndim; }
static inline const int64_t *lt_sizes_of(const lt_tensor *t) {
  return t->sizes ? t->sizes->largest : t->array.shape;
}

lt_shape lt_shape_of(const lt_tensor *t);

// Writes the sizes of one example of a batch. A plain tensor has the same sizes for every example.
static inline void lt_get_sizes_in_example(int64_t *sizes, const lt_tensor *t, int64_t example) {
  for (int d = 0; d < lt_ndim(t); d++)
    sizes[d] = t->sizes ? lt_example_size(t->sizes, example, d) : t->array.shape[d];
}

// Moves a position, from 0, on to the next element in row-major order. The last wraps to the first.
static inline void lt_advance_position(int64_t *position, int ndim, const int64_t *sizes) {
  for (int d = ndim - 1; d >= 0; d--) {
    position[d]++;
    if (position[d] != sizes[d]) return;
    position[d] = 0;
  }
}

// The first dim of a set that is not empty.
static inline int lt_lowest_dim(lt_dim_set dims) { return __builtin_ctz(dims); }

// A contiguous plain tensor, whose elements are not set yet.
lt_status lt_tensor_new(lt_tensor *result, lt_dtype dtype, const lt_shape *shape);

// A weak tensor of one value.
lt_status lt_tensor_of_value(lt_tensor *result, lt_scalar value);

void lt_tensor_share(lt_tensor *result, const lt_tensor *source);
void lt_tensor_release(lt_tensor *t);

// Gives a tensor its elements, if it is deferred. Its value stays the same, so it may be const.
lt_status lt_realise_tensor(const lt_tensor *t);

// Marks a tensor, initialised to {0}, that is released when it goes out of scope.
#define LT_SCOPED_TENSOR __attribute__((cleanup(lt_tensor_release)))

// Contiguous and unshared, with the same labels and sizes. Casts as x:to does.
lt_status lt_clone(lt_tensor *result, const lt_tensor *source, lt_dtype dtype);

// Gives the tensor itself such elements, in place of those that it had.
lt_status lt_move_to_clone(lt_tensor *t, lt_dtype dtype);

// As lt_clone, but a value that the dtype cannot hold is an error.
lt_status lt_clone_checked(lt_tensor *result, const lt_tensor *source, lt_dtype dtype);

// The same shape, labels and sizes, with elements that are not set yet.
lt_status lt_tensor_like(lt_tensor *result, const lt_tensor *source, lt_dtype dtype);

// The shape with its names, such as "{row = 2, 3}"; and the same with other sizes in place of its
// own. Both are defined in tensor/labels.c.
lt_phrase lt_describe(const lt_tensor *t);
lt_phrase lt_describe_as(const lt_tensor *t, const int64_t *sizes);

// `what` is how the message speaks of the tensor.
lt_status lt_check_vector(const lt_tensor *t, const char *what);
