// Each view lists the dims of its result, and their labels come along.
#include "tensor/view.h"

#include "array/view.h"
#include "compute/map.h"
#include "compute/pick/ids.h"
#include "tensor/labels.h"

void lt_view_start(lt_view *view, const lt_tensor *source) {
  view->source = source;
  lt_start_view(&view->array, &source->array);
}

// Dims past the limit are only counted, for lt_view_finish to refuse.
void lt_view_add(lt_view *view, int64_t size, int64_t stride, lt_label label) {
  if (view->array.ndim >= LT_MAX_DIMS) {
    view->array.ndim++;
    return;
  }
  view->labels[view->array.ndim] = label;
  lt_add_dim(&view->array, size, stride);
}

void lt_view_keep(lt_view *view, int from, int end) {
  const lt_tensor *x = view->source;
  for (int d = from; d < end; d++)
    lt_view_add(view, x->array.shape[d], x->array.strides[d], lt_label_of(x, d));
}

lt_status lt_view_finish(const lt_view *view, lt_tensor *result) {
  LT_TRY(lt_check_shape(view->array.ndim, view->array.shape));
  lt_array_share(&result->array, &view->array);
  return lt_set_labels(result, view->labels);
}

static void start_with_all(lt_view *view, const lt_tensor *x) {
  lt_view_start(view, x);
  lt_view_keep(view, 0, x->array.ndim);
}

// Gives whether the shape can hold exactly `count` elements. A size of -1 is worked out, and is
// dynamic if the count or any other size is.
static bool infer_size(lt_shape *shape, int64_t count, bool dynamic) {
  int unknown = -1;
  int64_t known = 1;
  for (int d = 0; d < shape->ndim; d++) {
    dynamic |= shape->labels[d].dynamic;
    if (shape->sizes[d] >= 0)
      known = lt_capped_mul(known, shape->sizes[d]);
    else if (shape->sizes[d] == -1 && unknown < 0)
      unknown = d;
    else
      return false;
  }
  if (unknown < 0) return known == count;
  if (known == 0 || count % known != 0) return false;
  shape->sizes[unknown] = count / known;
  shape->labels[unknown].dynamic = dynamic;
  return true;
}

static void share_contiguous(lt_array *array, const lt_array *x, const lt_shape *shape) {
  lt_start_view(array, x);
  array->ndim = shape->ndim;
  int64_t stride = 1;
  for (int d = shape->ndim - 1; d >= 0; d--) {
    array->shape[d] = shape->sizes[d];
    array->strides[d] = stride;
    stride *= lt_max(shape->sizes[d], 1);
  }
  lt_retain(array->storage);
}

static lt_status view_or_copy(lt_tensor *result, const lt_array *x, const lt_shape *shape) {
  LT_TRY(lt_check_shape(shape->ndim, shape->sizes));
  if (lt_is_contiguous(x))
    share_contiguous(&result->array, x, shape);
  else
    LT_TRY(lt_array_reshaped(&result->array, x, shape->ndim, shape->sizes));
  return lt_set_labels(result, shape->labels);
}

lt_status lt_reshape(lt_tensor *result, const lt_tensor *x, lt_shape shape) {
  if (infer_size(&shape, lt_numel(&x->array), x->dynamic != 0))
    return view_or_copy(result, &x->array, &shape);
  return lt_fail("shape %s has %" PRId64 " elements, which cannot take shape %s",
                 lt_describe(x).chars, lt_numel(&x->array),
                 lt_sizes_text(shape.ndim, shape.sizes).chars);
}

// The dims merge in the order given, at the place of the one that came first in x.
lt_status lt_flatten(lt_tensor *result, const lt_tensor *x, const int *dims, int count,
                     const char *name) {
  lt_dim_set merged = 0;
  for (int k = 0; k < count; k++) merged |= lt_dim_bit(dims[k]);
  int place = merged ? lt_lowest_dim(merged) : 0;
  LT_TRY(lt_check_rank(x->array.ndim - count + 1));
  lt_view ordered; // x, with the merged dims moved together
  lt_view_start(&ordered, x);
  lt_view_keep(&ordered, 0, place);
  for (int k = 0; k < count; k++) lt_view_keep(&ordered, dims[k], dims[k] + 1);

  lt_shape shape = lt_shape_of(x);
  if (count == 1 && !name) name = shape.labels[place].name;
  shape.sizes[place] = lt_product(count, ordered.array.shape + place);
  shape.labels[place] = (lt_label){.name = name, .dynamic = (x->dynamic & merged) != 0};
  shape.ndim = place + 1;
  for (int d = place; d < x->array.ndim; d++) {
    if (lt_has_dim(merged, d)) continue;
    lt_view_keep(&ordered, d, d + 1);
    shape.sizes[shape.ndim] = x->array.shape[d];
    shape.labels[shape.ndim] = lt_label_of(x, d);
    shape.ndim++;
  }
  return view_or_copy(result, &ordered.array, &shape);
}

