// All the threads fill one table, in which each slot ends with the first row that has its key. That
// does not depend on the order of their work. Those rows are then numbered in order.
#include "frame/keys/table.h"

#include <stdatomic.h>

#include "base/hash.h"
#include "base/pool.h"
#include "compute/map.h"
#include "compute/pick/mask.h"
#include "frame/keys/words.h"

enum {
  ROWS_AT_ONCE = 16 * LT_BLOCK, // that are worth handing to another thread
  AHEAD = 16,                   // rows whose slots are prefetched
  FITS_CACHE = 1 << 16,         // slots
};

typedef _Atomic uint32_t slot; // a row from 1, and later the number of its key; or 0 if it is free

// Words that are close are their own slots. Others are hashed, with open addressing.
typedef struct {
  lt_wording wording;
  lt_walk values;
  lt_array slots;
  int shift;             // turns a hash into a slot's position
  lt_array words;        // if they are hashed: for each row, and later for each key
  _Atomic int64_t *room; // for new keys, if the slots may turn out to be too few
  uint32_t *ids;         // for each row: its slot's position, and later the number of its key
  int64_t *firsts;       // for each key
} table;

static void release_table(table *t) {
  lt_array_release(&t->slots);
  lt_array_release(&t->words);
}

void lt_numbering_release(lt_numbering *numbering) {
  lt_array_release(&numbering->ids);
  lt_array_release(&numbering->firsts);
}

static inline uint32_t peek(const slot *s) { return atomic_load_explicit(s, memory_order_relaxed); }

static inline uint64_t home_of(uint64_t word, int shift) { return lt_hash_word(word) >> shift; }
static inline uint64_t after(uint64_t position, int shift) {
  return (position + 1) & ~0ULL >> shift;
}

// Leaves the earlier row in a slot that is free, or has the same key.
static inline void offer_row(slot *s, uint32_t row) {
  uint32_t held = peek(s);
  while ((held == 0 || row < held) && !atomic_compare_exchange_weak(s, &held, row)) continue;
}

static lt_status insert_close(const void *argument, int64_t begin, int64_t end) {
  const table *t = argument;
  slot *slots = (slot *)t->slots.data;
  const bool prefetches = t->slots.shape[0] > FITS_CACHE;
  uint64_t words[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    uint32_t *ids = t->ids + at;
    lt_read_words(words, &t->wording, &t->values, at, n);
    for (int64_t i = 0; i < n; i++) {
      if (prefetches) __builtin_prefetch(&slots[words[lt_min(i + AHEAD, n - 1)]], 1);
      offer_row(&slots[words[i]], (uint32_t)(at + i + 1));
      ids[i] = (uint32_t)words[i];
    }
  }
  return LT_OK;
}

static lt_status store_words(const void *argument, int64_t begin, int64_t end) {
  const table *t = argument;
  for (int64_t at = begin; at < end; at += LT_BLOCK)
    lt_read_words((uint64_t *)t->words.data + at, &t->wording, &t->values, at,
                  lt_min(LT_BLOCK, end - at));
  return LT_OK;
}

// A slot lies far from the last one, and so does the word that it leads to.
static inline void prefetch_for(const slot *slots, int shift, const uint64_t *known,
                                const uint64_t *words, int64_t left) {
  if (left <= 2 * AHEAD) return;
  __builtin_prefetch(&slots[home_of(words[2 * AHEAD], shift)]);
  __builtin_prefetch(known + peek(&slots[home_of(words[AHEAD], shift)]));
}

static inline bool is_full(const table *t) { return t->room && *t->room < 0; }

static lt_status insert_hashed(const void *argument, int64_t begin, int64_t end) {
  const table *t = argument;
  slot *slots = (slot *)t->slots.data;
  const uint64_t *words = (const uint64_t *)t->words.data;
  uint32_t *ids = t->ids;
  const bool prefetches = t->slots.shape[0] > FITS_CACHE;
  const int shift = t->shift;
  if (is_full(t)) return LT_OK;
  for (int64_t i = begin; i < end; i++) {
    if (prefetches) prefetch_for(slots, shift, words, words + i, end - i);
    const uint32_t row = (uint32_t)(i + 1);
    uint64_t position = home_of(words[i], shift);
    for (;; position = after(position, shift)) {
      uint32_t held = peek(&slots[position]);
      if (held == 0 && t->room && --*t->room < 0) return LT_OK;
      if (held == 0 && atomic_compare_exchange_strong(&slots[position], &held, row)) break;
      if (words[held - 1] != words[i]) continue;
      offer_row(&slots[position], row);
      break;
    }
    ids[i] = (uint32_t)position;
  }
  return LT_OK;
}

