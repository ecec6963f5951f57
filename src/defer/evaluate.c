// Finds the stages under a node, and has them run.
#include "defer/evaluate.h"

#include "array/overlap.h"
#include "array/view.h"
#include "defer/fetch.h"
#include "defer/fuse.h"
#include "defer/schedule.h"

static void close_stage(void *block) {
  lt_stage *s = block;
  for (int k = 0; k < s->held_count; k++) lt_release(s->held[k]);
  lt_release(s->node);
}

static lt_status new_stage(lt_stage **made, lt_node *node) {
  lt_stage *s;
  LT_ALLOC(s, 1);
  s->node = lt_retain(node);
  s->is_passing = false;
  lt_fuse(&s->chain, node);
  if (node->times_fused == 0 || node->recipe.kind != LT_RECIPE_REDUCE) lt_count_fusing(node);
  s->held_count = s->chain.input_count;
  for (int k = 0; k < s->held_count; k++) s->held[k] = lt_retain(s->chain.inputs[k].storage);
  lt_on_release(s, close_stage);
  *made = s;
  return LT_OK;
}

static void release_schedule(lt_schedule *plan) {
  for (int k = 0; k < plan->count; k++) lt_release(plan->stages[k]);
}

// The fewest leading dims that leave a row small enough for the cache.
static void choose_rows(lt_schedule *plan, const lt_node *root) {
  const lt_array *domain = lt_domain_of(root);
  int most = (int)lt_min(domain->ndim, lt_max(domain->ndim - 1, 1));
  if (root->recipe.kind == LT_RECIPE_REDUCE) most = __builtin_ctz(root->recipe.dims);
  int64_t row_bytes = lt_numel(domain) * lt_dtype_size(domain->dtype);
  plan->row_dims = 0;
  while (plan->row_dims < most && (plan->row_dims == 0 || row_bytes > LT_TURN_BYTES)) {
    plan->shape[plan->row_dims] = domain->shape[plan->row_dims];
    row_bytes /= domain->shape[plan->row_dims];
    plan->row_dims++;
  }
}

static bool works_by_rows(const lt_schedule *plan, const lt_node *node) {
  const lt_array *domain = lt_domain_of(node);
  if (plan->row_dims == 0 || domain->ndim < plan->row_dims) return false;
  for (int d = 0; d < plan->row_dims; d++) {
    const bool is_reduced =
        node->recipe.kind == LT_RECIPE_REDUCE && lt_has_dim(node->recipe.dims, d);
    if (is_reduced || domain->shape[d] != plan->shape[d]) return false;
  }
  return true;
}

// Whether each row of the view lies within the same row of its node.
static bool reads_own_rows(const lt_schedule *plan, const lt_array *view) {
  const int64_t row = lt_node_of(view)->count / lt_product(plan->row_dims, plan->shape);
  int64_t stride = row;
  for (int d = plan->row_dims - 1; d >= 0; d--) {
    if (plan->shape[d] > 1 && view->strides[d] != stride) return false;
    stride *= plan->shape[d];
  }
  const lt_array first_row = lt_only_dims(view, ~lt_all_dims(plan->row_dims));
  const lt_byte_span span = lt_span_of(&first_row);
  return span.start >= LT_UNSTORED && span.end - LT_UNSTORED <= row * lt_dtype_size(view->dtype);
}

static lt_status add_stage(lt_schedule *plan, lt_node *node);

// Sees to it that a promised input will have its elements by the time that they are read.
static lt_status provide(lt_schedule *plan, const lt_array *input, const lt_node *reader) {
  lt_node *node = lt_node_of(input);
  if (!node || node->result || lt_is_fetched_in_passing(input, reader, NULL)) return LT_OK;
  if (lt_fetches_rows(&node->recipe)) return lt_evaluate(node);
  if (!works_by_rows(plan, node) || !reads_own_rows(plan, input)) return lt_evaluate(node);
  if (lt_find_stage(plan, node) >= 0) return LT_OK;
  return plan->begun < LT_MOST_STAGES ? add_stage(plan, node) : lt_evaluate(node);
}

static lt_status add_stage(lt_schedule *plan, lt_node *node) {
  LT_SCOPED lt_stage *s = NULL;
  plan->begun++;
  LT_TRY(new_stage(&s, node));
  for (int k = 0; k < s->chain.input_count; k++) LT_TRY(provide(plan, &s->chain.inputs[k], node));
  plan->stages[plan->count++] = lt_retain(s);
  return LT_OK;
}

// A stage may have been computed whole since it was added, for a reader with other rows.
static void drop_computed_stages(lt_schedule *plan) {
  int kept = 0;
  for (int k = 0; k < plan->count; k++) {
    if (plan->stages[k]->node->result)
      lt_release(plan->stages[k]);
    else
      plan->stages[kept++] = plan->stages[k];
  }
  plan->count = kept;
}

lt_status lt_evaluate(lt_node *node) {
  if (node->result) return LT_OK;
  if (lt_fetches_rows(&node->recipe)) return lt_store_rows(node);
  __attribute__((cleanup(release_schedule))) lt_schedule plan;
  plan.count = 0;
  plan.begun = 0;
  choose_rows(&plan, node);
  LT_TRY(add_stage(&plan, node));
  drop_computed_stages(&plan);
  const lt_status status = lt_run_schedule(&plan);
  for (int k = 0; k < plan.count; k++) {
    lt_node *computed = plan.stages[k]->node;
    if (status != LT_OK) {
      lt_release(computed->result);
      computed->result = NULL;
    }
    if (computed->result) lt_node_finish(computed);
  }
  return status;
}

lt_status lt_evaluate_into(const lt_array *out, lt_node *node) {
  LT_SCOPED lt_stage *s = NULL;
  LT_TRY(new_stage(&s, node));
  for (int k = 0; k < s->chain.input_count; k++) {
    const lt_array *input = &s->chain.inputs[k];
    lt_node *source = lt_node_of(input);
    if (source && !lt_is_fetched_in_passing(input, node, out)) LT_TRY(lt_evaluate(source));
  }
  return lt_run_stage_into(out, s);
}