lt_status lt_unflatten(lt_tensor *result, const lt_tensor *x, int dim, lt_shape parts) {
  if (!infer_size(&parts, x->array.shape[dim], lt_label_of(x, dim).dynamic))
    return lt_fail("%s has size %" PRId64 ", which cannot be split into %s",
                   lt_dim_text(x, dim).chars, x->array.shape[dim],
                   lt_sizes_text(parts.ndim, parts.sizes).chars);
  lt_view view;
  lt_view_start(&view, x);
  lt_view_keep(&view, 0, dim);
  for (int k = 0; k < parts.ndim; k++) {
    int64_t stride = x->array.strides[dim] * lt_product(parts.ndim - k - 1, parts.sizes + k + 1);
    lt_view_add(&view, parts.sizes[k], stride, parts.labels[k]);
  }
  lt_view_keep(&view, dim + 1, x->array.ndim);
  return lt_view_finish(&view, result);
}

lt_status lt_squeeze(lt_tensor *result, const lt_tensor *x, lt_dim_set dims) {
  lt_view view;
  lt_view_start(&view, x);
  for (int d = 0; d < x->array.ndim; d++) {
    if (!lt_has_dim(dims, d))
      lt_view_keep(&view, d, d + 1);
    else if (x->array.shape[d] != 1)
      return lt_fail("%s has size %" PRId64 ", not 1", lt_dim_text(x, d).chars, x->array.shape[d]);
  }
  return lt_view_finish(&view, result);
}

lt_status lt_unsqueeze(lt_tensor *result, const lt_tensor *x, int dim, const char *name) {
  const lt_array *array = &x->array;
  lt_view view;
  lt_view_start(&view, x);
  lt_view_keep(&view, 0, dim);
  const int64_t stride = dim < array->ndim ? array->shape[dim] * array->strides[dim] : 1;
  lt_view_add(&view, 1, stride, (lt_label){.name = name});
  lt_view_keep(&view, dim, array->ndim);
  return lt_view_finish(&view, result);
}

lt_status lt_permute(lt_tensor *result, const lt_tensor *x, const int *order) {
  lt_view view;
  lt_view_start(&view, x);
  for (int d = 0; d < x->array.ndim; d++) lt_view_keep(&view, order[d], order[d] + 1);
  return lt_view_finish(&view, result);
}

lt_status lt_transpose(lt_tensor *result, const lt_tensor *x, int a, int b) {
  if (!x->names && !x->dynamic && a != b) {
    lt_array_share(&result->array, &x->array);
    result->array.shape[a] = x->array.shape[b];
    result->array.shape[b] = x->array.shape[a];
    result->array.strides[a] = x->array.strides[b];
    result->array.strides[b] = x->array.strides[a];
    return LT_OK;
  }
  int order[LT_MAX_DIMS] = {0};
  for (int d = 0; d < x->array.ndim; d++) order[d] = d;
  order[a] = b;
  order[b] = a;
  return lt_permute(result, x, order);
}

// As the size of a dim that x has, this asks to leave it as it is.
enum { SAME_SIZE = -1 };

static bool expands_to(const lt_array *x, const lt_shape *shape) {
  const int new_dims = shape->ndim - x->ndim;
  if (new_dims < 0) return false;
  for (int d = 0; d < x->ndim; d++) {
    int64_t size = shape->sizes[new_dims + d];
    if (size != SAME_SIZE && size != x->shape[d] && x->shape[d] != 1) return false;
  }
  return true;
}

lt_status lt_expand(lt_tensor *result, const lt_tensor *x, const lt_shape *shape) {
  if (!expands_to(&x->array, shape))
    return lt_fail("shape %s cannot expand to %s; only dims of size 1 can grow",
                   lt_describe(x).chars, lt_sizes_text(shape->ndim, shape->sizes).chars);
  lt_view view;
  lt_view_start(&view, x);
  const int new_dims = shape->ndim - x->array.ndim;
  for (int d = 0; d < new_dims; d++)
    lt_view_add(&view, shape->sizes[d], 0, (lt_label){.dynamic = shape->labels[d].dynamic});
  for (int d = 0; d < x->array.ndim; d++) {
    const int64_t size = shape->sizes[new_dims + d];
    if (size == SAME_SIZE) {
      lt_view_keep(&view, d, d + 1);
      continue;
    }
    const int64_t stride = size == x->array.shape[d] ? x->array.strides[d] : 0;
    lt_label label = lt_label_of(x, d);
    label.dynamic = shape->labels[new_dims + d].dynamic;
    lt_view_add(&view, size, stride, label);
  }
  return lt_view_finish(&view, result);
}

