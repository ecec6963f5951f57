// Each does the usual case of its namesake in bind/ops/views.c.
#include "bind/host/quick_views.h"

#include "tensor/labels.h"
#include "tensor/view.h"

static bool find_dim(int *dim, const lt_tensor *x, int64_t number) {
  return lt_find_numbered_dim(dim, x, number, x->array.ndim) == LT_OK;
}

static void set_shape(lt_shape *shape, const int64_t *sizes, int count) {
  shape->ndim = count;
  for (int d = 0; d < count; d++) {
    shape->sizes[d] = sizes[d];
    shape->labels[d] = (lt_label){0};
  }
}

static bool reshape(lt_tensor *result, const lt_tensor *x, const int64_t *sizes, int count) {
  if (!lt_is_contiguous(&x->array)) return false;
  lt_shape shape;
  set_shape(&shape, sizes, count);
  return lt_reshape(result, x, shape) == LT_OK;
}

static bool expand(lt_tensor *result, const lt_tensor *x, const int64_t *sizes, int count) {
  lt_shape shape;
  set_shape(&shape, sizes, count);
  return lt_expand(result, x, &shape) == LT_OK;
}

static bool unflatten(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  int dim;
  if (!find_dim(&dim, x, numbers[0])) return false;
  lt_shape parts;
  set_shape(&parts, numbers + 1, count - 1);
  return lt_unflatten(result, x, dim, parts) == LT_OK;
}

static bool flatten(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  (void)numbers;
  const int64_t size = lt_numel(&x->array);
  return count == 0 && !x->names && reshape(result, x, &size, 1);
}

static lt_dim_set dims_of_size_one(const lt_array *x) {
  lt_dim_set dims = 0;
  for (int d = 0; d < x->ndim; d++)
    if (x->shape[d] == 1) dims |= lt_dim_bit(d);
  return dims;
}

static bool squeeze(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  if (count == 0) return lt_squeeze(result, x, dims_of_size_one(&x->array)) == LT_OK;
  int dim;
  if (count != 1 || !find_dim(&dim, x, numbers[0])) return false;
  return lt_squeeze(result, x, lt_dim_bit(dim)) == LT_OK;
}

static bool unsqueeze(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  int place;
  if (count != 1 || lt_find_numbered_dim(&place, x, numbers[0], x->array.ndim + 1) != LT_OK)
    return false;
  return lt_unsqueeze(result, x, place, NULL) == LT_OK;
}

static bool transpose(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  const int last = x->array.ndim - 1;
  if (count == 0) return last >= 1 && lt_transpose(result, x, last - 1, last) == LT_OK;
  int a, b;
  if (count != 2 || !find_dim(&a, x, numbers[0]) || !find_dim(&b, x, numbers[1])) return false;
  return lt_transpose(result, x, a, b) == LT_OK;
}

static bool permute(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  int order[LT_MAX_DIMS];
  lt_dim_set listed = 0;
  for (int k = 0; k < count; k++) {
    if (!find_dim(&order[k], x, numbers[k])) return false;
    listed |= lt_dim_bit(order[k]);
  }
  if (count == 0 || count != x->array.ndim || listed != lt_all_dims(count)) return false;
  return lt_permute(result, x, order) == LT_OK;
}

static bool select_position(lt_tensor *result, const lt_tensor *x, const int64_t *numbers,
                            int count) {
  int dim;
  if (count != 2 || !find_dim(&dim, x, numbers[0])) return false;
  return lt_select(result, x, dim, numbers[1]) == LT_OK;
}

static bool narrow(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  int dim;
  if (count != 3 || !find_dim(&dim, x, numbers[0]) || numbers[2] < 0) return false;
  return lt_narrow(result, x, dim, numbers[1], (lt_extent){.size = numbers[2]}) == LT_OK;
}

static bool flip(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count) {
  int dim;
  if (count != 1 || !find_dim(&dim, x, numbers[0])) return false;
  return lt_flip(result, x, lt_dim_bit(dim)) == LT_OK;
}

const lt_quick_view lt_quick_views[] = {
    {"reshape", "a list", reshape},
    {"flatten", "numbers", flatten},
    {"unflatten", "a number and a list", unflatten},
    {"squeeze", "numbers", squeeze},
    {"unsqueeze", "numbers", unsqueeze},
    {"transpose", "numbers", transpose},
    {"permute", "a list", permute},
    {"expand", "a list", expand},
    {"select", "numbers", select_position},
    {"narrow", "numbers", narrow},
    {"flip", "numbers", flip},
    {0},
};
