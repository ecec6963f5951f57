// One pass through memory deals the items into buckets that fit the cache. Each bucket is then
// sorted there from the lowest digit up, on just enough leading bits to tell most of its items
// apart.
#include "compute/radix.h"

#include <string.h>

#include "base/hash.h"
#include "base/pool.h"

enum {
  FEW = 32,           // for which insertion is quicker
  IN_CACHE = 1 << 17, // items that need no dealing first
  BUCKET = 1 << 13,   // the least that a bucket is filled to
  FULL_BUCKETS = 512, // beyond which there are too many places to write to at once
  BIN_BITS = 15,      // of the histogram that buckets are made from
  BINS = 1 << BIN_BITS,
  WIDEST_BUCKET = BINS / 16,
  MOST_BUCKETS = 2 * FULL_BUCKETS + BINS / WIDEST_BUCKET, // a crowded bin ends two of them
  DIGIT_BITS = 11,
  MOST_DIGITS = 3,
  SPARE_BITS = 7, // beyond those that count the items, so that few of them tie
  MOST_PARTS = 16,
};

typedef struct {
  uint64_t lowest, highest;
} key_range;

static int bits_in(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }

// Each part of the items goes to a thread, and has its own place in every bucket.
typedef struct {
  void *items, *spare;
  int64_t n, part_size;
  int parts, shift, bucket_count;
  key_range ranges[MOST_PARTS], range;
  int64_t counts[MOST_PARTS][MOST_BUCKETS + 1]; // and then, where the part's next item goes
  int64_t starts[MOST_BUCKETS + 2];
  uint16_t bucket_of[BINS];
  uint32_t sampled[BINS];
} dealer;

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
