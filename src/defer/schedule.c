// Runs stages by turns, a few rows at a time. So in x - x:mean(-1), the subtraction finds each row
// still in the cache.
#include "defer/schedule.h"

#include "array/view.h"
#include "base/pool.h"
#include "compute/map.h"
#include "defer/fetch.h"

enum {
  LEAST_TURN = 16 << 10, // elements that pay for starting each stage again
  TURNS_PER_THREAD = 2,
  WORTH_PASSING = 512 << 10, // bytes in a result
};

// How the rows are cut into turns.
typedef struct {
  const lt_schedule *plan;
  int64_t rows_in_turn; // along the last of the dims of the rows
  int64_t turns_in_dim; // along that dim
  int64_t count;
} turns;

// The rows that the passing stages have made in one turn, by the position of the stage.
typedef struct {
  void *blocks[LT_MOST_STAGES];
  const char *starts[LT_MOST_STAGES]; // the `data` that each one's first row has in the whole
} passing_rows;

int lt_find_stage(const lt_schedule *plan, const lt_node *node) {
  for (int k = 0; k < plan->count; k++)
    if (plan->stages[k]->node == node) return k;
  return -1;
}

// Only an input that comes from a passing stage is then still promised.
static void point_inputs_at_results(lt_stage *s) {
  for (int k = 0; k < s->chain.input_count; k++) {
    lt_array *input = &s->chain.inputs[k];
    const lt_node *source = lt_node_of(input);
    if (source && source->result) {
      input->data = lt_data_in_result(input);
      input->storage = NULL;
    } else if (source && lt_fetches_rows(&source->recipe)) {
      s->indirect[k] = lt_rows_of(source);
      s->chain.indirect[k] = &s->indirect[k];
      input->storage = NULL;
    }
  }
}

static lt_status allocate_result(lt_stage *s) {
  lt_node *node = s->node;
  const lt_array *like = lt_domain_of(node);
  if (s->is_passing) {
    s->out = lt_array_over(LT_UNSTORED, node->dtype, like->ndim, like->shape);
    return LT_OK;
  }
  lt_array kept_dims;
  if (node->recipe.kind == LT_RECIPE_REDUCE) {
    kept_dims = lt_only_dims(like, ~node->recipe.dims);
    like = &kept_dims;
  }
  LT_TRY(lt_array_new(&s->out, node->dtype, like->ndim, like->shape));
  node->result = s->out.storage;
  return LT_OK;
}

lt_status lt_reduce_as(const lt_recipe *recipe, const lt_array *out, lt_chain *chain,
                       const lt_array *domain) {
  if (recipe->runs)
    return lt_reduce_runs(recipe->reduction, out, chain, domain, recipe->runs, &recipe->options);
  return lt_reduce_chain(recipe->reduction, out, chain, domain, recipe->dims, &recipe->options);
}

// `domain` is that of the node, or part of it.
static lt_status run_chain(const lt_array *out, const lt_node *node, lt_chain *chain,
                           const lt_array *domain) {
  if (node->recipe.kind == LT_RECIPE_REDUCE) return lt_reduce_as(&node->recipe, out, chain, domain);
  // A result that another stage reads should stay in the cache.
  const bool is_read_next = lt_first_reader(node) && lt_numel(out) < node->count;
  const int64_t bytes = is_read_next ? 0 : node->count * lt_dtype_size(node->dtype);
  return lt_run_chain_for_part(chain, out, bytes);
}

// The rows of an array that belong to one turn.
static void narrow_to_turn(lt_array *part, const lt_array *whole, const turns *cut, int64_t turn) {
  const int64_t *shape = cut->plan->shape;
  const int last = cut->plan->row_dims - 1;
  const int64_t first = turn % cut->turns_in_dim * cut->rows_in_turn;
  lt_borrow(part, whole);
  part->shape[last] = lt_min(cut->rows_in_turn, shape[last] - first);
  int64_t offset = first * whole->strides[last];
  int64_t outer = turn / cut->turns_in_dim;
  for (int d = last - 1; d >= 0; d--) {
    offset += outer % shape[d] * whole->strides[d];
    outer /= shape[d];
    part->shape[d] = 1;
  }
  part->data = lt_element(whole, offset);
}

static void release_passing_rows(passing_rows *rows) {
  for (int k = 0; k < LT_MOST_STAGES; k++) lt_release(rows->blocks[k]);
}

