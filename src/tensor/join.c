// Each operation works out its result's shape and labels, and the parts that fill it.
#include "tensor/join.h"

#include "array/view.h"
#include "array/walk.h"
#include "compute/join.h"
#include "compute/map.h"
#include "tensor/labels.h"
#include "tensor/promote.h"

enum {
  NO_FREE_DIM = -1,
  FEW_PARTS = 16, // which are listed on the stack
};

static bool agrees_with(const lt_array *part, const lt_shape *shape, int free_dim) {
  if (part->ndim != shape->ndim) return false;
  for (int d = 0; d < shape->ndim; d++)
    if (d != free_dim && part->shape[d] != shape->sizes[d]) return false;
  return true;
}

// Gives the first part's shape, with the labels of them all. Sizes may differ only on `free_dim`.
static lt_status match_parts(lt_shape *shape, const lt_tensor *const *parts, int64_t count,
                             int free_dim) {
  *shape = lt_shape_of(parts[0]);
  for (int64_t i = 1; i < count; i++) {
    if (!agrees_with(&parts[i]->array, shape, free_dim))
      return lt_fail("tensor %" PRId64 " has shape %s, which does not fit the first one's %s",
                     i + 1, lt_describe(parts[i]).chars, lt_describe(parts[0]).chars);
    if (parts[i]->names || parts[i]->dynamic) LT_TRY(lt_unify_all(shape->labels, parts[i]));
  }
  return LT_OK;
}

static lt_status join(const lt_tensor *result, int dim, const lt_tensor *const *parts,
                      int64_t count) {
  const lt_array *few[FEW_PARTS];
  LT_SCOPED const lt_array **many = NULL;
  if (count > FEW_PARTS) {
    many = lt_alloc(count, sizeof(const lt_array *));
    if (!many) return LT_ERROR;
  }
  const lt_array **arrays = many ? many : few;
  for (int64_t i = 0; i < count; i++) arrays[i] = &parts[i]->array;
  return lt_join(&result->array, dim, arrays, count);
}

lt_status lt_cat(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim) {
  lt_shape shape;
  LT_TRY(match_parts(&shape, parts, count, dim));
  for (int64_t i = 1; i < count; i++)
    shape.sizes[dim] = lt_capped_add(shape.sizes[dim], parts[i]->array.shape[dim]);
  LT_TRY(lt_tensor_new(result, lt_common_dtype(parts, count), &shape));
  return join(result, dim, parts, count);
}

static lt_status insert_dim(lt_shape *shape, int dim, int64_t size, lt_label label) {
  LT_TRY(lt_check_rank(shape->ndim + 1));
  for (int d = shape->ndim; d > dim; d--) {
    shape->sizes[d] = shape->sizes[d - 1];
    shape->labels[d] = shape->labels[d - 1];
  }
  shape->sizes[dim] = size;
  shape->labels[dim] = label;
  shape->ndim++;
  return LT_OK;
}

lt_status lt_stack(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim,
                   const char *name) {
  lt_shape shape;
  LT_TRY(match_parts(&shape, parts, count, NO_FREE_DIM));
  LT_TRY(insert_dim(&shape, dim, count, (lt_label){.name = name}));
  LT_TRY(lt_tensor_new(result, lt_common_dtype(parts, count), &shape));
  lt_cell unused; // a Lua value must fit, where a copy would cast it
  for (int64_t i = 0; i < count; i++)
    if (parts[i]->weak)
      LT_TRY(lt_scalar_store(lt_value_at(&parts[i]->array, 0), lt_dtype_of(result), &unused));
  return join(result, dim, parts, count);
}

// A view has the result's elements in order: before each dim of x comes one of stride 0 that
// repeats it. Dims of size 1 are left out, to stay within the limit on dims.
lt_status lt_copy_tiled(const lt_array *out, const lt_array *x) {
  if (lt_numel(out) == 0) return LT_OK;
  lt_array repeats;
  lt_start_view(&repeats, x);
  for (int d = 0; d < out->ndim; d++) {
    const int64_t count = out->shape[d] / x->shape[d];
    LT_TRY(lt_check_rank(repeats.ndim + (count != 1) + (x->shape[d] != 1)));
    if (count != 1) lt_add_dim(&repeats, count, 0);
    if (x->shape[d] != 1) lt_add_dim(&repeats, x->shape[d], x->strides[d]);
  }
  const lt_array in_order = lt_array_over(out->data, x->dtype, repeats.ndim, repeats.shape);
  return lt_copy(&in_order, &repeats);
}

