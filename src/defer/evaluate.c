// A node that cannot be fused into its reader, such as a reduction, is a *stage* with a chain of
// its own. Stages that work on the same rows take turns on a few rows at a time. So in x -
// x:mean(-1), the subtraction finds each row still in the cache.
#include "defer/evaluate.h"

#include "array/overlap.h"
#include "array/view.h"
#include "base/pool.h"
#include "compute/map.h"
#include "defer/fuse.h"

enum {
  MOST_STAGES = 16,
  TURN_BYTES = 128 << 10, // of the rows in one turn, which stay in the second-level cache
  LEAST_TURN = 16 << 10,  // elements that pay for starting each stage again
  TURNS_PER_THREAD = 2,
};

// It keeps its node and its chain's inputs alive, since computing another node may let go of them.
typedef struct {
  lt_node *node;
  void *held[LT_MOST_INPUTS];
  lt_array out;
  lt_chain chain;
} stage;

// The rows are the positions of the first few dims, which all the stages share.
typedef struct {
  stage *stages[MOST_STAGES]; // each after those that it reads
  int count;
  int begun; // counts those that are still being added, too
  int row_dims;
  int64_t shape[LT_MAX_DIMS]; // of those dims
  int64_t rows_in_turn;       // of the last of them
  int64_t turns_in_dim;       // along the last of them
} schedule;

static void close_stage(void *block) {
  stage *s = block;
  for (int k = 0; k < s->chain.input_count; k++) lt_release(s->held[k]);
  lt_release(s->node);
}

static lt_status new_stage(stage **made, lt_node *node) {
  stage *s;
  LT_ALLOC(s, 1);
  s->node = lt_retain(node);
  lt_fuse(&s->chain, node);
  if (node->times_fused == 0 || node->recipe.kind != LT_RECIPE_REDUCE) lt_count_fusing(node);
  for (int k = 0; k < s->chain.input_count; k++) s->held[k] = lt_retain(s->chain.inputs[k].storage);
  lt_on_release(s, close_stage);
  *made = s;
  return LT_OK;
}

static void release_schedule(schedule *plan) {
  for (int k = 0; k < plan->count; k++) lt_release(plan->stages[k]);
}

// The fewest leading dims that leave a row small enough for the cache.
static void choose_rows(schedule *plan, const lt_node *root) {
  const lt_array *domain = lt_domain_of(root);
  int most = (int)lt_min(domain->ndim, lt_max(domain->ndim - 1, 1));
  if (root->recipe.kind == LT_RECIPE_REDUCE) most = __builtin_ctz(root->recipe.dims);
  int64_t row_bytes = lt_numel(domain) * lt_dtype_size(domain->dtype);
  plan->row_dims = 0;
  while (plan->row_dims < most && (plan->row_dims == 0 || row_bytes > TURN_BYTES)) {
    plan->shape[plan->row_dims] = domain->shape[plan->row_dims];
    row_bytes /= domain->shape[plan->row_dims];
    plan->row_dims++;
  }
}

