// Builds an encoder from Lua tables. They may have come from a file, so every slot is checked
// against its feature's width.
#include "bind/data/feature.h"

#include <math.h>

#include "bind/args/arguments.h"
#include "bind/data/columns.h"

// A Lua table on the stack. The get_ functions read its entries, and leave the stack as it was.
typedef struct {
  lt_call *call;
  int index;
} description;

static description table_at(lt_call *call, int index) {
  if (!lua_istable(call->L, index)) lt_refuse_value(call, index, "a table");
  return (description){call, index};
}

// Pushes an entry and gives its index; or pushes nothing and gives 0, if it is nil.
static int push_entry(description table, const char *key) {
  lua_State *L = table.call->L;
  table.call->option = key; // so that a refusal names it
  lua_pushstring(L, key);
  lua_rawget(L, table.index);
  if (!lua_isnil(L, -1)) return lua_gettop(L);
  lua_pop(L, 1);
  return 0;
}

static void pop_entry(description table) { lua_pop(table.call->L, 1); }

// Pushes an entry that must be a table.
static description push_inner_table(description table, const char *key) {
  const int entry = push_entry(table, key);
  if (!entry) lt_refuse(table.call, "the encoder has no %s", key);
  return table_at(table.call, entry);
}

// False if it is absent.
static bool get_flag(description table, const char *key) {
  const int entry = push_entry(table, key);
  if (!entry) return false;
  const bool flag = lt_arg_flag(table.call, entry);
  pop_entry(table);
  return flag;
}

static double get_number(description table, const char *key, double otherwise) {
  const int entry = push_entry(table, key);
  if (!entry) return otherwise;
  const double number = lt_arg_number(table.call, entry);
  pop_entry(table);
  return number;
}

typedef struct {
  int64_t least, most;
} range;

static int64_t get_integer(description table, const char *key, int64_t otherwise, range allowed) {
  int64_t value = otherwise;
  const int entry = push_entry(table, key);
  if (entry) {
    value = lt_arg_integer(table.call, entry);
    pop_entry(table);
  }
  if (value < allowed.least || value > allowed.most)
    lt_refuse(table.call, "the encoder's %s is out of range", key);
  return value;
}

// Empty if it is absent. The table keeps the bytes alive.
static lt_string get_string(description table, const char *key) {
  lt_string string = {"", 0};
  const int entry = push_entry(table, key);
  if (!entry) return string;
  string.bytes = lt_arg_string(table.call, entry, &string.length);
  pop_entry(table);
  return string;
}

// Adds the strings of a pool, if there is one, to a dictionary.
static void get_strings(description table, const char *key, lt_dictionary *dictionary) {
  const int entry = push_entry(table, key);
  if (!entry) return;
  const lt_pool *pool = lt_arg_pool(table.call, entry);
  lt_check(table.call, lt_dictionary_add_all(dictionary, &pool->strings));
  pop_entry(table);
}