// As in NumPy, the shorter of the shape and the counts gains leading ones.
lt_status lt_tile_tensor(lt_tensor *result, const lt_tensor *x, const lt_shape *counts) {
  lt_shape shape = lt_shape_of(x);
  while (shape.ndim < counts->ndim) LT_TRY(insert_dim(&shape, 0, 1, (lt_label){0}));
  const lt_array source = lt_broadcast(&x->array, shape.ndim, shape.sizes);
  const int uncounted_dims = shape.ndim - counts->ndim;
  for (int k = 0; k < counts->ndim; k++) {
    const int d = uncounted_dims + k;
    if (counts->sizes[k] < 0) return lt_fail("count %" PRId64 " is negative", counts->sizes[k]);
    shape.sizes[d] = lt_capped_mul(shape.sizes[d], counts->sizes[k]);
    if (counts->labels[k].dynamic) shape.labels[d].dynamic = true;
  }
  LT_TRY(lt_tensor_new(result, lt_dtype_of(x), &shape));
  return lt_copy_tiled(&result->array, &source);
}

// Fills `out` with x, and with so many positions of the value on either side.
static lt_status join_between_fills(const lt_array *out, int dim, int64_t before, const lt_array *x,
                                    int64_t after, const lt_cell *fill) {
  lt_array head = lt_repeated(fill, out->dtype, x);
  lt_array tail = head;
  head.shape[dim] = before;
  tail.shape[dim] = after;
  return lt_join(out, dim, (const lt_array *[]){&head, x, &tail}, 3);
}

lt_status lt_pad(lt_tensor *result, const lt_tensor *x, int dim, lt_extent before, lt_extent after,
                 lt_scalar value) {
  lt_cell fill;
  LT_TRY(lt_scalar_store(value, lt_dtype_of(x), &fill));
  lt_shape shape = lt_shape_of(x);
  int64_t end = lt_capped_add(before.size, shape.sizes[dim]);
  shape.sizes[dim] = lt_capped_add(end, after.size);
  if (before.varies || after.varies) shape.labels[dim].dynamic = true;
  LT_TRY(lt_tensor_new(result, lt_dtype_of(x), &shape));
  return join_between_fills(&result->array, dim, before.size, &x->array, after.size, &fill);
}

lt_status lt_shift(lt_tensor *result, lt_dtype dtype, const lt_tensor *x, int dim, int64_t shift,
                   lt_scalar value) {
  lt_cell fill;
  LT_TRY(lt_scalar_store(value, dtype, &fill));
  LT_TRY(lt_tensor_like(result, x, dtype));
  const int64_t size = x->array.shape[dim];
  const int64_t before = lt_max(0, lt_min(shift, size));
  const int64_t after = -lt_min(0, lt_max(shift, -size));
  const lt_array kept = lt_narrowed(&x->array, dim, after, size - before - after);
  return join_between_fills(&result->array, dim, before, &kept, after, &fill);
}

lt_status lt_roll(lt_tensor *result, const lt_tensor *x, int dim, int64_t shift) {
  LT_TRY(lt_tensor_like(result, x, lt_dtype_of(x)));
  int64_t size = x->array.shape[dim];
  shift = size > 0 ? (shift % size + size) % size : 0; // from 0 to size - 1, even if negative
  lt_array head = lt_narrowed(&x->array, dim, 0, size - shift);
  lt_array tail = lt_narrowed(&x->array, dim, size - shift, shift);
  return lt_join(&result->array, dim, (const lt_array *[]){&tail, &head}, 2);
}

lt_status lt_triangle(lt_tensor *result, const lt_tensor *x, int64_t k, bool upper) {
  if (x->array.ndim < 2) return lt_fail("needs a matrix, not shape %s", lt_describe(x).chars);
  LT_TRY(lt_tensor_like(result, x, lt_dtype_of(x)));
  return lt_copy_triangle(&result->array, &x->array, k, upper);
}

lt_status lt_shape_of_diag(lt_shape *shape, const lt_tensor *x) {
  const lt_label fresh = {.dynamic = x->dynamic != 0};
  *shape = lt_shape_of(x);
  if (shape->ndim == 1) return insert_dim(shape, 1, shape->sizes[0], fresh);
  if (shape->ndim != 2)
    return lt_fail("needs a vector or a matrix, not shape %s", lt_describe(x).chars);
  shape->ndim = 1;
  shape->sizes[0] = lt_min(shape->sizes[0], shape->sizes[1]);
  shape->labels[0] = fresh;
  return LT_OK;
}

// A diagonal is too short to share among threads, so it is just walked.
static void copy_diagonal(const lt_array *out, const lt_array *matrix) {
  const lt_array diagonal = lt_diagonal(matrix);
  lt_walk walk;
  lt_walk_init(&walk, &diagonal);
  lt_walk_get(&walk, 0, diagonal.shape[0], diagonal.dtype, out->data);
}

lt_status lt_diag(lt_tensor *result, const lt_tensor *x) {
  lt_shape shape;
  LT_TRY(lt_shape_of_diag(&shape, x));
  LT_TRY(lt_tensor_new(result, lt_dtype_of(x), &shape));
  if (shape.ndim == 1) {
    copy_diagonal(&result->array, &x->array);
    return LT_OK;
  }
  lt_zero_new(&result->array);
  lt_array diagonal = lt_diagonal(&result->array);
  return lt_copy(&diagonal, &x->array);
}
