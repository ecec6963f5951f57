// Walks down the graph with a view: the one through which the chain sees the node in hand.
#include "defer/fuse.h"

#include "array/view.h"

enum { NO_STEP = -1 };

// Positions in each dim of an operand, as a view of its node goes through them.
typedef struct {
  int64_t spacing[LT_MAX_DIMS];                // elements of the node from one position to the next
  int64_t low[LT_MAX_DIMS], high[LT_MAX_DIMS]; // the lowest and the highest that the view reaches
} reach;

// Gives the offset, in the operand, of the view's first element.
static int64_t start_reach(reach *r, const lt_array *operand, int64_t first) {
  int64_t spacing = 1;
  int64_t offset = 0;
  for (int d = operand->ndim - 1; d >= 0; d--) {
    const int64_t position = first / spacing % operand->shape[d];
    r->spacing[d] = spacing;
    r->low[d] = position;
    r->high[d] = position;
    offset += position * operand->strides[d];
    spacing *= operand->shape[d];
  }
  return offset;
}

// Adds a dim of the view to `seen`, if it runs along just one dim of the operand.
static bool add_seen_dim(lt_array *seen, reach *r, const lt_array *operand, int64_t size,
                         int64_t stride) {
  if (size == 1 || stride == 0) {
    lt_add_dim(seen, size, 0);
    return true;
  }
  int d = 0;
  while (d < operand->ndim - 1 && r->spacing[d] > lt_abs(stride)) d++;
  if (stride % r->spacing[d] != 0) return false;
  const int64_t step = stride / r->spacing[d];
  r->low[d] += lt_min(0, (size - 1) * step);
  r->high[d] += lt_max(0, (size - 1) * step);
  lt_add_dim(seen, size, step * operand->strides[d]);
  return r->low[d] >= 0 && r->high[d] < operand->shape[d];
}

// The elements of a node's operand that give a view of that node, if strides can express them.
static bool see_through(lt_array *seen, const lt_array *view, const lt_array *operand) {
  lt_array merged;
  lt_merge_dims(&merged, operand);
  reach r = {.spacing = {1}};
  const int64_t first = (view->data - LT_UNSTORED) / lt_dtype_size(view->dtype);
  lt_start_view(seen, operand);
  seen->data = lt_element(operand, start_reach(&r, &merged, first));
  for (int d = 0; d < view->ndim; d++)
    if (!add_seen_dim(seen, &r, &merged, view->shape[d], view->strides[d])) return false;
  return true;
}

static bool is_whole_of(const lt_array *view, const lt_node *node) {
  const lt_array *domain = lt_domain_of(node);
  return view->data == LT_UNSTORED && lt_has_shape(view, domain->ndim, domain->shape) &&
         lt_is_contiguous(view);
}

// Storing costs a write, which is about two reads. It pays once that much work has been repeated.
static bool is_worth_keeping(const lt_node *node) {
  const int64_t cost_to_read = lt_dtype_size(node->dtype);
  return (int64_t)node->times_fused * (node->weight.cost - cost_to_read) > 2 * cost_to_read;
}

static bool only_copies(const lt_node *node) {
  const lt_array *operand = &node->operands[0].view;
  return node->recipe.kind == LT_RECIPE_CAST && operand->dtype == node->dtype &&
         !lt_is_promised(operand);
}

static bool should_fuse(lt_node *node, const lt_array *view, const lt_node *reader) {
  if (node->recipe.kind == LT_RECIPE_REDUCE || lt_fetches_rows(&node->recipe)) return false;
  // If it was only ever computed for this reader, it is the reader that should be kept.
  if (node->times_fused > reader->times_fused && is_worth_keeping(node)) node->must_be_kept = true;
  if (node->must_be_kept) return false;
  if (is_whole_of(view, node) || only_copies(node)) return true;
  // Broadcasting would repeat its work, and so would several views, as in a stencil.
  return lt_numel(view) <= node->count && lt_notes_of(node)->reader_count == 1;
}

static int add_node(lt_chain *chain, lt_node *node, const lt_array *view);

// Gives the step that has the operand's values, in this dtype.
static int add_operand(lt_chain *chain, const lt_node *reader, const lt_array *view,
                       lt_dtype dtype) {
  lt_node *node = lt_node_of(view);
  if (node && should_fuse(node, view, reader)) {
    const int count = chain->count;
    const int input_count = chain->input_count;
    const int step = add_node(chain, node, is_whole_of(view, node) ? NULL : view);
    if (step != NO_STEP) return lt_chain_cast(chain, step, dtype);
    chain->count = count;
    chain->input_count = input_count;
  }
  return lt_chain_input(chain, view, dtype);
}

static lt_dtype dtype_to_read(const lt_node *node, int operand) {
  const lt_recipe *recipe = &node->recipe;
  if (recipe->kind != LT_RECIPE_MAP) return node->operands[operand].view.dtype;
  return lt_operand_dtype(recipe->op, operand, lt_computed_as(recipe->dtype));
}

// `view` is NULL for the whole node. Gives its step, or NO_STEP if the view cannot be followed.
static int add_node(lt_chain *chain, lt_node *node, const lt_array *view) {
  int steps[LT_MAX_OPERANDS] = {0};
  for (int k = 0; k < node->operand_count; k++) {
    const lt_dtype dtype = dtype_to_read(node, k);
    const int alike = lt_first_alike(node, k);
    if (alike < k && dtype_to_read(node, alike) == dtype) {
      steps[k] = steps[alike];
      continue;
    }
    const lt_array *operand = &node->operands[k].view;
    lt_array seen;
    if (view && !see_through(&seen, view, operand)) return NO_STEP;
    steps[k] = add_operand(chain, node, view ? &seen : operand, dtype);
  }
  switch (node->recipe.kind) {
  case LT_RECIPE_MAP: return lt_chain_map(chain, node->recipe.op, node->recipe.dtype, steps);
  case LT_RECIPE_CAST: return lt_chain_cast(chain, steps[0], node->dtype);
  default: return steps[0];
  }
}

void lt_fuse(lt_chain *chain, lt_node *node) {
  lt_chain_start(chain);
  add_node(chain, node, NULL);
}

// Sets `is_counted` throughout, and counts each node in which that turns it on.
static void set_counted(const lt_node *node, bool is_counted) {
  for (int k = 0; k < node->operand_count; k++) {
    lt_node *source = lt_node_of(&node->operands[k].view);
    if (!source || source->is_counted == is_counted) continue;
    if (source->recipe.kind == LT_RECIPE_REDUCE || source->must_be_kept) continue;
    source->is_counted = is_counted;
    if (is_counted) source->times_fused++;
    set_counted(source, is_counted);
  }
}

void lt_count_fusing(lt_node *node) {
  set_counted(node, true);
  set_counted(node, false);
}
