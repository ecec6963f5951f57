// What becomes of waiting results when their inputs are written to, handed out or dropped.
#include "array/overlap.h"
#include "compute/map.h"
#include "defer/evaluate.h"

static int64_t bytes_in(const lt_array *view) {
  return lt_numel(view) * lt_dtype_size(view->dtype);
}

// A few rows of a large table are no reason to copy all of it.
static int64_t bytes_read_by(const lt_reader *reader) {
  const lt_node *node = reader->node;
  if (!lt_fetches_rows(&node->recipe)) return bytes_in(&reader->view);
  return lt_min(bytes_in(&reader->view), node->count * lt_dtype_size(node->dtype));
}

// All that the readers of a storage have yet to read.
typedef struct {
  lt_byte_span span;
  int64_t bytes; // in their views together
} demand;

static demand demand_on(const void *storage) {
  demand all = {.span = lt_span_of(&lt_first_reader(storage)->view)};
  for (const lt_reader *reader = lt_first_reader(storage); reader; reader = reader->next) {
    const lt_byte_span span = lt_span_of(&reader->view);
    if (span.start < all.span.start) all.span.start = span.start;
    if (span.end > all.span.end) all.span.end = span.end;
    all.bytes = lt_capped_add(all.bytes, bytes_read_by(reader));
  }
  return all;
}

static lt_status give_readers_a_copy(const void *storage, lt_byte_span span) {
  const int64_t size = span.end - span.start;
  const lt_array bytes = lt_array_over(span.start, LT_UINT8, 1, &size);
  LT_SCOPED_ARRAY lt_array copy = {0};
  LT_TRY(lt_array_clone(&copy, &bytes, LT_UINT8));
  while (lt_first_reader(storage)) {
    lt_reader *reader = lt_first_reader(storage);
    lt_redirect_reader(reader, copy.storage, copy.data + (reader->view.data - span.start));
  }
  return LT_OK;
}

// Most readers are steps that the program has dropped, and one copy serves them all. But computing
// is cheaper for views that lie far apart, and for a lone reduction, which writes so little.
lt_status lt_detach_readers(const lt_array *array) {
  const void *storage = array->storage;
  if (!lt_has_mark(storage, LT_AWAITED)) return LT_OK;
  const demand all = demand_on(storage);
  const lt_reader *first = lt_first_reader(storage);
  const bool is_lone_reduction = !first->next && first->node->recipe.kind == LT_RECIPE_REDUCE;
  if (!is_lone_reduction && all.span.end - all.span.start <= all.bytes)
    return give_readers_a_copy(storage, all.span);
  while (lt_first_reader(storage)) LT_TRY(lt_evaluate(lt_first_reader(storage)->node));
  return LT_OK;
}

bool lt_can_leave_to_readers(const lt_array *array) {
  const void *storage = array->storage;
  if (!lt_has_mark(storage, LT_AWAITED) || lt_has_mark(storage, LT_GUARDED | LT_EXPOSED))
    return false;
  const bool fills_it = array->data == storage && lt_is_contiguous(array) &&
                        bytes_in(array) == lt_size_of_block(storage);
  return fills_it && lt_references(storage) == lt_notes_of(storage)->reader_count + 1;
}

lt_status lt_expose(const lt_array *array) {
  LT_TRY(lt_detach_readers(array));
  if (array->storage) lt_add_mark(array->storage, LT_EXPOSED);
  return LT_OK;
}

// The node's share of the storages that nothing but their readers keeps alive.
static int64_t bytes_pinned_by(const lt_node *node) {
  int64_t bytes = 0;
  for (int k = 0; k < node->operand_count; k++) {
    const lt_array *view = &node->operands[k].view;
    if (!view->storage) continue;
    const int64_t readers = lt_notes_of(view->storage)->reader_count;
    if (lt_references(view->storage) > readers) continue;
    if (!lt_is_promised(view))
      bytes += lt_size_of_block(view->storage) / readers;
    else if (lt_first_alike(node, k) == k)
      bytes += bytes_pinned_by(lt_node_of(view));
  }
  return bytes;
}

static void review(lt_node *node) {
  const bool was_old = node->is_old;
  node->is_old = true;
  if (!was_old || bytes_pinned_by(node) <= node->count * lt_dtype_size(node->dtype)) return;
  const lt_status status = lt_evaluate(node);
  (void)status; // after a failure it simply goes on waiting
}

// Computing a node takes others out of the list, so a bookmark in the list keeps the place.
void lt_review_backlog(lt_backlog *backlog) {
  lt_waiting bookmark;
  lt_waiting *next = LIST_FIRST(&backlog->results);
  while (next) {
    LIST_INSERT_AFTER(next, &bookmark, link);
    review((lt_node *)next);
    next = LIST_NEXT(&bookmark, link);
    LIST_REMOVE(&bookmark, link);
  }
}
