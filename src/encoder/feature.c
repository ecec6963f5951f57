// Finds the slots of the categories in a field, for any kind of feature that reads categories.
#include "encoder/feature.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN_ADVICE "; to accept it, give the step {unknown = \"zero\"} or \"slot\""

lt_status lt_refuse_gap(void) {
  return lt_fail("the value is missing, and so unknown: fitting met no gap" UNKNOWN_ADVICE);
}

static lt_status refuse_unknown(lt_string category) {
  return lt_fail("%s is unknown: fitting did not meet it" UNKNOWN_ADVICE,
                 lt_quoted(category).chars);
}

static lt_status slot_for(const lt_feature *feature, lt_string category, int64_t *slot) {
  const bool is_gap = category.length == 0;
  *slot = is_gap ? feature->missing_slot : feature->kind->slot_of(feature, category);
  if (*slot != LT_REFUSED) return LT_OK;
  return is_gap ? lt_refuse_gap() : refuse_unknown(category);
}

typedef struct {
  const lt_feature *feature;
  int64_t slot;
} slot_finder;

static lt_status note_slot(void *visitor, lt_string category) {
  slot_finder *finder = visitor;
  return slot_for(finder->feature, category, &finder->slot);
}

lt_status lt_find_slot(const lt_feature *feature, lt_field field, int64_t *slot) {
  slot_finder finder = {feature, LT_NO_SLOT};
  LT_TRY(lt_each_category(&feature->rules, &feature->categories, field, note_slot, &finder));
  *slot = finder.slot;
  return LT_OK;
}

static lt_status make_room(lt_slot_lists *lists, int64_t more) {
  enum { LEAST_ROOM = 64 };
  if (lists->count + more <= lists->room) return LT_OK;
  const int64_t room = LEAST_ROOM + 2 * (lists->count + more);
  LT_TRY(lt_resize(&lists->cells, lists->count, room, sizeof *lists->cells));
  lists->room = room;
  return LT_OK;
}

typedef struct {
  const lt_feature *feature;
  lt_slot_lists *lists;
} slot_collector;

static lt_status add_slot(void *visitor, lt_string category) {
  const slot_collector *collector = visitor;
  lt_slot_lists *lists = collector->lists;
  int64_t slot;
  LT_TRY(slot_for(collector->feature, category, &slot));
  if (slot == LT_NO_SLOT) return LT_OK;
  LT_TRY(make_room(lists, 1));
  lists->cells[lists->count++].i = slot;
  return LT_OK;
}

static int compare_slots(const void *left, const void *right) {
  const int64_t a = *(const int64_t *)left;
  const int64_t b = *(const int64_t *)right;
  if (a < b) return -1;
  return a > b ? 1 : 0;
}

// Most lists are short, and qsort takes longer than that to start.
static void sort_slots(int64_t *slots, int64_t count) {
  enum { MOST_INSERTED = 64 };
  if (count > MOST_INSERTED) {
    qsort(slots, count, sizeof *slots, compare_slots);
    return;
  }
  for (int64_t k = 1; k < count; k++) {
    const int64_t slot = slots[k];
    int64_t at = k;
    for (; at > 0 && slots[at - 1] > slot; at--) slots[at] = slots[at - 1];
    slots[at] = slot;
  }
}

// Gives how many of the sorted slots are left. `times` gets how often each came, unless it is NULL.
static int64_t drop_repeats(int64_t *slots, double *times, int64_t count) {
  int64_t distinct = 0;
  for (int64_t k = 0; k < count; k++) {
    const bool is_new = distinct == 0 || slots[k] != slots[distinct - 1];
    if (is_new) slots[distinct++] = slots[k];
    if (times) times[distinct - 1] = is_new ? 1 : times[distinct - 1] + 1;
  }
  return distinct;
}

// Multiplies each count by its slot's weight, and scales them to a length of 1.
static void weigh(const lt_feature *feature, const int64_t *slots, double *weights, int64_t count) {
  double squares = 0;
  for (int64_t k = 0; k < count; k++) {
    weights[k] *= ((const double *)feature->values.data)[slots[k]];
    squares += weights[k] * weights[k];
  }
  const double length = sqrt(squares);
  for (int64_t k = 0; k < count; k++) weights[k] /= length;
}

static lt_status add_list(lt_slot_lists *lists, const lt_feature *feature, lt_field field) {
  LT_TRY(make_room(lists, 1));
  const int64_t start = ++lists->count; // after the cell for its count
  LT_TRY(lt_each_category(&feature->rules, &feature->categories, field, add_slot,
                          &(slot_collector){feature, lists}));
  const int64_t found = lists->count - start;
  const bool has_weights = lt_gives(feature, LT_GIVES_WEIGHTS);
  if (has_weights) LT_TRY(make_room(lists, found));
  lt_cell *list = lists->cells + start;
  sort_slots(&list->i, found);
  const int64_t count = drop_repeats(&list->i, has_weights ? &list[found].f : NULL, found);
  list[-1].i = count;
  lists->count = start + count;
  if (!has_weights) return LT_OK;
  memmove(list + count, list + found, count * sizeof *list);
  weigh(feature, &list->i, &list[count].f, count);
  lists->count += count;
  return LT_OK;
}

lt_status lt_add_slot_list(lt_slot_lists *lists, const lt_feature *feature, lt_field field) {
  const int64_t before = lists->count;
  const lt_status status = add_list(lists, feature, field);
  if (status != LT_OK) lists->count = before;
  return status;
}

static void release_feature(lt_feature *feature) {
  lt_release(feature->bounds);
  lt_array_release(&feature->values);
  lt_pattern_release(&feature->words);
  lt_release((void *)feature->rules.split.bytes);
  lt_index_release(&feature->categories);
}

void lt_encoder_release(lt_encoder *encoder) {
  for (int64_t k = 0; k < encoder->count; k++) release_feature(&encoder->features[k]);
  lt_release(encoder->features);
  lt_release((void *)encoder->recipe);
  lt_missing_release(&encoder->missing);
  *encoder = (lt_encoder){0};
}
