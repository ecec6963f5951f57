// Describes a node's rows to the iterator, and decides when they are stored after all.
#include "defer/fetch.h"

#include "array/overlap.h"
#include "array/view.h"
#include "compute/map.h"
#include "compute/pick/gather.h"

enum { TABLE, NUMBERS }; // the operands

lt_indirect lt_rows_of(const lt_node *node) {
  const lt_array *table = &node->operands[TABLE].view;
  const lt_array *numbers = &node->operands[NUMBERS].view;
  lt_indirect rows = {.table = table->data,
                      .width = lt_product(table->ndim - 1, table->shape + 1),
                      .dtype = table->dtype,
                      .origin = LT_UNSTORED};
  if (node->recipe.kind == LT_RECIPE_BY_RUNS) {
    rows.starts = (const int64_t *)numbers->data;
    rows.run_count = numbers->shape[0] - 1;
    return rows;
  }
  rows.ids = (const int64_t *)numbers->data;
  rows.base = node->recipe.base;
  rows.padding = node->recipe.padding;
  return rows;
}

static bool are_neighbours(lt_dim_set dims) {
  if (dims == 0) return true;
  const lt_dim_set shifted = dims >> __builtin_ctz(dims);
  return (shifted & (shifted + 1)) == 0;
}

static bool goes_in_order(const lt_node *reader, const lt_array *out) {
  if (reader->recipe.kind != LT_RECIPE_REDUCE) return !out || lt_is_contiguous(out);
  return lt_is_contiguous(lt_domain_of(reader)) && are_neighbours(reader->recipe.dims);
}

bool lt_is_fetched_in_passing(const lt_array *input, const lt_node *reader, const lt_array *out) {
  enum { MOST_FETCHES = 3 }; // by ids, after which reading stored rows in order is worth the memory
  const lt_node *node = lt_node_of(input);
  if (!lt_fetches_rows(&node->recipe)) return false;
  if (node->recipe.kind == LT_RECIPE_BY_IDS && node->times_fused > MOST_FETCHES) return false;
  for (int k = 0; k < node->operand_count; k++)
    if (out && lt_may_overlap(out, &node->operands[k].view)) return false;
  return lt_is_contiguous(input) && goes_in_order(reader, out);
}

// A gather is quicker than a chain, since it writes a large result straight past the cache.
static lt_status gather_rows(const lt_array *out, const lt_node *node) {
  const lt_array *table = &node->operands[TABLE].view;
  const lt_recipe *recipe = &node->recipe;
  const bool has_padding = recipe->padding != LT_NO_ID;
  const lt_id_rule rule = {.base = recipe->base,
                           .count = table->shape[0],
                           .padding = has_padding ? &recipe->padding : NULL};
  LT_SCOPED_SELECTION(selection);
  LT_TRY(lt_select_ids(&selection, table, 0, &node->operands[NUMBERS].view, &rule));
  return lt_gather(out, &selection);
}

static lt_status repeat_rows(const lt_array *out, const lt_node *node) {
  const lt_indirect rows = lt_rows_of(node);
  lt_array all = lt_array_over(LT_UNSTORED, out->dtype, 1, out->shape);
  all.storage = (void *)node; // it is promised, so a lone element is not taken for a constant
  lt_chain chain;
  lt_chain_start(&chain);
  lt_chain_input(&chain, &all, all.dtype);
  chain.indirect[0] = &rows;
  return lt_run_chain(&chain, out);
}

lt_status lt_store_rows(lt_node *node) {
  LT_SCOPED_ARRAY lt_array out = {0};
  LT_TRY(lt_vector_new(&out, node->dtype, node->count));
  if (node->recipe.kind == LT_RECIPE_BY_IDS)
    LT_TRY(gather_rows(&out, node));
  else
    LT_TRY(repeat_rows(&out, node));
  node->result = lt_retain(out.storage);
  lt_node_finish(node);
  return LT_OK;
}
