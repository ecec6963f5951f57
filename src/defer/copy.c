// A copy is a cast to the same dtype.
#include "defer/copy.h"

#include "defer/node.h"

// A chain can follow a whole result only in the shape that it was planned in.
static lt_array as_planned(const lt_array *view) {
  const lt_node *node = lt_node_of(view);
  if (!node || node->result || lt_fetches_rows(&node->recipe)) return *view;
  const bool is_whole = lt_numel(view) == node->count && lt_is_contiguous(view);
  if (!is_whole || node->recipe.kind == LT_RECIPE_REDUCE) return *view;
  const lt_array *domain = lt_domain_of(node);
  lt_array planned = lt_array_over(view->data, view->dtype, domain->ndim, domain->shape);
  planned.storage = view->storage;
  return planned;
}

lt_status lt_copy_to_vector(lt_array *vector, const lt_array *view, lt_timing timing) {
  const lt_recipe recipe = {.kind = LT_RECIPE_CAST};
  const lt_array source = as_planned(view);
  LT_SCOPED_ARRAY lt_array copy = {0};
  LT_TRY(lt_array_lay_out(&copy, source.dtype, source.ndim, source.shape));
  LT_TRY(lt_defer(&copy, &recipe, &source, timing));
  if (!lt_is_promised(&copy)) {
    LT_TRY(lt_array_allocate(&copy));
    LT_TRY(lt_follow(&copy, &recipe, &source));
  }
  *vector = lt_array_over(copy.data, copy.dtype, 1, &(int64_t){lt_numel(&copy)});
  vector->storage = lt_retain(copy.storage);
  return LT_OK;
}
