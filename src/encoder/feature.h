// A fitted encoder, in the form that it runs in. lua/lutensor/features fits it, and lays it out.
#pragma once

#include <math.h>

#include "encoder/field.h"
#include "encoder/murmur.h"

typedef enum {
  LT_FEATURE_NUMBER,
  LT_FEATURE_BUCKET,
  // The rest read categories.
  LT_FEATURE_ID,
  LT_FEATURE_ONE_HOT,
  LT_FEATURE_MULTI_HOT,
  LT_FEATURE_HASHED,
} lt_feature_kind;

// A slot counts from the feature's first output column, or is one of these.
enum { LT_NO_SLOT = -1, LT_REFUSED = -2 };

// One column of the source, through one step.
typedef struct {
  lt_feature_kind kind;
  lt_phrase name; // of the column, for messages
  lt_field_rules rules;
  int64_t offset, width; // in the output
  int64_t missing_slot, unknown_slot;

  double low, high, fill, centre, spread; // a spread of 0 gives 0
  bool takes_log;

  double *bounds;
  int64_t bound_count;

  lt_dictionary categories; // those that have a slot, in its order; then the rare ones
  int64_t kept;             // which is also the slot of the rare ones
  int64_t base;
  lt_murmur prefix;
} lt_feature;

// Initialise to {0}.
typedef struct {
  lt_feature *features;
  int64_t count, width;
  lt_missing missing;
} lt_encoder;

static inline bool lt_reads_categories(const lt_feature *feature) {
  return feature->kind >= LT_FEATURE_ID;
}

// A quick way to learn that no value needs a closer look. NaN is not within any limit.
static inline bool lt_all_within(const double *x, int64_t n, double limit) {
  lt_cell outside = {.u = 0};
  for (int64_t i = 0; i < n; i++) outside.u |= (lt_cell){.f = fabs(x[i]) <= limit ? 0.0 : 1.0}.u;
  return outside.u == 0;
}

// The arithmetic of each kind, on up to LT_FEATURE_GROUP values. A refusal gives its place in `at`.
enum { LT_FEATURE_GROUP = 64 };
lt_status lt_scale_numbers(const lt_feature *feature, double *out, const double *x, int64_t n,
                           int64_t *at);
lt_status lt_find_buckets(const lt_feature *feature, int64_t *slots, const double *x, int64_t n,
                          int64_t *at);

// Gives the slot of each category in the field, sorted and distinct. With no `slots`, it gives only
// the room that they need.
lt_status lt_find_slots(const lt_feature *feature, lt_field field, int64_t *slots, int64_t *count);

void lt_encoder_release(lt_encoder *encoder);
