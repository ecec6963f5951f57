// Builds an encoder. The tables may have come from a file, so every slot is checked against its
// width.
#include "bind/data/feature.h"

#include <math.h>
#include <string.h>

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/data/columns.h"

static void close_encoder(void *encoder) { lt_encoder_release(encoder); }

const lt_encoder *lt_arg_encoder(lt_call *call, int index) {
  return lt_arg_handle(call, index, close_encoder);
}

// Each table is read as if it were the call's options.
static int64_t whole(lt_call *call, const char *key, int64_t otherwise, int64_t least,
                     int64_t most) {
  const int index = lt_option(call, key);
  const int64_t value = index ? lt_arg_integer(call, index) : otherwise;
  if (value < least || value > most) lt_refuse(call, "the encoder's %s is out of range", key);
  return value;
}

static lt_string text(lt_call *call, const char *key) {
  lt_string string = {"", 0};
  const int index = lt_option(call, key);
  if (index) string.bytes = lt_arg_string(call, index, &string.length);
  return string;
}

static void read_rules(lt_call *call, lt_field_rules *rules) {
  const int marks = lt_option(call, "marks");
  rules->marks = marks ? lt_arg_marks(call, marks) : LT_PLAIN_NUMBERS;
  rules->is_text = lt_option_flag(call, "is_text", false);
  rules->trims = lt_option_flag(call, "trims", false);
  rules->precision = lt_real_dtype(lt_option_dtype(call, LT_FLOAT64));
  lt_string split = text(call, "split");
  lt_check(call, lt_copy_text(&rules->split.bytes, split.bytes, (int64_t)split.length));
  rules->split.length = split.length;
}

static void read_scaling(lt_call *call, lt_feature *feature) {
  feature->low = lt_option_number(call, "low", -INFINITY);
  feature->high = lt_option_number(call, "high", INFINITY);
  feature->takes_log = lt_option_flag(call, "takes_log", false);
  feature->fill = lt_option_number(call, "fill", 0);
  feature->centre = lt_option_number(call, "centre", 0);
  feature->spread = lt_option_number(call, "spread", 1);
}

static void read_bounds(lt_call *call, lt_feature *feature) {
  const int list = lt_option(call, "bounds");
  feature->bound_count =
      list ? lt_begin_list(call, list, "a list of numbers", feature->width - 1) : 0;
  lt_check(call, lt_resize(&feature->bounds, 0, feature->bound_count, sizeof(double)));
  for (int64_t k = 0; k < feature->bound_count; k++, lua_pop(call->L, 1))
    feature->bounds[k] = lt_arg_number(call, lt_push_item(call->L, list, k + 1));
  lt_end_list(call);
}

static void read_slots(lt_call *call, lt_feature *feature) {
  const int64_t slots = feature->kind == LT_FEATURE_ID ? INT32_MAX : feature->width;
  feature->missing_slot = whole(call, "missing_slot", LT_NO_SLOT, LT_REFUSED, slots - 1);
  feature->unknown_slot = whole(call, "unknown_slot", LT_NO_SLOT, LT_REFUSED, slots - 1);
  feature->base = whole(call, "base", 0, 0, 1);
  lt_option_strings(call, "categories", LT_LONGEST_LIST, &feature->categories);
  feature->kept = feature->categories.count;
  lt_option_strings(call, "rare", LT_LONGEST_LIST, &feature->categories);
  if (feature->kept + (feature->categories.count > feature->kept) > slots)
    lt_refuse(call, "the encoder has more categories than slots");
}

static lt_feature_kind read_kind(lt_call *call) {
  static const char *const steps[] = {"numeric", "buckets",   "ids",
                                      "one_hot", "multi_hot", "hashed"};
  const char *step = text(call, "step").bytes;
  for (int kind = 0; kind < LT_COUNT_OF(steps); kind++)
    if (strcmp(step, steps[kind]) == 0) return kind;
  lt_refuse(call, "there is no step \"%.40s\"", step);
}

static void read_feature(lt_call *call, const lt_encoder *encoder, lt_feature *feature) {
  const lt_string name = text(call, "column");
  feature->name = lt_quoted(name);
  lt_murmur_add(&feature->prefix, name.bytes, name.length);
  lt_murmur_add(&feature->prefix, "=", 1);
  feature->kind = read_kind(call);
  feature->offset = whole(call, "offset", 0, 0, encoder->width);
  const bool needs_a_slot = !lt_reads_categories(feature) || feature->kind == LT_FEATURE_ID ||
                            feature->kind == LT_FEATURE_HASHED;
  feature->width = whole(call, "width", 1, needs_a_slot, encoder->width - feature->offset);
  feature->rules.missing = &encoder->missing;
  read_rules(call, &feature->rules);
  if (feature->kind != LT_FEATURE_MULTI_HOT) feature->rules.split.length = 0;
  read_scaling(call, feature);
  read_bounds(call, feature);
  read_slots(call, feature);
}

lt_encoder *lt_push_encoder(lt_call *call, int index) {
  lua_State *L = call->L;
  if (!lua_istable(L, index)) lt_refuse_value(call, index, "a table");
  lt_encoder *encoder = lt_push_handle(call, &(lt_encoder){0}, sizeof *encoder, close_encoder);
  const int handle = lua_gettop(L);
  call->options = index;
  encoder->width = whole(call, "width", 1, 0, (int64_t)1 << 53);
  lt_option_strings(call, "missing", LT_LONGEST_LIST, &encoder->missing.tokens);
  lt_check(call, lt_missing_finish(&encoder->missing));
  const int64_t count = lt_list_length(L, index);
  lt_check(call, lt_resize(&encoder->features, 0, count, sizeof *encoder->features));
  while (encoder->count < count) {
    lt_feature *feature = memset(&encoder->features[encoder->count++], 0, sizeof *feature);
    call->options = lt_push_item(L, index, encoder->count);
    if (!lua_istable(L, call->options)) lt_refuse_value(call, call->options, "a table");
    read_feature(call, encoder, feature);
    lua_settop(L, handle);
  }
  lua_settop(L, handle);
  call->options = 0;
  return encoder;
}
