// Open addressing, in a table that is at most a quarter full. Each thread has a table for its share
// of the values, and the later ones are then added to the first.
#include "compute/count/tally.h"

#include <string.h>

#include "array/walk.h"
#include "base/hash.h"
#include "base/pool.h"
#include "compute/map.h"

enum {
  MOST_DISTINCT = 1 << 16, // values in a table
  SLOTS_PER_VALUE = 4,     // at least
  REPEATS_THAT_PAY = 8,    // the average count of a value, below which sorting is quicker
  LONGEST_PROBE = 64,      // slots
  LEAST_SHARE = 1 << 15,   // values that are worth another thread
  LEAST_TO_HASH = 64,      // values
  MOST_SHARES = 16,        // and so threads
  TRIAL = LT_BLOCK,        // values that are taken first, to see whether hashing will pay
  FREE = -1,               // in a slot
};

// The distinct values of one share. It is aligned, so that no two threads write to one cache line.
typedef struct {
  _Alignas(64) int32_t *slots; // the number of a distinct value, or FREE
  int bits;                    // there are 2 ^ bits slots
  uint64_t *keys;              // for each distinct value
  int64_t *counts;             // the same
  int64_t size;                // distinct values so far
  int64_t most;                // that there is room for
  bool gave_up;                // so the counts are not complete
} tally;

// The values, and a tally for each share of them.
typedef struct {
  lt_walk walk; // sees the bits as integers
  bool with_counts;
  int64_t share; // values for each tally
  tally *tallies;
} tally_job;

static lt_status start_tally(tally *t, int64_t most) {
  t->most = most;
  t->bits = lt_bit_length(SLOTS_PER_VALUE * most - 1);
  // One block holds the keys, the counts, and then the slots, which are half as wide.
  const int64_t slots = (int64_t)1 << t->bits;
  LT_ALLOC(t->keys, 2 * most + slots / 2);
  t->counts = (int64_t *)t->keys + most;
  t->slots = (int32_t *)(t->counts + most);
  memset(t->slots, FREE, slots * sizeof *t->slots);
  return LT_OK;
}

// The number of a value, which is added if it is new. It is -1 if there is no room, or if so many
// keys collide that sorting is the safer way.
static inline int64_t number_of(tally *t, uint64_t key) {
  uint64_t at = lt_hash_word(key) >> (64 - t->bits);
  for (int probes = 0; t->slots[at] != FREE; probes++) {
    if (t->keys[t->slots[at]] == key) return t->slots[at];
    if (probes == LONGEST_PROBE) return -1;
    at = (at + 1) & (((uint64_t)1 << t->bits) - 1);
  }
  if (t->size == t->most) return -1;
  t->slots[at] = (int32_t)t->size;
  t->keys[t->size] = key;
  t->counts[t->size] = 0;
  return t->size++;
}

// Gives false if it had to give up.
static bool add_block(tally *t, const uint64_t *keys, int64_t n, bool with_counts) {
  uint64_t differences = 0;
  for (int64_t i = 0; i < n; i++) differences |= keys[i] ^ keys[0];
  const int64_t run = differences == 0 ? n : 1; // a block of one value is looked up once
  tally local = *t; // a copy, which the compiler knows that no store can change
  for (int64_t i = 0; i < n; i += run) {
    const int64_t number = number_of(&local, keys[i]);
    if (number < 0) return false;
    if (with_counts) local.counts[number] += run;
  }
  t->size = local.size;
  return true;
}

static void add_range(tally *t, const tally_job *job, int64_t begin, int64_t end) {
  lt_block block;
  for (int64_t at = begin; at < end && !t->gave_up; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    const uint64_t *keys = lt_walk_read(&job->walk, at, n, LT_INT64, &block);
    t->gave_up = !add_block(t, keys, n, job->with_counts);
  }
}

// The items are the values after the trial.
static lt_status tally_share(const void *argument, int64_t begin, int64_t end) {
  const tally_job *job = argument;
  add_range(&job->tallies[begin / job->share], job, TRIAL + begin, TRIAL + end);
  return LT_OK;
}

// Among n values drawn from d distinct ones, about n * n / 2d are repeats. If the first n have
// under half the repeats that a full table would give, the rest will not fit.
static bool looks_too_varied(const tally *t, int64_t n) {
  const int64_t repeats = n - t->size;
  return n <= t->most && 4 * t->most * repeats < n * n;
}

static void merge(tally *t, const tally *later) {
  t->gave_up |= later->gave_up;
  for (int64_t k = 0; k < later->size && !t->gave_up; k++) {
    const int64_t number = number_of(t, later->keys[k]);
    t->gave_up = number < 0;
    if (number >= 0) t->counts[number] += later->counts[k];
  }
}

static lt_status tally_rest(tally_job *job, int64_t count) {
  tally *tallies = job->tallies;
  const int64_t threads =
      lt_min(lt_min(lt_threads(), MOST_SHARES), lt_ceil_div(count, LEAST_SHARE));
  job->share = lt_ceil_div(count, threads);
  for (int64_t k = 1; k < threads; k++) LT_TRY(start_tally(&tallies[k], tallies[0].most));
  LT_TRY(lt_parallel_for(count, job->share, tally_share, job));
  for (int64_t k = 1; k < threads; k++) merge(&tallies[0], &tallies[k]);
  return LT_OK;
}

static lt_status tally_all(tally *tallies, lt_array *distinct, lt_array *counts,
                           const lt_array *x) {
  const int64_t count = lt_numel(x);
  tally_job job = {.with_counts = counts != NULL, .tallies = tallies};
  static const lt_dtype integers[] = {
      [1] = LT_UINT8, [2] = LT_UINT16, [4] = LT_INT32, [8] = LT_INT64}; // by size
  lt_array bits = *x;
  bits.dtype = integers[lt_dtype_size(x->dtype)];
  lt_walk_init(&job.walk, &bits);
  tally *all = &tallies[0];
  LT_TRY(start_tally(all, lt_min(MOST_DISTINCT, count / REPEATS_THAT_PAY)));
  add_range(all, &job, 0, lt_min(count, TRIAL));
  if (all->gave_up || looks_too_varied(all, TRIAL)) return LT_OK;
  if (count > TRIAL) LT_TRY(tally_rest(&job, count - TRIAL));
  if (all->gave_up) return LT_OK;
  const lt_array keys = lt_array_over(all->keys, LT_INT64, 1, &all->size);
  const lt_array totals = lt_array_over(all->counts, LT_INT64, 1, &all->size);
  if (counts) LT_TRY(lt_array_clone(counts, &totals, LT_INT64));
  LT_TRY(lt_array_clone(distinct, &keys, bits.dtype));
  distinct->dtype = x->dtype;
  return LT_OK;
}

lt_status lt_tally_few(lt_array *distinct, lt_array *counts, const lt_array *x) {
  if (lt_numel(x) < LEAST_TO_HASH) return LT_OK;
  tally tallies[MOST_SHARES] = {0};
  const lt_status status = tally_all(tallies, distinct, counts, x);
  for (int k = 0; k < MOST_SHARES; k++) lt_release(tallies[k].keys);
  return status;
}