static lt_status make_slots(table *t, int64_t count) {
  LT_TRY(lt_vector_new(&t->slots, LT_UINT32, count));
  lt_zero_new(&t->slots);
  return LT_OK;
}

static lt_status hash_rows(table *t, int64_t rows, int64_t least_slots) {
  const int bits = lt_bit_length(least_slots - 1);
  t->shift = 64 - bits;
  lt_array_release(&t->slots);
  LT_TRY(make_slots(t, (int64_t)1 << bits));
  return lt_parallel_for(rows, ROWS_AT_ONCE, insert_hashed, t);
}

static lt_status insert_rows(table *t, const lt_array *values) {
  enum { SPARSENESS = 8 }; // of a small table, in which each collision is a missed branch
  const int64_t rows = values->shape[0];
  if (t->wording.are_close) {
    LT_TRY(make_slots(t, (int64_t)t->wording.span + 1));
    return lt_parallel_for(rows, ROWS_AT_ONCE, insert_close, t);
  }
  if (t->wording.wide == LT_FLOAT64) {
    LT_TRY(lt_vector_new(&t->words, LT_UINT64, rows));
    LT_TRY(lt_parallel_for(rows, ROWS_AT_ONCE, store_words, t));
  } else {
    LT_TRY(lt_array_packed(&t->words, values, t->wording.wide));
  }
  if (2 * rows <= FITS_CACHE) return hash_rows(t, rows, lt_min(SPARSENESS * rows + 2, FITS_CACHE));
  // Many rows often have few keys, so a small table is tried before one that has room for all.
  _Atomic int64_t room = FITS_CACHE / SPARSENESS;
  t->room = &room;
  const lt_status status = hash_rows(t, rows, FITS_CACHE);
  t->room = NULL;
  return status != LT_OK || room >= 0 ? status : hash_rows(t, rows, 2 * rows);
}

typedef struct {
  const table *table;
  bool *is_first; // for each row
} marking;

static lt_status mark_firsts(const void *argument, int64_t begin, int64_t end) {
  enum { AT_ONCE = 256 };
  const marking *job = argument;
  const uint32_t *slots = (const uint32_t *)job->table->slots.data;
  uint32_t rows[AT_ONCE] = {0};
  for (int64_t at = begin; at < end; at += AT_ONCE) {
    int64_t count = 0; // free slots come at no pattern, so they are dropped without a branch
    for (int64_t k = at; k < lt_min(at + AT_ONCE, end); k++) {
      rows[count] = slots[k];
      count += slots[k] != 0;
    }
    for (int64_t k = 0; k < count; k++) job->is_first[rows[k] - 1] = true;
  }
  return LT_OK;
}

static lt_status list_firsts(lt_array *firsts, const table *t, int64_t rows) {
  LT_SCOPED_ARRAY lt_array flags = {0};
  LT_TRY(lt_vector_new(&flags, LT_BOOL, rows));
  lt_zero_new(&flags);
  const marking job = {.table = t, .is_first = (bool *)flags.data};
  LT_TRY(lt_parallel_for(t->slots.shape[0], LT_CHUNK_WORK, mark_firsts, &job));
  LT_SCOPED_MASK lt_mask mask = {0};
  LT_TRY(lt_mask_of(&mask, &flags));
  LT_TRY(lt_vector_new(firsts, LT_INT64, mask.count));
  lt_mask_list(&mask, 1, (int64_t *)firsts->data);
  return LT_OK;
}

static lt_status number_slots(const void *argument, int64_t begin, int64_t end) {
  const table *t = argument;
  uint32_t *slots = (uint32_t *)t->slots.data;
  for (int64_t key = begin; key < end; key++) {
    __builtin_prefetch(&slots[t->ids[t->firsts[lt_min(key + AHEAD, end - 1)] - 1]], 1);
    slots[t->ids[t->firsts[key] - 1]] = (uint32_t)(key + 1);
  }
  return LT_OK;
}

