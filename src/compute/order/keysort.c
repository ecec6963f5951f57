// To find where keys were, each is packed into a word with its position, and the words are sorted.
// No two words are equal, so that is stable.
#include "compute/order/keysort.h"

#include <stdatomic.h>

#include "base/pool.h"
#include "compute/order/radix.h"

enum {
  WORTH_THREADS = 1 << 14, // keys to be put in their places
  WORTH_DEALING = 1 << 19, // keys, from which compute/order/radix.h may be quicker
  PARTS_PER_THREAD = 4,    // so that unequal parts even out
  MOST_PARTS = 256,        // into which a line is split for the threads
  LONGEST_PART = 1 << 20,  // keys, between which an interrupt is seen
  MOST_COUNTED = 1 << 16,  // keys, whose positions still fit the cache
  WORTH_LANES = 4,         // short lines, from which it pays to sort them side by side
};

lt_dtype lt_keyed_as(lt_dtype dtype) {
  if (lt_is_float(dtype)) return lt_computed_as(dtype);
  return lt_dtype_size(dtype) < 4 ? LT_INT32 : dtype;
}

static int64_t key_count(const lt_key_lines *keys) { return keys->count * keys->length; }
static char *key_at(const lt_key_lines *keys, int64_t i) {
  return (char *)keys->data + i * keys->size;
}

// Turns values into keys, or keys back into values.
typedef struct {
  const lt_key_lines *keys;
  const char *values;
  lt_kind kind;
  bool descending;
  atomic_bool *lost_bits; // set for a NaN or a -0
} coding_job;

static lt_status encode_part(const void *argument, int64_t begin, int64_t end) {
  const coding_job *job = argument;
  const int64_t size = job->keys->size;
  const lt_key_loops *loops = lt_key_loops_for(size);
  const char *values = job->values + begin * size;
  const bool lost_bits =
      loops->encode(key_at(job->keys, begin), values, end - begin, job->kind, job->descending);
  if (lost_bits) *job->lost_bits = true;
  return LT_OK;
}

bool lt_encode_keys(const lt_key_lines *keys, const void *values, lt_dtype dtype, bool descending) {
  atomic_bool lost_bits = false;
  const coding_job job = {.keys = keys,
                          .values = values,
                          .kind = lt_dtype_kind(dtype),
                          .descending = descending,
                          .lost_bits = &lost_bits};
  lt_parallel_run(key_count(keys), LT_CHUNK_WORK, encode_part, &job);
  return lost_bits;
}

static lt_status decode_part(const void *argument, int64_t begin, int64_t end) {
  const coding_job *job = argument;
  const lt_key_loops *loops = lt_key_loops_for(job->keys->size);
  loops->decode(key_at(job->keys, begin), end - begin, job->kind, job->descending);
  return LT_OK;
}

void lt_decode_keys(const lt_key_lines *keys, lt_dtype dtype, bool descending) {
  const coding_job job = {.keys = keys, .kind = lt_dtype_kind(dtype), .descending = descending};
  lt_parallel_run(key_count(keys), LT_CHUNK_WORK, decode_part, &job);
}

// The parts into which quicksort has split one line.
typedef struct {
  const lt_key_loops *loops;
  lt_unsorted *parts;
  int64_t count; // of parts
} parts_job;

// The second half of each part goes after all the parts.
static lt_status split_parts(const void *argument, int64_t begin, int64_t end) {
  const parts_job *job = argument;
  for (int64_t k = begin; k < end; k++) {
    lt_unsorted halves[2];
    job->loops->split(&job->parts[k], halves);
    job->parts[k] = halves[0];
    job->parts[job->count + k] = halves[1];
  }
  return LT_OK;
}

static lt_status sort_parts(const void *argument, int64_t begin, int64_t end) {
  const parts_job *job = argument;
  for (int64_t k = begin; k < end; k++) job->loops->sort(&job->parts[k]);
  return LT_OK;
}

