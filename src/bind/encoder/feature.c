// Builds an encoder from Lua tables. They may have come from a file, so every slot is checked
// against its feature's width.
#include "bind/encoder/feature.h"

#include <math.h>

#include "bind/args/arguments.h"
#include "bind/encoder/description.h"
#include "bind/encoder/recipe.h"

static void release_missing(void *missing) { lt_missing_release(missing); }

static void release_pattern(void *pattern) { lt_pattern_release(pattern); }

// For a step that reads terms. The rules then point to `pattern`.
static void read_words(lt_description table, lt_field_rules *rules, lt_pattern *pattern) {
  const lt_string source = lt_get_string(table, "words");
  if (source.length == 0) return;
  rules->longest_term =
      (int)lt_get_integer(table, "longest_term", 1, (lt_range){1, LT_LONGEST_TERM});
  lt_check(table.call, lt_pattern_compile(pattern, source));
  rules->words = pattern;
}

lt_field_rules lt_arg_field_rules(lt_call *call, int index) {
  const lt_description table = lt_table_at(call, index);
  lt_missing *missing = lt_scratch_object(call, &(lt_missing){0}, sizeof *missing, release_missing);
  lt_read_missing(table, missing);
  lt_field_rules rules = lt_read_rules(table, missing);
  read_words(table, &rules,
             lt_scratch_object(call, &(lt_pattern){0}, sizeof(lt_pattern), release_pattern));
  return rules;
}

static void read_kind(lt_description table, lt_feature *feature) {
  const char *name = lt_get_string(table, "computes").bytes;
  feature->kind = lt_feature_kind_named(name);
  if (!feature->kind) lt_refuse(table.call, "there is no kind of feature \"%.40s\"", name);
}

static void read_column_name(lt_description table, lt_feature *feature) {
  const lt_string name = lt_get_string(table, "column");
  feature->name = lt_quoted(name);
  lt_murmur_add(&feature->prefix, name.bytes, name.length);
  lt_murmur_add(&feature->prefix, "=", 1);
}

static void read_place(lt_description table, lt_feature *feature, int64_t output_width) {
  feature->offset = lt_get_integer(table, "offset", 0, (lt_range){0, output_width});
  const int64_t narrowest = feature->kind->may_be_empty ? 0 : 1;
  const int64_t widest = output_width - feature->offset;
  feature->width = lt_get_integer(table, "width", 1, (lt_range){narrowest, widest});
}

// The feature outlives the table, so it gets a copy of `split`.
static void read_own_rules(lt_description table, lt_feature *feature, const lt_missing *missing) {
  const lt_description inner = lt_push_inner_table(table, "rules");
  lt_field_rules rules = lt_read_rules(inner, missing);
  if (lt_gives_lists(feature)) read_words(inner, &rules, &feature->words);
  lt_pop_entry(table);
  feature->rules = rules;
  feature->rules.split = (lt_string){NULL, 0};
  if (!lt_gives(feature, LT_GIVES_SLOTS)) return; // no other feature has room for several slots
  lt_string *split = &feature->rules.split;
  lt_check(table.call, lt_copy_text(&split->bytes, rules.split.bytes, (int64_t)rules.split.length));
  split->length = rules.split.length;
}

static void read_scaling(lt_description table, lt_feature *feature) {
  feature->low = lt_get_number(table, "low", -INFINITY);
  feature->high = lt_get_number(table, "high", INFINITY);
  feature->takes_log = lt_get_flag(table, "takes_log");
  feature->fill = lt_get_number(table, "fill", 0);
  feature->centre = lt_get_number(table, "centre", 0);
  feature->spread = lt_get_number(table, "spread", 1);
  feature->period = lt_get_number(table, "period", 1);
}