static void point_at_passing_rows(lt_array *input, const lt_schedule *plan,
                                  const passing_rows *rows) {
  const int source = lt_find_stage(plan, lt_node_of(input));
  input->data = (char *)rows->blocks[source] + (input->data - rows->starts[source]);
  input->storage = NULL;
}

static lt_status run_stage_in_turn(const turns *cut, int64_t turn, int position,
                                   passing_rows *rows) {
  const lt_stage *s = cut->plan->stages[position];
  lt_chain chain;
  lt_chain_copy_steps(&chain, &s->chain);
  for (int k = 0; k < chain.input_count; k++) {
    lt_array *input = &chain.inputs[k];
    narrow_to_turn(input, &s->chain.inputs[k], cut, turn);
    if (lt_is_promised(input)) point_at_passing_rows(input, cut->plan, rows);
  }
  lt_array out, domain;
  narrow_to_turn(&out, &s->out, cut, turn);
  narrow_to_turn(&domain, lt_domain_of(s->node), cut, turn);
  if (s->is_passing) {
    rows->starts[position] = out.data;
    LT_TRY(lt_array_allocate(&out));
    rows->blocks[position] = out.storage;
  }
  return run_chain(&out, s->node, &chain, &domain);
}

static lt_status run_turns(const void *argument, int64_t begin, int64_t end) {
  const turns *cut = argument;
  for (int64_t turn = begin; turn < end; turn++) {
    __attribute__((cleanup(release_passing_rows))) passing_rows rows = {0};
    for (int k = 0; k < cut->plan->count; k++) LT_TRY(run_stage_in_turn(cut, turn, k, &rows));
  }
  return LT_OK;
}

static turns cut_into_turns(const lt_schedule *plan) {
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
  const int64_t wanted = lt_min(LT_TURN_BYTES / size / row, lt_max(fair_share, LEAST_TURN / row));
  turns cut = {.plan = plan, .rows_in_turn = lt_max(1, wanted)};
  cut.turns_in_dim = lt_ceil_div(plan->shape[last], cut.rows_in_turn);
  cut.count = lt_product(last, plan->shape) * cut.turns_in_dim;
  return cut;
}

static bool is_or_waits_on(const lt_node *node, const lt_node *other) {
  if (node == other) return true;
  for (int k = 0; k < node->operand_count; k++) {
    const lt_node *source = lt_node_of(&node->operands[k].view);
    if (source && lt_first_alike(node, k) == k && is_or_waits_on(source, other)) return true;
  }
  return false;
}

// A large result that only serves the root is probably a step that the program has dropped. If it
// is needed again after all, it is stored then.
static bool may_pass(const lt_node *node, const lt_node *root) {
  if (node == root || node->has_passed || node->recipe.kind == LT_RECIPE_REDUCE) return false;
  if (node->count * lt_dtype_size(node->dtype) < WORTH_PASSING) return false;
  for (const lt_reader *reader = lt_first_reader(node); reader; reader = reader->next)
    if (!is_or_waits_on(root, reader->node)) return false;
  return true;
}

static void choose_passing_stages(lt_schedule *plan) {
  const lt_node *root = plan->stages[plan->count - 1]->node;
  for (int k = 0; k < plan->count; k++) {
    lt_stage *s = plan->stages[k];
    s->is_passing = may_pass(s->node, root);
    if (s->is_passing) s->node->has_passed = true;
  }
}

lt_status lt_run_schedule(lt_schedule *plan) {
  const turns cut = plan->count > 1 ? cut_into_turns(plan) : (turns){0};
  const bool takes_turns = cut.count >= (int64_t)TURNS_PER_THREAD * lt_threads();
  if (takes_turns) choose_passing_stages(plan);
  for (int k = 0; k < plan->count; k++) LT_TRY(allocate_result(plan->stages[k]));
  for (int k = 0; k < plan->count; k++) point_inputs_at_results(plan->stages[k]);
  if (takes_turns) return lt_parallel_for(cut.count, 1, run_turns, &cut);
  for (int k = 0; k < plan->count; k++) {
    lt_stage *s = plan->stages[k];
    LT_TRY(run_chain(&s->out, s->node, &s->chain, lt_domain_of(s->node)));
  }
  return LT_OK;
}

lt_status lt_run_stage_into(const lt_array *out, lt_stage *s) {
  point_inputs_at_results(s);
  if (s->node->recipe.kind == LT_RECIPE_REDUCE)
    return lt_reduce_as(&s->node->recipe, out, &s->chain, lt_domain_of(s->node));
  return lt_run_chain(&s->chain, out);
}