static lt_status number_rows(const void *argument, int64_t begin, int64_t end) {
  const table *t = argument;
  const uint32_t *slots = (const uint32_t *)t->slots.data;
  uint32_t *ids = t->ids;
  for (int64_t i = begin; i < end; i++) ids[i] = slots[ids[i]];
  return LT_OK;
}

// Finding other values, once the slots have the numbers of their keys.

static lt_status keep_words_of_keys(table *t, int64_t count) {
  lt_array of_keys = {0};
  LT_TRY(lt_vector_new(&of_keys, LT_UINT64, count));
  const uint64_t *of_rows = (const uint64_t *)t->words.data;
  for (int64_t key = 0; key < count; key++)
    ((uint64_t *)of_keys.data)[key] = of_rows[t->firsts[key] - 1];
  lt_array_release(&t->words);
  t->words = of_keys;
  return LT_OK;
}

static void find_hashed(uint32_t *found, const table *t, const uint64_t *words, int64_t n) {
  const slot *slots = (const slot *)t->slots.data;
  const uint64_t *known = (const uint64_t *)t->words.data;
  const bool prefetches = t->slots.shape[0] > FITS_CACHE;
  const int shift = t->shift;
  for (int64_t i = 0; i < n; i++) {
    if (prefetches) prefetch_for(slots, shift, known, words + i, n - i);
    uint64_t position = home_of(words[i], shift);
    uint32_t key = peek(&slots[position]);
    while (key != 0 && known[key - 1] != words[i]) {
      position = after(position, shift);
      key = peek(&slots[position]);
    }
    found[i] = key;
  }
}

typedef struct {
  const table *table;
  lt_walk sought;
  uint32_t *found;
} finding;

static lt_status find_rows(const void *argument, int64_t begin, int64_t end) {
  const finding *job = argument;
  const table *t = job->table;
  const uint32_t *slots = (const uint32_t *)t->slots.data;
  uint64_t words[LT_BLOCK];
  bool is_possible[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    uint32_t *found = job->found + at;
    lt_read_sought_words(words, is_possible, &t->wording, &job->sought, at, n);
    if (t->wording.are_close)
      for (int64_t i = 0; i < n; i++) found[i] = slots[words[i]];
    else
      find_hashed(found, t, words, n);
    for (int64_t i = 0; i < n; i++) found[i] &= -(uint32_t)is_possible[i];
  }
  return LT_OK;
}

static lt_status find_sought(lt_array *found, table *t, int64_t keys, const lt_array *sought) {
  if (!t->wording.are_close) LT_TRY(keep_words_of_keys(t, keys));
  LT_TRY(lt_vector_new(found, LT_INT32, sought->shape[0]));
  finding job = {.table = t, .found = (uint32_t *)found->data};
  lt_walk_init(&job.sought, sought);
  return lt_parallel_for(sought->shape[0], ROWS_AT_ONCE, find_rows, &job);
}

lt_status lt_number_values(lt_numbering *numbering, const lt_array *values, lt_array *found,
                           const lt_array *sought) {
  enum { SPAN_PER_ROW = 2, LEAST_SPAN = 256 }; // which take no more slots than hashing would
  const int64_t rows = values->shape[0];
  const int64_t sought_rows = sought ? sought->shape[0] : 0;
  if (lt_max(rows, sought_rows) > LT_MOST_KEYED_ROWS)
    return lt_fail("keys may have at most %" PRId64 " rows", LT_MOST_KEYED_ROWS);
  __attribute__((cleanup(release_table))) table t = {0};
  const int64_t most_span = LEAST_SPAN + SPAN_PER_ROW * lt_max(rows, sought_rows);
  LT_TRY(lt_choose_wording(&t.wording, values, most_span));
  lt_walk_init(&t.values, values);
  LT_TRY(lt_vector_new(&numbering->ids, LT_INT32, rows));
  t.ids = (uint32_t *)numbering->ids.data;
  LT_TRY(insert_rows(&t, values));
  LT_TRY(list_firsts(&numbering->firsts, &t, rows));
  t.firsts = (int64_t *)numbering->firsts.data;
  const int64_t keys = numbering->firsts.shape[0];
  LT_TRY(lt_parallel_for(keys, ROWS_AT_ONCE, number_slots, &t));
  LT_TRY(lt_parallel_for(rows, ROWS_AT_ONCE, number_rows, &t));
  return sought ? find_sought(found, &t, keys, sought) : LT_OK;
}
