// Each thread has a part of the items and a pool of its own. The pools are then put end to end.
#include "frame/text/maker.h"

#include "base/interrupt.h"
#include "base/pool.h"

enum {
  ITEMS_AT_ONCE =
      1024, // between two looks for an interrupt, and the fewest that are worth a thread
  PARTS_PER_THREAD = 2, // more would each have to find the same repeats
};

static inline lt_status emit(lt_outlet *outlet, lt_string text, bool is_padded) {
  if (outlet->count == outlet->room) {
    const int64_t room = 2 * outlet->room + ITEMS_AT_ONCE;
    LT_TRY(lt_resize(&outlet->places, outlet->count, room, sizeof *outlet->places));
    outlet->room = room;
  }
  int32_t place = 0;
  if (text.length > 0) {
    lt_pool_builder *strings = &outlet->strings;
    place = is_padded ? lt_pool_add_padded(strings, text) : lt_pool_add(strings, text);
    if (place == 0) return LT_ERROR;
  }
  outlet->places[outlet->count++] = place;
  return LT_OK;
}

lt_status lt_emit(lt_outlet *outlet, lt_string text) { return emit(outlet, text, false); }

lt_status lt_emit_padded(lt_outlet *outlet, lt_string text) { return emit(outlet, text, true); }

lt_status lt_reserve_scratch(lt_outlet *outlet, int64_t size) {
  if (outlet->scratch && size <= outlet->scratch_size) return LT_OK;
  LT_TRY(lt_resize(&outlet->scratch, 0, 2 * size, 1));
  outlet->scratch_size = 2 * size;
  return LT_OK;
}

typedef struct {
  lt_string_task task;
  const void *job;
  int64_t part_items;
  int64_t parts;
  lt_outlet *outlets;
} making;

static void release_making(making *m) {
  for (int64_t k = 0; m->outlets && k < m->parts; k++) {
    lt_pool_builder_release(&m->outlets[k].strings);
    lt_release(m->outlets[k].places);
    lt_release(m->outlets[k].scratch);
  }
  lt_release(m->outlets);
}

static lt_status fill_outlet(const making *m, lt_outlet *outlet, int64_t begin, int64_t end) {
  LT_ALLOC(outlet->places, end - begin);
  outlet->room = end - begin;
  for (int64_t at = begin; at < end; at += ITEMS_AT_ONCE) {
    LT_TRY(lt_check_interrupt());
    LT_TRY(m->task(m->job, outlet, at, lt_min(at + ITEMS_AT_ONCE, end)));
  }
  return LT_OK;
}

// The outlet is on this thread's stack meanwhile, so that it shares no cache line with another's.
static lt_status make_part(const void *argument, int64_t begin, int64_t end) {
  const making *m = argument;
  lt_outlet outlet = {0};
  const lt_status status = fill_outlet(m, &outlet, begin, end);
  m->outlets[begin / m->part_items] = outlet;
  return status;
}

static lt_status join_parts(lt_column *column, const making *m) {
  int64_t rows = 0, count = 0, size = 0;
  for (const lt_outlet *part = m->outlets; part < m->outlets + m->parts; part++) {
    rows += part->count;
    count += lt_pool_so_far(&part->strings)->count;
    size += lt_pool_so_far(&part->strings)->size;
  }
  column->is_text = true;
  LT_TRY(lt_vector_new(&column->values, LT_INT32, rows));
  LT_TRY(lt_strings_reserve(&column->pool.strings, count, size));
  int32_t *out = (int32_t *)column->values.data;
  for (const lt_outlet *part = m->outlets; part < m->outlets + m->parts; part++) {
    const int32_t before = (int32_t)column->pool.strings.count;
    LT_TRY(lt_strings_add_all(&column->pool.strings, lt_pool_so_far(&part->strings)));
    const int32_t *places = part->places;
    const int64_t n = part->count;
    for (int64_t i = 0; i < n; i++) out[i] = places[i] == 0 ? 0 : places[i] + before;
    out += n;
  }
  return LT_OK;
}

lt_status lt_make_text(lt_column *column, int64_t count, lt_string_task task, const void *job) {
  __attribute__((cleanup(release_making))) making m = {.task = task, .job = job};
  m.part_items =
      lt_max(ITEMS_AT_ONCE, lt_ceil_div(count, (int64_t)PARTS_PER_THREAD * lt_threads()));
  m.parts = lt_ceil_div(count, m.part_items);
  LT_ALLOC(m.outlets, m.parts);
  memset(m.outlets, 0, m.parts * sizeof *m.outlets);
  LT_TRY(lt_parallel_for(count, m.part_items, make_part, &m));
  return join_parts(column, &m);
}
