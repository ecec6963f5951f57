// One pass through memory deals the items into buckets that fit the cache. Each bucket is then
// sorted there from the lowest digit up, on just enough leading bits to tell most items apart.
//
// To make buckets of about equal size, the range of the keys is cut into equal bins, a sample of
// the keys is counted in those, and neighbouring bins are joined.
#include "compute/radix.h"

#include <string.h>

#include "base/cpu.h"
#include "base/hash.h"
#include "base/pool.h"

enum {
  FEW = 32,           // items, for which insertion is quicker
  IN_CACHE = 1 << 17, // items that need no dealing first
  BUCKET = 1 << 13,   // the fewest items that a bucket is filled to
  FULL_BUCKETS = 512, // with more, there are too many places to write to at once
  BIN_BITS = 15,
  BINS = 1 << BIN_BITS,
  WIDEST_BUCKET = BINS / 16,                              // in bins
  MOST_BUCKETS = 2 * FULL_BUCKETS + BINS / WIDEST_BUCKET, // a crowded bin ends two of them
  DIGIT_BITS = 11,                                        // at most
  MOST_DIGITS = 3,
  SPARE_BITS = 7, // that are sorted on beyond those that count the items, so that few items tie
  MOST_PARTS = 16,
  SAMPLE_STEP_BITS = 6,  // at most one item in 2 ^ this is sampled
  SAMPLE_SIZE_BITS = 20, // and about 2 ^ this items at most
};

typedef struct {
  uint64_t lowest, highest;
} key_range;

static int bits_in(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }

// Deals `items` into buckets in `spare`. Each part of the items goes to a thread, and has its own
// place in every bucket.
typedef struct {
  void *items, *spare;
  int64_t n;
  int64_t part_size;
  int parts;
  int shift; // turns a key's distance from the lowest into its bin
  int bucket_count;
  key_range ranges[MOST_PARTS]; // of each part
  key_range range;              // of all the items
  // First how many items each part has for each bucket; then where its next one goes.
  int64_t counts[MOST_PARTS][MOST_BUCKETS + 1];
  int64_t starts[MOST_BUCKETS + 2]; // of each bucket, and then the end of the last
  uint16_t bucket_of[BINS];
  uint32_t sampled[BINS]; // how many keys of the sample are in each bin
} dealer;

// The pool passes a job as const, and these tasks write to the dealer. So the job is the address
// of a pointer to it.
static dealer *dealer_of(const void *job) { return *(dealer *const *)job; }

// Which bits of the keys a sort in the cache goes by.
typedef struct {
  int count; // of digits
  int width; // bits in each
  int shift; // bits below the lowest digit, which are left unsorted
} digit_plan;

static inline digit_plan plan_digits(key_range range, int64_t n) {
  const int bits = bits_in(range.highest - range.lowest);
  const int64_t count_bits = lt_max(1, bits_in(n));
  const int widest = (int)lt_min(DIGIT_BITS, count_bits);
  const int64_t useful_bits = lt_min(bits, count_bits + SPARE_BITS);
  digit_plan plan = {.count = (int)lt_min(MOST_DIGITS, lt_ceil_div(useful_bits, widest))};
  if (plan.count > 0) plan.width = (int)lt_min(widest, lt_ceil_div(bits, plan.count));
  plan.shift = (int)lt_max(0, bits - plan.count * plan.width);
  return plan;
}

// Turns the count of each digit into the place where its items start.
static inline void counts_to_starts(uint32_t *counts, uint32_t highest_digit) {
  uint32_t start = 0;
  for (uint32_t digit = 0; digit <= highest_digit; digit++) {
    const uint32_t count = counts[digit];
    counts[digit] = start;
    start += count;
  }
}

// Neighbouring bins join into buckets of about equal size, going by a sample. A crowded bin
// gets a bucket to itself, so a very common key is soon alone, and needs no sorting.
// Whatever the sample missed, no bucket spans more than WIDEST_BUCKET bins. So each round narrows
// the range of the keys, and there can be only a few rounds.
static void choose_buckets(dealer *d, int64_t sample_size) {
  const int64_t least = BUCKET * sample_size / d->n;
  const int64_t wanted = lt_max(least, lt_ceil_div(sample_size, FULL_BUCKETS));
  int bucket = 0;
  int64_t filled = 0;
  for (int64_t bin = 0; bin < BINS; bin++) {
    const bool is_crowded = d->sampled[bin] >= wanted;
    if (bin > 0 && (filled >= wanted || is_crowded || bin % WIDEST_BUCKET == 0)) {
      bucket++;
      filled = 0;
    }
    d->bucket_of[bin] = (uint16_t)bucket;
    filled += d->sampled[bin];
  }
  d->bucket_count = bucket + 1;
}

// Turns the counts into places.
static void place_buckets(dealer *d) {
  int64_t next = 0;
  for (int bucket = 0; bucket < d->bucket_count; bucket++) {
    d->starts[bucket] = next;
    for (int part = 0; part < d->parts; part++) {
      const int64_t count = d->counts[part][bucket];
      d->counts[part][bucket] = next;
      next += count;
    }
  }
  d->starts[d->bucket_count] = next;
}

static void join_ranges(dealer *d) {
  d->range = d->ranges[0];
  for (int part = 1; part < d->parts; part++) {
    if (d->ranges[part].lowest < d->range.lowest) d->range.lowest = d->ranges[part].lowest;
    if (d->ranges[part].highest > d->range.highest) d->range.highest = d->ranges[part].highest;
  }
  d->shift = (int)lt_max(0, bits_in(d->range.highest - d->range.lowest) - BIN_BITS);
}

#define PASTE_NOW(a, b) a##_##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define TYPED(name) PASTE(name, ID)

#define ID narrow
#define ITEM uint32_t
#define WORD uint32_t
#define KEY(item) (item)
#include "compute/radix_body.h"

#define ID wide
#define ITEM uint64_t
#define WORD uint64_t
#define KEY(item) (item)
#include "compute/radix_body.h"

#define ID packed
#define ITEM uint64_t
#define WORD uint32_t
#define KEY(item) ((uint32_t)((item) >> 32))
#include "compute/radix_body.h"

#define ID keyed
#define ITEM lt_keyed
#define WORD uint64_t
#define KEY(item) ((item).key)
#include "compute/radix_body.h"