// Slots that become values are not columns of the output, so its width does not limit them.
static int64_t count_slots(const lt_feature *feature) {
  const bool are_columns = !feature->kind->slots_to_values;
  const int64_t count = are_columns ? feature->width : INT32_MAX;
  if (!feature->kind->has_values) return count;
  return feature->values.data ? lt_min(count, feature->values.shape[0]) : 0;
}

static void read_slots(lt_description table, lt_feature *feature) {
  lt_get_vector(table, "values", &feature->values);
  const int64_t slot_count = count_slots(feature);
  const bool always_has_slot = feature->kind->has_values && feature->kind->slots_to_values;
  const lt_range slots = {always_has_slot ? 0 : LT_REFUSED, slot_count - 1};
  feature->missing_slot = lt_get_integer(table, "missing_slot", LT_NO_SLOT, slots);
  feature->unknown_slot = lt_get_integer(table, "unknown_slot", LT_NO_SLOT, slots);
  feature->base = lt_get_integer(table, "base", 0, (lt_range){0, 1});

  lt_get_strings(table, "categories", &feature->categories.strings);
  lt_check(table.call, lt_index_strings(&feature->categories));
  const int64_t count = feature->categories.strings.count;
  feature->kept = count - lt_get_integer(table, "rare_count", 0, (lt_range){0, count});
  const bool has_rare = count > feature->kept;
  const int64_t slots_needed = has_rare ? feature->kept + 1 : feature->kept;
  if (slots_needed > slot_count)
    lt_refuse(table.call, "the encoder has more categories than slots");
}

static void read_feature(lt_description table, const lt_encoder *encoder, lt_feature *feature) {
  read_kind(table, feature);
  read_column_name(table, feature);
  read_place(table, feature, encoder->width);
  read_own_rules(table, feature, &encoder->missing);
  read_scaling(table, feature);
  feature->bound_count = lt_get_numbers(table, "bounds", feature->width - 1, &feature->bounds);
  read_slots(table, feature);
  const lt_derivation *recipe = encoder->recipe;
  feature->derived =
      lt_get_integer(table, "derived", 0, (lt_range){0, recipe ? recipe->count : 0}) - 1;
  const bool follows_fill = feature > encoder->features && lt_gives(feature - 1, LT_GIVES_FILL);
  if (feature->kind->takes_fill && !follows_fill) lt_refuse(table.call, "a feature lacks its fill");
}

static void read_features(lt_description layout, lt_encoder *encoder) {
  lt_call *call = layout.call;
  const int list = lt_push_inner_table(layout, "features").index;
  const int64_t count = lt_list_length(call->L, list);
  lt_check(call, lt_resize(&encoder->features, 0, count, sizeof *encoder->features));
  for (int64_t k = 0; k < count; k++) {
    // It is counted before it is read, so that a refusal half way releases what it has by then.
    encoder->features[k] = (lt_feature){0};
    encoder->count = k + 1;
    const lt_description table = lt_table_at(call, lt_push_item(call->L, list, k + 1));
    read_feature(table, encoder, &encoder->features[k]);
    lua_pop(call->L, 1);
  }
  lt_pop_entry(layout);
}

static void close_encoder(void *encoder) { lt_encoder_release(encoder); }

void lt_push_encoder(lt_call *call, int index) {
  const lt_description layout = lt_table_at(call, index);
  lt_encoder *encoder = lt_push_handle(call, &(lt_encoder){0}, sizeof *encoder, close_encoder);
  encoder->width = lt_get_integer(layout, "width", 1, (lt_range){0, LT_EXACT_INTEGER_LIMIT});
  lt_read_missing(layout, &encoder->missing);
  const int recipe = lt_push_entry(layout, "recipe");
  if (recipe) {
    encoder->recipe = lt_retain((void *)lt_arg_recipe(call, recipe));
    lt_pop_entry(layout);
  }
  read_features(layout, encoder);
}

const lt_encoder *lt_arg_encoder(lt_call *call, int index) {
  return lt_arg_handle(call, index, close_encoder);
}