static bool works_by_rows(const schedule *plan, const lt_node *node) {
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
static bool reads_own_rows(const schedule *plan, const lt_array *view) {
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

static bool has_stage(const schedule *plan, const lt_node *node) {
  for (int k = 0; k < plan->count; k++)
    if (plan->stages[k]->node == node) return true;
  return false;
}

static lt_status add_stage(schedule *plan, lt_node *node);

// Sees to it that a promised input will have its elements by the time that they are read.
static lt_status provide(schedule *plan, const lt_array *input) {
  lt_node *node = lt_node_of(input);
  if (!node || node->result) return LT_OK;
  if (!works_by_rows(plan, node) || !reads_own_rows(plan, input)) return lt_evaluate(node);
  if (has_stage(plan, node)) return LT_OK;
  return plan->begun < MOST_STAGES ? add_stage(plan, node) : lt_evaluate(node);
}

static lt_status add_stage(schedule *plan, lt_node *node) {
  LT_SCOPED stage *s = NULL;
  plan->begun++;
  LT_TRY(new_stage(&s, node));
  for (int k = 0; k < s->chain.input_count; k++) LT_TRY(provide(plan, &s->chain.inputs[k]));
  plan->stages[plan->count++] = lt_retain(s);
  return LT_OK;
}

// A stage may have been computed whole since it was added, for a reader with other rows.
static void drop_computed_stages(schedule *plan) {
  int kept = 0;
  for (int k = 0; k < plan->count; k++) {
    if (plan->stages[k]->node->result)
      lt_release(plan->stages[k]);
    else
      plan->stages[kept++] = plan->stages[k];
  }
  plan->count = kept;
}

static void point_inputs_at_results(lt_chain *chain) {
  for (int k = 0; k < chain->input_count; k++) {
    lt_array *input = &chain->inputs[k];
    if (!lt_is_promised(input)) continue;
    input->data = lt_data_in_result(input);
    input->storage = NULL;
  }
}

static lt_status allocate_result(stage *s) {
  lt_node *node = s->node;
  const lt_array *like = lt_domain_of(node);
  lt_array kept_dims;
  if (node->recipe.kind == LT_RECIPE_REDUCE) {
    kept_dims = lt_only_dims(like, ~node->recipe.dims);
    like = &kept_dims;
  }
  LT_TRY(lt_array_new(&s->out, node->dtype, like->ndim, like->shape));
  node->result = s->out.storage;
  return LT_OK;
}

static lt_status reduce_into(const lt_array *out, const lt_node *node, lt_chain *chain,
                             const lt_array *domain) {
  const lt_recipe *recipe = &node->recipe;
  return lt_reduce_chain(recipe->reduction, out, chain, domain, recipe->dims, &recipe->options);
}

// `domain` is that of the node, or part of it.
static lt_status run_chain(const lt_array *out, const lt_node *node, lt_chain *chain,
                           const lt_array *domain) {
  if (node->recipe.kind == LT_RECIPE_REDUCE) return reduce_into(out, node, chain, domain);
  // A result that another stage reads should stay in the cache.
  const bool is_read_next = lt_first_reader(node) && lt_numel(out) < node->count;
  const int64_t bytes = is_read_next ? 0 : node->count * lt_dtype_size(node->dtype);
  return lt_run_chain_for_part(chain, out, bytes);
}

// The rows of an array that belong to one turn.
static void narrow_to_turn(lt_array *part, const lt_array *whole, const schedule *plan,
                           int64_t turn) {
  const int last = plan->row_dims - 1;
  const int64_t first = turn % plan->turns_in_dim * plan->rows_in_turn;
  lt_borrow(part, whole);
  part->shape[last] = lt_min(plan->rows_in_turn, plan->shape[last] - first);
  int64_t offset = first * whole->strides[last];
  int64_t outer = turn / plan->turns_in_dim;
  for (int d = last - 1; d >= 0; d--) {
    offset += outer % plan->shape[d] * whole->strides[d];
    outer /= plan->shape[d];
    part->shape[d] = 1;
  }
  part->data = lt_element(whole, offset);
}

static lt_status run_stage_in_turn(const schedule *plan, const stage *s, int64_t turn) {
  lt_chain chain;
  lt_chain_copy_steps(&chain, &s->chain);
  for (int k = 0; k < chain.input_count; k++)
    narrow_to_turn(&chain.inputs[k], &s->chain.inputs[k], plan, turn);
  lt_array out, domain;
  narrow_to_turn(&out, &s->out, plan, turn);
  narrow_to_turn(&domain, lt_domain_of(s->node), plan, turn);
  return run_chain(&out, s->node, &chain, &domain);
}

static lt_status run_turns(const void *argument, int64_t begin, int64_t end) {
  const schedule *plan = argument;
  for (int64_t turn = begin; turn < end; turn++)
    for (int k = 0; k < plan->count; k++) LT_TRY(run_stage_in_turn(plan, plan->stages[k], turn));
  return LT_OK;
}

// Gives how many turns there are.
static int64_t choose_turns(schedule *plan) {
  const int last = plan->row_dims - 1;
  const int64_t rows = lt_product(plan->row_dims, plan->shape);
  int64_t row = 1; // the most elements that any stage has in one
  int64_t size = 1;
  for (int k = 0; k < plan->count; k++) {
    const lt_array *domain = lt_domain_of(plan->stages[k]->node);
    row = lt_max(row, lt_numel(domain) / rows);
    size = lt_max(size, lt_dtype_size(domain->dtype));
  }
  const int64_t fair_share = lt_ceil_div(rows, (int64_t)TURNS_PER_THREAD * lt_threads());
  const int64_t wanted = lt_min(TURN_BYTES / size / row, lt_max(fair_share, LEAST_TURN / row));
  plan->rows_in_turn = lt_max(1, wanted);
  plan->turns_in_dim = lt_ceil_div(plan->shape[last], plan->rows_in_turn);
  return lt_product(last, plan->shape) * plan->turns_in_dim;
}

static lt_status run_schedule(schedule *plan) {
  for (int k = 0; k < plan->count; k++) LT_TRY(allocate_result(plan->stages[k]));
  for (int k = 0; k < plan->count; k++) point_inputs_at_results(&plan->stages[k]->chain);
  if (plan->count > 1) {
    const int64_t turns = choose_turns(plan);
    if (turns >= (int64_t)TURNS_PER_THREAD * lt_threads())
      return lt_parallel_for(turns, 1, run_turns, plan);
  }
  for (int k = 0; k < plan->count; k++) {
    stage *s = plan->stages[k];
    LT_TRY(run_chain(&s->out, s->node, &s->chain, lt_domain_of(s->node)));
  }
  return LT_OK;
}

lt_status lt_evaluate(lt_node *node) {
  if (node->result) return LT_OK;
  __attribute__((cleanup(release_schedule))) schedule plan;
  plan.count = 0;
  plan.begun = 0;
  choose_rows(&plan, node);
  LT_TRY(add_stage(&plan, node));
  drop_computed_stages(&plan);
  const lt_status status = run_schedule(&plan);
  for (int k = 0; k < plan.count; k++) {
    lt_node *computed = plan.stages[k]->node;
    if (status == LT_OK) {
      lt_node_finish(computed);
    } else {
      lt_release(computed->result);
      computed->result = NULL;
    }
  }
  return status;
}

lt_status lt_evaluate_into(const lt_array *out, lt_node *node) {
  LT_SCOPED stage *s = NULL;
  LT_TRY(new_stage(&s, node));
  for (int k = 0; k < s->chain.input_count; k++) {
    lt_node *source = lt_node_of(&s->chain.inputs[k]);
    if (source) LT_TRY(lt_evaluate(source));
  }
  point_inputs_at_results(&s->chain);
  if (node->recipe.kind == LT_RECIPE_REDUCE)
    return reduce_into(out, node, &s->chain, lt_domain_of(node));
  return lt_run_chain(&s->chain, out);
}