// The first rounds of quicksort leave a few parts for each thread.
static lt_status sort_in_parts(const lt_key_loops *loops, const lt_unsorted *line) {
  const int64_t wanted = lt_max(PARTS_PER_THREAD * (int64_t)lt_threads(), line->n / LONGEST_PART);
  lt_unsorted parts[MOST_PARTS];
  parts[0] = *line;
  parts_job job = {.loops = loops, .parts = parts, .count = 1};
  for (; job.count < lt_min(wanted, MOST_PARTS); job.count *= 2)
    LT_TRY(lt_parallel_for(job.count, 1, split_parts, &job));
  return lt_parallel_for(job.count, 1, sort_parts, &job);
}

// Out of the cache, one round of dealing takes less time than the partitions that it saves.
static lt_status sort_long_line(const lt_key_loops *loops, const lt_unsorted *line, int64_t size) {
  if (line->n < WORTH_DEALING || !loops->is_scattered(line)) return sort_in_parts(loops, line);
  if (size == 4) return lt_radix_sort_narrow(line->keys, line->spare, line->n);
  return lt_radix_sort_wide(line->keys, line->spare, line->n);
}

lt_status lt_sort_keys(const lt_key_lines *keys, int64_t first, int64_t end) {
  const lt_key_loops *loops = lt_key_loops_for(keys->size);
  const int64_t n = keys->length;
  if (n <= LT_FEW_KEYS && keys->count >= WORTH_LANES) {
    loops->sort_lines(keys->data, keys->count, n);
    return LT_OK;
  }
  // For a few of the ranks, most parts would be dropped and leave the other threads idle.
  const bool uses_threads = end - first >= lt_max(WORTH_THREADS, n / 4);
  for (int64_t k = 0; k < keys->count; k++) {
    void *home = key_at(keys, k * n);
    const lt_unsorted line = {
        .keys = home, .spare = keys->spare, .home = home, .n = n, .first = first, .end = end};
    if (uses_threads)
      LT_TRY(sort_long_line(loops, &line, keys->size));
    else
      loops->sort(&line);
  }
  return LT_OK;
}

// Packs keys and their positions into words, and takes the positions out again.
typedef struct {
  const lt_key_lines *keys;
  lt_key_lines words;
  lt_packing packing;
  int64_t *positions;
} packing_job;

// Words are as narrow as can be. If even wide ones are too narrow, the keys lose their low bits.
static void choose_packing(packing_job *job, lt_key_range range) {
  const lt_key_lines *keys = job->keys;
  const int position_bits = lt_bit_length(keys->length - 1);
  const int bits = lt_bit_length(range.highest - range.lowest) + position_bits;
  job->words.size = bits < 32 ? 4 : 8;
  job->packing = (lt_packing){.lowest = range.lowest,
                              .dropped_bits = (int)lt_max(0, bits - 64),
                              .position_bits = position_bits};
}

// The same stretch of every line. There are several stretches only if there is one line.
static lt_status pack_part(const void *argument, int64_t begin, int64_t end) {
  const packing_job *job = argument;
  const lt_key_lines *keys = job->keys;
  const lt_key_loops *loops = lt_key_loops_for(keys->size);
  loops->pack(key_at(&job->words, begin), job->words.size, key_at(keys, begin), keys->count,
              end - begin, begin, job->packing);
  return LT_OK;
}

static lt_status unpack_part(const void *argument, int64_t begin, int64_t end) {
  const packing_job *job = argument;
  const lt_key_loops *loops = lt_key_loops_for(job->words.size);
  loops->unpack(job->positions + begin, key_at(&job->words, begin), end - begin,
                job->packing.position_bits);
  return LT_OK;
}

// Packs each word again from its key, in another way. Gives whether the words are then in order.
static bool repack(uint64_t *words, int64_t n, const uint64_t *keys, lt_packing packing) {
  const uint64_t position_mask = ((uint64_t)1 << packing.position_bits) - 1;
  bool is_in_order = true;
  for (int64_t i = 0; i < n; i++) {
    const uint64_t position = words[i] & position_mask;
    const uint64_t key = (keys[position] - packing.lowest) >> packing.dropped_bits;
    words[i] = key << packing.position_bits | position;
    is_in_order &= i == 0 || words[i] > words[i - 1];
  }
  return is_in_order;
}

