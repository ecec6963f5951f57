// One pass through memory deals the items into buckets that fit the cache. Each bucket is then
// sorted there: bare keys by kernel/loops/sort.c, and keys with positions from the lowest digit up,
// on just enough leading bits to tell most of them apart.
//
// To make buckets of about equal size, the range of the keys is cut into equal bins, a sample of
// the keys is counted in those, and neighbouring bins are joined.
#include "compute/order/radix.h"

#include <string.h>

#include "base/cpu.h"
#include "base/hash.h"
#include "base/pool.h"
#include "kernel/along.h"

enum {
  FEW = 32,           // items, for which insertion is quicker
  IN_CACHE = 1 << 16, // items that need no dealing first
  BUCKET = 1 << 13,   // the fewest items that a bucket is filled to
  FULL_BUCKETS = 512, // with more, there are too many places to write to at once
  BIN_BITS = 15,      // of a key's distance from the lowest, which give its bin
  BINS = 1 << BIN_BITS,
  WIDEST_BUCKET = BINS / 16,                              // in bins
  MOST_BUCKETS = 2 * FULL_BUCKETS + BINS / WIDEST_BUCKET, // a crowded bin ends two of them
  DIGIT_BITS = 11,                                        // at most
  MOST_DIGITS = 3,                                        // in one sort in the cache
  SPARE_BITS = 7,  // that are sorted on beyond those that count the items, so that few items tie
  MOST_PARTS = 16, // of the items, for a thread each
  SAMPLE_STEP_BITS = 6,  // at most one item in 2 ^ this is sampled
  SAMPLE_SIZE_BITS = 20, // and about 2 ^ this items at most
};

// Deals `items` into buckets in `spare`. Each part of the items goes to a thread, and has its own
// place in every bucket.
typedef struct {
  void *items, *spare;
  int64_t n;
  int64_t part_size;
  int parts;
  int shift; // turns a key's distance from the lowest into its bin
  int bucket_count;
  lt_key_range ranges[MOST_PARTS]; // of each part
  lt_key_range range;              // of all the items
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

static inline digit_plan plan_digits(lt_key_range range, int64_t n) {
  const int bits = lt_bit_length(range.highest - range.lowest);
  const int64_t count_bits = lt_max(1, lt_bit_length(n));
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
  d->shift = (int)lt_max(0, lt_bit_length(d->range.highest - d->range.lowest) - BIN_BITS);
}

// An insertion sort. `to` may be `from`.
static void insert_all(lt_keyed *to, const lt_keyed *from, int64_t n) {
  for (int64_t i = 0; i < n; i++) {
    const lt_keyed item = from[i];
    int64_t at = i;
    while (at > 0 && to[at - 1].key > item.key) {
      to[at] = to[at - 1];
      at--;
    }
    to[at] = item;
  }
}

static lt_key_range range_of_keyed(const lt_keyed *items, int64_t n) {
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;
  for (int64_t i = 0; i < n; i++) {
    lowest = items[i].key < lowest ? items[i].key : lowest;
    highest = items[i].key > highest ? items[i].key : highest;
  }
  return (lt_key_range){.lowest = lowest, .highest = highest};
}

// Sorts by `digits` digits of `width` bits, from bit `shift` of each key's distance from `lowest`.
// The items change arrays once for each digit. It is inlined for each count of digits.
static inline void sort_digits(lt_keyed *from, lt_keyed *to, int64_t n, uint64_t lowest, int shift,
                               int width, int digits) {
  const uint32_t mask = (1U << width) - 1;
  uint32_t next[MOST_DIGITS][1 << DIGIT_BITS]; // where the next item with each digit goes
  for (int k = 0; k < digits; k++) memset(next[k], 0, sizeof(uint32_t) << width);
  for (int64_t i = 0; i < n; i++) {
    uint64_t key = (from[i].key - lowest) >> shift;
    for (int k = 0; k < digits; k++) {
      next[k][key & mask]++;
      key >>= width;
    }
  }
  for (int k = 0; k < digits; k++) {
    counts_to_starts(next[k], mask);
#pragma GCC unroll 4
    for (int64_t i = 0; i < n; i++) {
      const lt_keyed item = from[i];
      const uint64_t digit = ((item.key - lowest) >> shift) & mask;
      to[next[k][digit]++] = item;
    }
    shift += width;
    lt_keyed *sorted = to;
    to = from;
    from = sorted;
  }
}

// The items start in `from`, which is one of the two arrays, and end in `items`.
static void sort_in_cache_keyed(lt_keyed *items, lt_keyed *spare, lt_keyed *from, int64_t n) {
  if (n <= FEW) {
    insert_all(items, from, n);
    return;
  }
  const lt_key_range range = range_of_keyed(from, n);
  const uint64_t lowest = range.lowest;
  const digit_plan plan = plan_digits(range, n);
  lt_keyed *other = from == items ? spare : items;
  // Each call has a constant count of digits.
  if (plan.count == 1) sort_digits(from, other, n, lowest, plan.shift, plan.width, 1);
  if (plan.count == 2) sort_digits(from, other, n, lowest, plan.shift, plan.width, 2);
  if (plan.count == 3) sort_digits(from, other, n, lowest, plan.shift, plan.width, 3);
  const lt_keyed *sorted = plan.count % 2 == 1 ? other : from;
  if (sorted != items) memcpy(items, spare, n * sizeof *items);
  if (plan.shift == 0) return;

  // Items that tie in those digits are now together, and are sorted by the bits below.
  int64_t first = 0;
  while (first < n) {
    const uint64_t prefix = (items[first].key - lowest) >> plan.shift;
    int64_t end = first + 1;
    while (end < n && (items[end].key - lowest) >> plan.shift == prefix) end++;
    if (end > first + 1)
      sort_in_cache_keyed(items + first, spare + first, items + first, end - first);
    first = end;
  }
}

static lt_key_range range_of_narrow(const uint32_t *keys, int64_t n) {
  return lt_along_loops.narrow_keys.range(keys, n);
}

static lt_key_range range_of_wide(const uint64_t *keys, int64_t n) {
  return lt_along_loops.wide_keys.range(keys, n);
}

static void sort_bare_keys(const lt_key_loops *loops, void *items, void *spare, void *from,
                           int64_t n) {
  void *other = from == items ? spare : items;
  loops->sort(&(lt_unsorted){.keys = from, .spare = other, .home = items, .n = n, .end = n});
}

static void sort_in_cache_narrow(uint32_t *items, uint32_t *spare, uint32_t *from, int64_t n) {
  sort_bare_keys(&lt_along_loops.narrow_keys, items, spare, from, n);
}

static void sort_in_cache_wide(uint64_t *items, uint64_t *spare, uint64_t *from, int64_t n) {
  sort_bare_keys(&lt_along_loops.wide_keys, items, spare, from, n);
}

#define PASTE_NOW(a, b) a##_##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define TYPED(name) PASTE(name, ID)

#define ID narrow
#define ITEM uint32_t
#define WORD uint32_t
#define KEY(item) (item)
#include "compute/order/radix_body.h"

#define ID wide
#define ITEM uint64_t
#define WORD uint64_t
#define KEY(item) (item)
#include "compute/order/radix_body.h"

#define ID keyed
#define ITEM lt_keyed
#define WORD uint64_t
#define KEY(item) ((item).key)
#include "compute/order/radix_body.h"
