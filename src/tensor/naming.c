// Renaming, refining and aligning.
#include "tensor/naming.h"

#include "tensor/labels.h"
#include "tensor/view.h"

lt_status lt_relabel(lt_tensor *result, const lt_tensor *x, const lt_label *labels) {
  lt_tensor_share(result, x);
  return lt_set_labels(result, labels);
}

lt_status lt_refine_names(lt_tensor *result, const lt_tensor *x, const lt_name_list *list) {
  lt_shape shape = lt_shape_of(x);
  int skipped = shape.ndim - list->count;
  if (skipped < 0 || (skipped > 0 && list->ellipsis < 0))
    return lt_fail("got %d names for shape %s; write \"...\" for the dims to leave alone",
                   list->count, lt_describe(x).chars);
  for (int k = 0; k < list->count; k++) {
    int dim = k < list->ellipsis ? k : k + skipped;
    if (!lt_unify(&shape.labels[dim], (lt_label){.name = list->names[k]}))
      return lt_fail("dim %d is named \"%s\" already; to make it \"%s\", use rename", dim + 1,
                     shape.labels[dim].name, list->names[k]);
  }
  return lt_relabel(result, x, shape.labels);
}

static void keep_unlisted(lt_view *view, lt_dim_set listed) {
  for (int d = 0; d < view->source->array.ndim; d++)
    if (!lt_has_dim(listed, d)) lt_view_keep(view, d, d + 1);
}

static void keep_or_add(lt_view *view, const char *name) {
  int dim = lt_dim_named(view->source, name);
  if (dim >= 0)
    lt_view_keep(view, dim, dim + 1);
  else
    lt_view_add(view, 1, 0, (lt_label){.name = name});
}

lt_status lt_align_to(lt_tensor *result, const lt_tensor *x, const lt_name_list *list) {
  lt_dim_set listed = 0;
  for (int k = 0; k < list->count; k++) {
    int dim = lt_dim_named(x, list->names[k]);
    if (dim >= 0) listed |= lt_dim_bit(dim);
  }
  const bool has_ellipsis = list->ellipsis >= 0;
  if (listed != lt_all_dims(x->array.ndim) && !has_ellipsis)
    return lt_fail(
        "%s of shape %s has no place in the new order; name and list it, or write \"...\"",
        lt_dim_text(x, lt_lowest_dim(~listed)).chars, lt_describe(x).chars);
  const int before_unlisted = has_ellipsis ? list->ellipsis : list->count;
  lt_view view;
  lt_view_start(&view, x);
  for (int k = 0; k < before_unlisted; k++) keep_or_add(&view, list->names[k]);
  keep_unlisted(&view, listed);
  for (int k = before_unlisted; k < list->count; k++) keep_or_add(&view, list->names[k]);
  return lt_view_finish(&view, result);
}