// Sorts words that tie in all the bits that their keys kept, by the bits that were dropped.
// Only wide keys lose any. Ties after the `wanted` first words are left.
static lt_status break_ties(uint64_t *words, int64_t n, int64_t wanted, const uint64_t *keys,
                            void *spare, lt_packing packing) {
  const int shift = packing.position_bits;
  lt_packing finer = packing;
  const int kept_bits = 64 - shift;
  finer.dropped_bits = (int)lt_max(0, packing.dropped_bits - kept_bits);
  int64_t end = 0;
  for (int64_t first = 0; first < wanted; first = end) {
    end = first + 1;
    while (end < n && words[end] >> shift == words[first] >> shift) end++;
    if (end == first + 1) continue;
    const lt_key_lines tied = {
        .data = words + first, .spare = spare, .size = 8, .count = 1, .length = end - first};
    const bool is_in_order = repack(tied.data, tied.length, keys, finer);
    if (!is_in_order) LT_TRY(lt_sort_keys(&tied, 0, tied.length));
    if (finer.dropped_bits > 0)
      LT_TRY(break_ties(tied.data, tied.length, tied.length, keys, spare, finer));
  }
  return LT_OK;
}

static lt_status sort_words(const packing_job *job, int64_t wanted) {
  const lt_key_lines *words = &job->words;
  if (job->packing.dropped_bits == 0) return lt_sort_keys(words, 0, wanted);
  LT_TRY(lt_sort_keys(words, 0, words->length));
  for (int64_t at = 0; at < key_count(words); at += words->length)
    LT_TRY(break_ties((uint64_t *)words->data + at, words->length, wanted,
                      (const uint64_t *)job->keys->data + at, words->spare, job->packing));
  return LT_OK;
}

static lt_status order_by_words(int64_t *positions, int64_t wanted, const lt_key_lines *keys,
                                void *words, lt_key_range range) {
  const int64_t n = keys->length;
  packing_job job = {.keys = keys, .words = *keys, .positions = positions};
  job.words.data = words;
  choose_packing(&job, range);
  LT_TRY(lt_parallel_for(n, keys->count == 1 ? LT_CHUNK_WORK : n, pack_part, &job));
  LT_TRY(sort_words(&job, wanted));
  if (wanted == n) return lt_parallel_for(key_count(keys), LT_CHUNK_WORK, unpack_part, &job);
  const lt_key_loops *loops = lt_key_loops_for(job.words.size);
  for (int64_t k = 0; k < keys->count; k++)
    loops->unpack(positions + k * wanted, key_at(&job.words, k * n), wanted,
                  job.packing.position_bits);
  return LT_OK;
}

// The job is the address of a pointer to the positions, since the pool passes it as const.
static lt_status count_from_one(const void *job, int64_t begin, int64_t end) {
  int64_t *positions = *(int64_t *const *)job;
  for (int64_t i = begin; i < end; i++) positions[i] = i + 1;
  return LT_OK;
}

lt_status lt_order_keys(int64_t *positions, int64_t wanted, const lt_key_lines *keys, void *words) {
  const lt_key_loops *loops = lt_key_loops_for(keys->size);
  const int64_t n = keys->length;
  if (keys->count == 1 && loops->trend(keys->data, n) == LT_NEVER_FALLING)
    return lt_parallel_for(wanted, LT_CHUNK_WORK, count_from_one, &positions);
  const lt_key_range range = loops->range(keys->data, key_count(keys));
  const bool has_few_values = range.highest - range.lowest < (uint64_t)lt_min(n, LT_COUNTED_RANGE);
  const bool suits_counting = has_few_values && wanted >= n && n > LT_FEW_KEYS && n <= MOST_COUNTED;
  if (!suits_counting) return order_by_words(positions, wanted, keys, words, range);
  for (int64_t at = 0; at < key_count(keys); at += n)
    loops->order_by_counting(positions + at, key_at(keys, at), n, range);
  return LT_OK;
}
