// Finds the slots of the categories in a field, for any kind of feature that reads categories.
#include "encoder/feature.h"

#include <stdlib.h>

#define UNKNOWN_ADVICE "; to accept it, give the step {unknown = \"zero\"} or \"slot\""

lt_status lt_refuse_gap(void) {
  return lt_fail("the value is missing, and so unknown: fitting met no gap" UNKNOWN_ADVICE);
}

static lt_status refuse_unknown(lt_string category) {
  return lt_fail("%s is unknown: fitting did not meet it" UNKNOWN_ADVICE,
                 lt_quoted(category).chars);
}

typedef struct {
  const lt_feature *feature;
  int64_t *slots;
  int64_t count;
} slot_collector;

static lt_status add_slot(void *visitor, lt_string category) {
  slot_collector *list = visitor;
  const lt_feature *feature = list->feature;
  int64_t slot;
  if (category.length == 0) {
    slot = feature->missing_slot;
    if (slot == LT_REFUSED) return lt_refuse_gap();
  } else {
    slot = feature->kind->slot_of(feature, category);
    if (slot == LT_REFUSED) return refuse_unknown(category);
  }
  if (slot != LT_NO_SLOT) list->slots[list->count++] = slot;
  return LT_OK;
}

lt_status lt_find_slot(const lt_feature *feature, lt_field field, int64_t *slot) {
  *slot = LT_NO_SLOT;
  slot_collector list = {.feature = feature, .slots = slot};
  return lt_each_category(&feature->rules, &feature->categories, field, add_slot, &list);
}

static int compare_slots(const void *left, const void *right) {
  const int64_t a = *(const int64_t *)left;
  const int64_t b = *(const int64_t *)right;
  if (a < b) return -1;
  return a > b ? 1 : 0;
}

// Gives how many are left.
static int64_t sort_and_drop_repeats(int64_t *slots, int64_t count) {
  if (count < 2) return count;
  qsort(slots, count, sizeof *slots, compare_slots);
  int64_t distinct = 1;
  for (int64_t k = 1; k < count; k++)
    if (slots[k] != slots[k - 1]) slots[distinct++] = slots[k];
  return distinct;
}

lt_status lt_find_slots(const lt_feature *feature, lt_field field, int64_t *slots, int64_t *count) {
  slot_collector list = {.feature = feature, .slots = slots};
  LT_TRY(lt_each_category(&feature->rules, &feature->categories, field, add_slot, &list));
  *count = sort_and_drop_repeats(slots, list.count);
  return LT_OK;
}

static lt_status count_category(void *visitor, lt_string category) {
  (void)category;
  int64_t *count = visitor;
  *count += 1;
  return LT_OK;
}

int64_t lt_most_slots(const lt_feature *feature, lt_field field) {
  int64_t count = 0;
  // A field that cannot be read is refused later, by lt_find_slots.
  lt_each_category(&feature->rules, &feature->categories, field, count_category, &count);
  return lt_max(count, 1);
}

static void release_feature(lt_feature *feature) {
  lt_release(feature->bounds);
  lt_release((void *)feature->rules.split.bytes);
  lt_dictionary_release(&feature->categories);
}

void lt_encoder_release(lt_encoder *encoder) {
  for (int64_t k = 0; k < encoder->count; k++) release_feature(&encoder->features[k]);
  lt_release(encoder->features);
  lt_missing_release(&encoder->missing);
  *encoder = (lt_encoder){0};
}