// Allocates the numbers of a list, if there is one, and gives their count.
static int64_t get_numbers(description table, const char *key, int64_t most, double **numbers) {
  lt_call *call = table.call;
  const int list = push_entry(table, key);
  if (!list) return 0;
  const int64_t count = lt_begin_list(call, list, "a list of numbers", most);
  lt_check(call, lt_resize(numbers, 0, count, sizeof **numbers));
  for (int64_t k = 0; k < count; k++) {
    (*numbers)[k] = lt_arg_number(call, lt_push_item(call->L, list, k + 1));
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  pop_entry(table);
  return count;
}

static void read_missing(description table, lt_missing *missing) {
  const int tokens = push_entry(table, "missing");
  if (tokens) {
    lt_add_listed_strings(table.call, tokens, LT_LONGEST_LIST, &missing->tokens);
    pop_entry(table);
  }
  lt_check(table.call, lt_missing_finish(missing));
}

// The result's `split` points into a string of the table.
static lt_field_rules read_rules(description table, const lt_missing *missing) {
  lt_field_rules rules = {.precision = LT_FLOAT64, .marks = LT_PLAIN_NUMBERS, .missing = missing};
  const int marks = push_entry(table, "marks");
  if (marks) {
    rules.marks = lt_arg_marks(table.call, marks);
    pop_entry(table);
  }
  const int precision = push_entry(table, "precision");
  if (precision) {
    rules.precision = lt_real_dtype(lt_arg_dtype(table.call, precision));
    pop_entry(table);
  }
  rules.is_text = get_flag(table, "is_text");
  rules.trims = get_flag(table, "trims");
  rules.split = get_string(table, "split");
  return rules;
}

static void release_missing(void *missing) { lt_missing_release(missing); }

lt_field_rules lt_arg_field_rules(lt_call *call, int index) {
  const description table = table_at(call, index);
  lt_missing *missing = lt_scratch_object(call, &(lt_missing){0}, sizeof *missing, release_missing);
  read_missing(table, missing);
  return read_rules(table, missing);
}

static void read_kind(description table, lt_feature *feature) {
  const char *name = get_string(table, "computes").bytes;
  feature->kind = lt_feature_kind_named(name);
  if (!feature->kind) lt_refuse(table.call, "there is no kind of feature \"%.40s\"", name);
}

static void read_column_name(description table, lt_feature *feature) {
  const lt_string name = get_string(table, "column");
  feature->name = lt_quoted(name);
  lt_murmur_add(&feature->prefix, name.bytes, name.length);
  lt_murmur_add(&feature->prefix, "=", 1);
}

static void read_place(description table, lt_feature *feature, int64_t output_width) {
  feature->offset = get_integer(table, "offset", 0, (range){0, output_width});
  const int64_t narrowest = feature->kind->may_be_empty ? 0 : 1;
  const int64_t widest = output_width - feature->offset;
  feature->width = get_integer(table, "width", 1, (range){narrowest, widest});
}

// The feature outlives the table, so it gets a copy of `split`.
static void read_own_rules(description table, lt_feature *feature, const lt_missing *missing) {
  const lt_field_rules rules = read_rules(push_inner_table(table, "rules"), missing);
  pop_entry(table);
  feature->rules = rules;
  feature->rules.split = (lt_string){NULL, 0};
  if (!lt_gives(feature, LT_GIVES_SLOTS)) return; // no other feature has room for several slots
  lt_string *split = &feature->rules.split;
  lt_check(table.call, lt_copy_text(&split->bytes, rules.split.bytes, (int64_t)rules.split.length));
  split->length = rules.split.length;
}

static void read_scaling(description table, lt_feature *feature) {
  feature->low = get_number(table, "low", -INFINITY);
  feature->high = get_number(table, "high", INFINITY);
  feature->takes_log = get_flag(table, "takes_log");
  feature->fill = get_number(table, "fill", 0);
  feature->centre = get_number(table, "centre", 0);
  feature->spread = get_number(table, "spread", 1);
}

static void read_slots(description table, lt_feature *feature) {
  // Slots that become values are not columns of the output, so its width does not limit them.
  const int64_t slot_count = lt_gives(feature, LT_GIVES_VALUE) ? INT32_MAX : feature->width;
  const range slots = {LT_REFUSED, slot_count - 1};
  feature->missing_slot = get_integer(table, "missing_slot", LT_NO_SLOT, slots);
  feature->unknown_slot = get_integer(table, "unknown_slot", LT_NO_SLOT, slots);
  feature->base = get_integer(table, "base", 0, (range){0, 1});

  get_strings(table, "categories", &feature->categories);
  feature->kept = feature->categories.strings.count;
  get_strings(table, "rare", &feature->categories);
  const bool has_rare = feature->categories.strings.count > feature->kept;
  const int64_t slots_needed = has_rare ? feature->kept + 1 : feature->kept;
  if (slots_needed > slot_count)
    lt_refuse(table.call, "the encoder has more categories than slots");
}

static void read_feature(description table, const lt_encoder *encoder, lt_feature *feature) {
  read_kind(table, feature);
  read_column_name(table, feature);
  read_place(table, feature, encoder->width);
  read_own_rules(table, feature, &encoder->missing);
  read_scaling(table, feature);
  feature->bound_count = get_numbers(table, "bounds", feature->width - 1, &feature->bounds);
  read_slots(table, feature);
}

static void read_features(description layout, lt_encoder *encoder) {
  lt_call *call = layout.call;
  const int list = push_inner_table(layout, "features").index;
  const int64_t count = lt_list_length(call->L, list);
  lt_check(call, lt_resize(&encoder->features, 0, count, sizeof *encoder->features));
  for (int64_t k = 0; k < count; k++) {
    // It is counted before it is read, so that a refusal half way releases what it has by then.
    encoder->features[k] = (lt_feature){0};
    encoder->count = k + 1;
    const description table = table_at(call, lt_push_item(call->L, list, k + 1));
    read_feature(table, encoder, &encoder->features[k]);
    lua_pop(call->L, 1);
  }
  pop_entry(layout);
}

static void close_encoder(void *encoder) { lt_encoder_release(encoder); }

void lt_push_encoder(lt_call *call, int index) {
  const description layout = table_at(call, index);
  lt_encoder *encoder = lt_push_handle(call, &(lt_encoder){0}, sizeof *encoder, close_encoder);
  encoder->width = get_integer(layout, "width", 1, (range){0, LT_EXACT_INTEGER_LIMIT});
  read_missing(layout, &encoder->missing);
  read_features(layout, encoder);
}

const lt_encoder *lt_arg_encoder(lt_call *call, int index) {
  return lt_arg_handle(call, index, close_encoder);
}