lt_status lt_select(lt_tensor *result, const lt_tensor *x, int dim, int64_t position) {
  int64_t offset;
  if (lt_read_position(&offset, position, x->array.shape[dim]) != LT_OK)
    return lt_fail("%s: %s", lt_dim_text(x, dim).chars, lt_message());
  lt_view view;
  lt_view_start(&view, x);
  view.array.data = lt_element(&x->array, offset * x->array.strides[dim]);
  lt_view_keep(&view, 0, dim);
  lt_view_keep(&view, dim + 1, x->array.ndim);
  return lt_view_finish(&view, result);
}

lt_status lt_narrow(lt_tensor *result, const lt_tensor *x, int dim, int64_t from,
                    lt_extent length) {
  int64_t size = x->array.shape[dim];
  int64_t offset = size;
  // An empty view may start just past the end.
  if (from != size + 1) LT_TRY(lt_read_position(&offset, from, size));
  if (length.size > size - offset)
    return lt_fail("%" PRId64 " elements from position %" PRId64
                   " do not fit in %s, of size %" PRId64,
                   length.size, from, lt_dim_text(x, dim).chars, size);
  lt_view view;
  start_with_all(&view, x);
  view.array.shape[dim] = length.size;
  view.array.data = lt_element(&x->array, offset * x->array.strides[dim]);
  view.labels[dim].dynamic = length.varies;
  return lt_view_finish(&view, result);
}

lt_status lt_flip(lt_tensor *result, const lt_tensor *x, lt_dim_set dims) {
  lt_view view;
  start_with_all(&view, x);
  for (int d = 0; d < x->array.ndim; d++) {
    if (!lt_has_dim(dims, d) || x->array.shape[d] == 0) continue;
    view.array.data = lt_element(&view.array, (x->array.shape[d] - 1) * x->array.strides[d]);
    view.array.strides[d] = -x->array.strides[d];
  }
  return lt_view_finish(&view, result);
}

// `above` is how far the diagonal lies above the main one.
lt_status lt_diagonal_of(lt_tensor *result, const lt_tensor *x, int64_t above, bool varies) {
  const int rows = x->array.ndim - 2, columns = rows + 1;
  if (rows < 0) return lt_fail("needs a matrix, not shape %s", lt_describe(x).chars);
  const int64_t *shape = x->array.shape, *strides = x->array.strides;
  const int64_t left = lt_min(lt_max(above, 0), shape[columns]);
  const int64_t top = -lt_max(lt_min(above, 0), -shape[rows]);
  const int64_t length = lt_min(shape[rows] - top, shape[columns] - left);
  const bool is_dynamic = varies || lt_label_of(x, rows).dynamic || lt_label_of(x, columns).dynamic;
  lt_view view;
  lt_view_start(&view, x);
  lt_view_keep(&view, 0, rows);
  lt_view_add(&view, length, strides[rows] + strides[columns], (lt_label){.dynamic = is_dynamic});
  if (lt_numel(&view.array) > 0)
    view.array.data = lt_element(&x->array, top * strides[rows] + left * strides[columns]);
  return lt_view_finish(&view, result);
}

lt_status lt_unfold(lt_tensor *result, const lt_tensor *x, int dim, lt_extent size,
                    lt_extent step) {
  int64_t length = x->array.shape[dim];
  int64_t stride = x->array.strides[dim];
  if (step.size == 0) return lt_fail("step must be at least 1");
  if (size.size > length)
    return lt_fail("a window of %" PRId64 " does not fit in %s, of size %" PRId64, size.size,
                   lt_dim_text(x, dim).chars, length);
  lt_view view;
  start_with_all(&view, x);
  view.array.shape[dim] = (length - size.size) / step.size + 1;
  view.array.strides[dim] = stride * lt_min(step.size, length);
  view.labels[dim].dynamic = lt_label_of(x, dim).dynamic || size.varies || step.varies;
  lt_view_add(&view, size.size, stride, (lt_label){.dynamic = size.varies});
  return lt_view_finish(&view, result);
}
