// A fitted encoder, in the form that it runs in. lua/lutensor/features fits it, and lays it out.
//
// C knows nothing of steps. It sees features, each of a kind that says what it computes. A step
// that can use one of the kinds in kinds.c needs no C.
#pragma once

#include <math.h>

#include "encoder/murmur.h"
#include "encoder/recipe/recipe.h"

// A slot counts from the feature's first output column, or is one of these.
enum {
  LT_NO_SLOT = -1, // the value leaves the output as it is
  LT_REFUSED = -2, // the value is an error
};

// What a feature writes to a row of the output.
typedef enum {
  LT_GIVES_VALUE,   // a number, in its one column
  LT_GIVES_SLOT,    // 1 in at most one slot
  LT_GIVES_SLOTS,   // 1 in the slot of each category in the field
  LT_GIVES_COUNT,   // 1 more in at most one slot, which other features may share
  LT_GIVES_WEIGHTS, // a number in the slot of each term in the field
  LT_GIVES_FILL,    // nothing itself, but a number that fills a gap in the next feature
} lt_feature_output;

typedef struct lt_feature lt_feature;

// A computation. It reads numbers if it has `from_numbers`, and otherwise categories.
typedef struct {
  const char *name; // as Lua asks for it
  lt_feature_output gives;
  bool may_be_empty; // it has no output columns if fitting kept no category
  bool has_values;   // one for each slot
  bool takes_fill;   // from the feature before it, whose cells come just before its own

  // Gives a value or a slot for each of a group of numbers, among which NaN is missing. If it
  // refuses one, it sets `refused` to its place.
  lt_status (*from_numbers)(const lt_feature *feature, lt_cell *cells, const double *x, int64_t n,
                            int64_t *refused);

  // The slot of a category that is not missing.
  int64_t (*slot_of)(const lt_feature *feature, lt_string category);

  // For a kind that reads categories and gives values: replaces a group of slots by their values.
  void (*slots_to_values)(const lt_feature *feature, lt_cell *cells, int64_t n);
} lt_feature_kind;

// NULL if there is none of that name.
const lt_feature_kind *lt_feature_kind_named(const char *name);

// One column of the source, through one computation. Each kind uses only some of the fields.
struct lt_feature {
  const lt_feature_kind *kind;
  lt_phrase name; // of the column, quoted, for messages
  lt_field_rules rules;
  lt_pattern words;      // that the rules may point to
  int64_t derived;       // the instruction of the recipe that gives its column in a record, or -1
  int64_t offset, width; // its columns in the output
  int64_t missing_slot;
  int64_t unknown_slot; // for a category that fitting did not meet

  // Scaling, in the order in which it is done.
  double low, high; // the range that a number is clamped to
  bool takes_log;
  double fill;           // for a missing number
  double centre, spread; // a spread of 0 gives 0

  double period; // of a sine or a cosine

  double *bounds; // between buckets, sorted
  int64_t bound_count;

  lt_string_index categories; // those that have a slot, in its order; then the rare ones
  int64_t kept;               // how many have a slot; the next slot is for all the rare ones
  lt_array values;            // float64, for each slot: what it gives, or its weight
  int64_t base;               // the id of the first slot
  lt_murmur prefix;           // the hash of "column=", which a category continues
};

// Initialise to {0}.
typedef struct {
  lt_feature *features;
  int64_t count;               // of features
  int64_t width;               // of the output
  lt_missing missing;          // which the rules of raw columns point to
  const lt_derivation *recipe; // a counted block, for records; or NULL
} lt_encoder;

void lt_encoder_release(lt_encoder *encoder);

static inline bool lt_reads_categories(const lt_feature *feature) {
  return feature->kind->from_numbers == NULL;
}

static inline bool lt_gives(const lt_feature *feature, lt_feature_output output) {
  return feature->kind->gives == output;
}

static inline bool lt_gives_lists(const lt_feature *feature) {
  return lt_gives(feature, LT_GIVES_SLOTS) || lt_gives(feature, LT_GIVES_WEIGHTS);
}

// For a feature that reads one category from a field: its slot, or LT_NO_SLOT.
lt_status lt_find_slot(const lt_feature *feature, lt_field field, int64_t *slot);

// Lists of slots, end to end. Each is its count; its slots, sorted and distinct; and a weight for
// each of those, if its feature gives weights. Initialise to {0}, and release `cells`.
typedef struct {
  lt_cell *cells;
  int64_t count, room;
} lt_slot_lists;

// For a feature that reads several: adds their list. On failure, it adds nothing.
lt_status lt_add_slot_list(lt_slot_lists *lists, const lt_feature *feature, lt_field field);

// The error for a missing value whose slot is LT_REFUSED.
lt_status lt_refuse_gap(void);

// A quick way to learn that no value needs a closer look. NaN is not within any limit.
static inline bool lt_all_within(const double *x, int64_t n, double limit) {
  // The compiler vectorises a choice between doubles and an OR of their bits, but not a loop that
  // stops early.
  uint64_t any_outside = 0;
  for (int64_t i = 0; i < n; i++) {
    const lt_cell is_outside = {.f = fabs(x[i]) <= limit ? 0.0 : 1.0};
    any_outside |= is_outside.u;
  }
  return any_outside == 0;
}
