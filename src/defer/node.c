// The life of a node, and the lists by which each storage knows its readers.
#include "defer/node.h"

#include <string.h>

#include "array/overlap.h"
#include "array/view.h"

static void start_reading(lt_reader *reader) {
  void *storage = lt_retain(reader->view.storage);
  lt_block_notes *notes = lt_notes_of(storage);
  reader->previous = NULL;
  reader->next = notes->readers;
  if (reader->next) reader->next->previous = reader;
  notes->readers = reader;
  notes->reader_count++;
  lt_add_mark(storage, LT_AWAITED);
}

// The caller releases the storage.
static void stop_reading(const lt_reader *reader) {
  lt_block_notes *notes = lt_notes_of(reader->view.storage);
  if (reader->next) reader->next->previous = reader->previous;
  if (reader->previous)
    reader->previous->next = reader->next;
  else
    notes->readers = reader->next;
  notes->reader_count--;
  if (!notes->readers) lt_remove_mark(reader->view.storage, LT_AWAITED);
}

void lt_redirect_reader(lt_reader *reader, void *storage, char *data) {
  void *old = reader->view.storage;
  stop_reading(reader);
  reader->view.storage = storage;
  reader->view.data = data;
  start_reading(reader);
  lt_release(old);
}

static void stop_waiting(lt_node *node) {
  if (node->waiting.link.le_prev) LIST_REMOVE(&node->waiting, link);
  node->waiting.link.le_prev = NULL;
  for (int k = 0; k < node->operand_count; k++) {
    const lt_reader *reader = &node->operands[k];
    if (reader->view.storage) stop_reading(reader);
    lt_release(reader->view.storage);
  }
  node->operand_count = 0;
}

static void close_node(void *block) {
  lt_node *node = block;
  stop_waiting(node);
  lt_release(node->result);
}

void lt_node_finish(lt_node *node) {
  while (lt_first_reader(node)) {
    lt_reader *reader = lt_first_reader(node);
    lt_redirect_reader(reader, node->result, lt_data_in_result(&reader->view));
  }
  stop_waiting(node);
}

static bool is_computed_promise(const lt_array *array) {
  return lt_is_promised(array) && lt_node_of(array)->result;
}

void lt_settle(lt_array *array) {
  if (!is_computed_promise(array)) return;
  lt_node *node = lt_node_of(array);
  array->data = lt_data_in_result(array);
  array->storage = lt_retain(node->result);
  lt_release(node);
}

bool lt_reads_exposed(const lt_array *array) {
  const lt_node *node = lt_node_of(array);
  return node && !node->result && node->reads_exposed;
}

static void add_operand(lt_node *node, const lt_array *operand) {
  lt_reader *reader = &node->operands[node->operand_count++];
  lt_array *view = &reader->view;
  reader->node = node;
  lt_borrow(view, operand);
  if (is_computed_promise(operand)) {
    view->data = lt_data_in_result(operand);
    view->storage = lt_node_of(operand)->result;
  }
  if (lt_is_constant(view)) {
    memcpy(&reader->constant, view->data, lt_dtype_size(view->dtype));
    view->data = (char *)&reader->constant;
    view->storage = NULL;
    return;
  }
  // Borrowed memory may be gone, as exposed memory may have changed, once the call has returned.
  const bool is_unsafe = !view->storage || lt_has_mark(view->storage, LT_EXPOSED);
  if (is_unsafe || lt_reads_exposed(view)) node->reads_exposed = true;
  if (view->storage) start_reading(reader);
}

int lt_operand_count(const lt_recipe *recipe) {
  if (lt_fetches_rows(recipe)) return 2;
  return recipe->kind == LT_RECIPE_MAP ? lt_ops[recipe->op].operands : 1;
}

lt_status lt_node_new(lt_node **node, const lt_array *out, const lt_recipe *recipe,
                      const lt_array *operands) {
  const int count = lt_operand_count(recipe);
  lt_node *made = lt_alloc(1, (int64_t)(sizeof *made + count * sizeof(lt_reader)));
  if (!made) return LT_ERROR;
  *made = (lt_node){.recipe = *recipe, .dtype = out->dtype, .count = lt_numel(out)};
  lt_on_release(made, close_node);
  lt_add_mark(made, LT_PROMISED);
  for (int k = 0; k < count; k++) add_operand(made, &operands[k]);
  lt_weigh(made);
  *node = made;
  return LT_OK;
}

int lt_first_alike(const lt_node *node, int operand) {
  const lt_array *view = &node->operands[operand].view;
  for (int k = 0; k < operand; k++) {
    const lt_array *earlier = &node->operands[k].view;
    if (earlier->storage == view->storage && lt_same_elements(earlier, view)) return k;
  }
  return operand;
}

static bool repeats_elements(const lt_array *view) {
  for (int d = 0; d < view->ndim; d++)
    if (view->strides[d] == 0 && view->shape[d] > 1) return true;
  return false;
}

// Those between two that are wanted come from memory too.
static int elements_passed(const lt_array *view) {
  enum { MOST = 4 }; // which is enough to have a result kept after a second reading
  int64_t finest = MOST;
  for (int d = 0; d < view->ndim; d++)
    if (view->shape[d] > 1) finest = lt_min(finest, lt_abs(view->strides[d]));
  return (int)finest;
}

// An operand that repeats is small enough to stay in the cache, so it costs next to nothing.
static lt_weight weight_of_operand(const lt_reader *operand) {
  const lt_array *view = &operand->view;
  const lt_node *source = lt_node_of(view);
  if (view->data == (const char *)&operand->constant) return (lt_weight){.steps = 1};
  lt_weight weight = {.steps = 1, .inputs = 1, .cost = (int)lt_dtype_size(view->dtype)};
  if (source) {
    weight.steps = source->weight.steps;
    weight.inputs = (int)lt_max(1, source->weight.inputs);
    if (source->recipe.kind != LT_RECIPE_REDUCE) weight.cost = source->weight.cost;
  }
  if (!source) weight.cost *= elements_passed(view);
  if (repeats_elements(view)) weight.cost = 0;
  return weight;
}

static bool is_cast_by(const lt_recipe *recipe, int operand, lt_dtype dtype) {
  if (recipe->kind != LT_RECIPE_MAP) return false;
  return dtype != lt_operand_dtype(recipe->op, operand, lt_computed_as(recipe->dtype));
}

void lt_weigh(lt_node *node) {
  const lt_recipe *recipe = &node->recipe;
  if (lt_fetches_rows(recipe)) { // it is an input of its readers' chains
    node->weight = (lt_weight){.steps = 1, .inputs = 1, .cost = (int)lt_dtype_size(node->dtype)};
    return;
  }
  lt_weight total = {.steps = 1, .cost = 1};
  if (recipe->kind == LT_RECIPE_MAP) total.cost = lt_op_cost(recipe->op);
  if (lt_computed_as(node->dtype) != node->dtype) total.steps++; // to round a half
  for (int k = 0; k < node->operand_count; k++) {
    if (is_cast_by(recipe, k, node->operands[k].view.dtype)) total.steps++;
    if (lt_first_alike(node, k) < k) continue;
    const lt_weight own = weight_of_operand(&node->operands[k]);
    total.steps += own.steps;
    total.inputs += own.inputs;
    total.cost += own.cost;
  }
  node->weight = total;
}
