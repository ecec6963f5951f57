// Decides which results wait, and keeps each graph small enough for one chain.
#include "defer/defer.h"

#include "compute/map.h"
#include "defer/evaluate.h"
#include "defer/fuse.h"
#include "defer/schedule.h"

enum {
  WORTH_A_NODE = 4096,            // elements in a result
  WORTH_A_STAGE = 32768,          // elements in the operand of a reduction
  MOST_STEPS = LT_MOST_STEPS - 2, // leaves room to cast the result
};

// A larger result is no more likely to fit in memory later, so it is refused at the call.
#define MOST_BYTES ((int64_t)1 << 38)

static bool has_promised_operand(const lt_recipe *recipe, const lt_array *operands) {
  for (int k = 0; k < lt_operand_count(recipe); k++)
    if (lt_is_promised(&operands[k])) return true;
  return false;
}

// A reduction waits only so that it can take turns with its reader on the same rows.
static bool reduces_within_rows(const lt_recipe *recipe, const lt_array *x) {
  const bool can_fail = recipe->options.skipnan || recipe->options.empty;
  const bool keeps_rows = recipe->dims != 0 && !lt_has_dim(recipe->dims, 0);
  return !can_fail && keeps_rows && lt_numel(x) >= WORTH_A_STAGE && lt_is_contiguous(x);
}

static bool may_pay(const lt_array *out, const lt_recipe *recipe, const lt_array *operands) {
  const int64_t count = lt_numel(out);
  if (count == 0 || count * lt_dtype_size(out->dtype) > MOST_BYTES) return false;
  if (recipe->kind == LT_RECIPE_REDUCE) return reduces_within_rows(recipe, operands);
  return count >= WORTH_A_NODE || has_promised_operand(recipe, operands);
}

static bool is_too_heavy(const lt_node *node) {
  return node->weight.steps > MOST_STEPS || node->weight.inputs > LT_MOST_INPUTS;
}

// Weights are out of date once a node further down has been computed.
static void weigh_again(lt_node *node) {
  for (int k = 0; k < node->operand_count; k++) {
    lt_node *source = lt_node_of(&node->operands[k].view);
    if (source && lt_first_alike(node, k) == k) weigh_again(source);
  }
  lt_weigh(node);
}

// Or NULL, if it waits on none.
static lt_node *heaviest_source(const lt_node *node) {
  lt_node *heaviest = NULL;
  for (int k = 0; k < node->operand_count; k++) {
    lt_node *source = lt_node_of(&node->operands[k].view);
    if (source && (!heaviest || source->weight.steps > heaviest->weight.steps)) heaviest = source;
  }
  return heaviest;
}

// A heavy node that has several readers is likely to be a loop's variable, and so to be read again.
static lt_node *best_to_store(const lt_node *node) {
  lt_node *heaviest = heaviest_source(node);
  lt_node *source = heaviest;
  while (source && 3 * source->weight.steps >= heaviest->weight.steps) {
    if (lt_notes_of(source)->reader_count > 1) return source;
    source = heaviest_source(source);
  }
  return heaviest;
}

static lt_status make_light_enough(lt_node *node) {
  while (is_too_heavy(node)) {
    weigh_again(node);
    if (is_too_heavy(node)) LT_TRY(lt_evaluate(best_to_store(node)));
  }
  return LT_OK;
}

lt_status lt_defer(lt_array *out, const lt_recipe *recipe, const lt_array *operands,
                   lt_timing timing) {
  if (!timing.backlog || !may_pay(out, recipe, operands)) return LT_OK;
  LT_SCOPED lt_node *node = NULL;
  LT_TRY(lt_node_new(&node, out, recipe, operands));
  if (node->reads_exposed && !timing.trusts_exposed) return LT_OK;
  LT_TRY(make_light_enough(node));
  // A reduction is counted now, so that a later reader of its operand knows not to repeat the work.
  if (recipe->kind == LT_RECIPE_REDUCE) {
    node->times_fused = 1;
    lt_count_fusing(node);
  }
  LIST_INSERT_HEAD(&timing.backlog->results, &node->waiting, link);
  out->storage = node;
  out->data = LT_UNSTORED;
  node = NULL;
  return LT_OK;
}

lt_status lt_promise_rows(lt_array *out, const lt_recipe *recipe, const lt_array *operands) {
  lt_node *node;
  LT_TRY(lt_node_new(&node, out, recipe, operands));
  out->storage = node;
  out->data = LT_UNSTORED;
  return LT_OK;
}

static lt_status reduce_stored(const lt_array *out, const lt_recipe *recipe, const lt_array *x) {
  lt_chain chain;
  lt_chain_start(&chain);
  lt_chain_input(&chain, x, x->dtype);
  return lt_reduce_as(recipe, out, &chain, x);
}

static lt_status follow_stored(const lt_array *out, const lt_recipe *recipe, const lt_array *x) {
  switch (recipe->kind) {
  case LT_RECIPE_MAP: return lt_map(recipe->op, recipe->dtype, out, x);
  case LT_RECIPE_CAST: return lt_copy(out, x);
  default: return reduce_stored(out, recipe, x);
  }
}

lt_status lt_follow(const lt_array *out, const lt_recipe *recipe, const lt_array *operands) {
  if (!has_promised_operand(recipe, operands)) return follow_stored(out, recipe, operands);
  if (recipe->kind == LT_RECIPE_MAP) LT_TRY(lt_check_map(recipe->op, recipe->dtype, operands));
  if (lt_numel(out) == 0) return LT_OK;
  LT_SCOPED lt_node *node = NULL;
  LT_TRY(lt_node_new(&node, out, recipe, operands));
  LT_TRY(make_light_enough(node));
  return lt_evaluate_into(out, node);
}

lt_status lt_realise(lt_array *array) {
  if (!lt_is_promised(array)) return LT_OK;
  LT_TRY(lt_evaluate(lt_node_of(array)));
  lt_settle(array);
  return LT_OK;
}
