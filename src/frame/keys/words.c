// A first pass finds the range of the values. Words are then made a block at a time.
#include "frame/keys/words.h"

#include <math.h>
#include <string.h>

#include "base/half.h"
#include "base/pool.h"
#include "compute/reduce/reduce.h"

#define EXACT_LIMIT 0x1p53 // up to here, a double holds every whole number

static lt_dtype wide_dtype(lt_dtype dtype) {
  if (lt_is_float(dtype)) return LT_FLOAT64;
  return dtype == LT_UINT64 ? LT_UINT64 : LT_INT64;
}

// Of the values that are not NaN. With none, it is 0.
static lt_status find_extreme(lt_cell *extreme, lt_reduction which, const lt_array *values) {
  const lt_scalar zero = lt_integer(0);
  const lt_reduce_options options = {.skipnan = true, .empty = &zero};
  lt_cell own = {0};
  const lt_array out = lt_array_over(&own, values->dtype, 0, NULL);
  LT_TRY(lt_reduce(which, &out, values, lt_all_dims(1), &options));
  lt_kernels.cast[values->dtype][wide_dtype(values->dtype)](extreme, &own, 1);
  return LT_OK;
}

// The values are within EXACT_LIMIT of zero. A fraction ends the search with LT_PER_EXAMPLE.
static lt_status check_whole(const void *values, int64_t begin, int64_t end) {
  lt_block block;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    const double *x = lt_walk_read(values, at, n, LT_FLOAT64, &block);
    bool has_fraction = false;
    for (int64_t i = 0; i < n; i++) has_fraction |= !isnan(x[i]) && (double)(int64_t)x[i] != x[i];
    if (has_fraction) return LT_PER_EXAMPLE;
  }
  return LT_OK;
}

lt_status lt_choose_wording(lt_wording *wording, const lt_array *values, uint64_t most_span) {
  *wording = (lt_wording){.wide = wide_dtype(values->dtype)};
  lt_cell lowest, highest;
  LT_TRY(find_extreme(&lowest, LT_REDUCE_min, values));
  LT_TRY(find_extreme(&highest, LT_REDUCE_max, values));
  if (wording->wide == LT_FLOAT64) {
    if (lowest.f < -EXACT_LIMIT || highest.f > EXACT_LIMIT) return LT_OK;
    lowest.i = (int64_t)lowest.f;
    highest.i = (int64_t)highest.f;
  }
  if (highest.u - lowest.u >= most_span) return LT_OK;
  wording->lowest = lowest.i;
  wording->span = highest.u - lowest.u + 1;
  wording->are_close = true;
  if (wording->wide != LT_FLOAT64) return LT_OK;
  lt_walk walk;
  lt_walk_init(&walk, values);
  const lt_status status = lt_parallel_for(values->shape[0], LT_CHUNK_WORK, check_whole, &walk);
  wording->are_close = status == LT_OK;
  return status == LT_PER_EXAMPLE ? LT_OK : status;
}

// The two zeros are one key, and so are all NaNs.
static inline uint64_t bits_of(double x) { return isnan(x) ? UINT64_MAX : lt_double_bits(x + 0.0); }

static void make_words(uint64_t *restrict words, const lt_wording *wording, const lt_cell *cells,
                       int64_t n) {
  const uint64_t below_lowest = wording->are_close ? (uint64_t)wording->lowest - 1 : 0;
  if (wording->wide != LT_FLOAT64)
    for (int64_t i = 0; i < n; i++) words[i] = cells[i].u - below_lowest;
  else if (wording->are_close)
    for (int64_t i = 0; i < n; i++)
      words[i] = isnan(cells[i].f) ? 0 : (uint64_t)(int64_t)cells[i].f - below_lowest;
  else
    for (int64_t i = 0; i < n; i++) words[i] = bits_of(cells[i].f);
}

void lt_read_words(uint64_t *words, const lt_wording *wording, const lt_walk *values, int64_t at,
                   int64_t n) {
  lt_block block;
  make_words(words, wording, lt_walk_read(values, at, n, wording->wide, &block), n);
}

// Each of these gives whether the new dtype holds the value exactly.
static inline bool real_to_integer(lt_cell *cell, lt_dtype to) {
  const double x = cell->f;
  if (to == LT_INT64) {
    cell->i = x >= -0x1p63 && x < 0x1p63 ? (int64_t)x : 0;
    return (double)cell->i == x;
  }
  cell->u = x >= 0 && x < 0x1p64 ? (uint64_t)x : 0;
  return (double)cell->u == x;
}

static inline bool integer_to_real(lt_cell *cell, lt_dtype from) {
  const lt_cell integer = *cell;
  cell->f = from == LT_INT64 ? (double)integer.i : (double)integer.u;
  lt_cell back = *cell;
  return real_to_integer(&back, from) && back.u == integer.u;
}

static void convert(lt_cell *cells, bool *is_exact, lt_dtype from, lt_dtype to, int64_t n) {
  if (from == to)
    for (int64_t i = 0; i < n; i++) is_exact[i] = to != LT_FLOAT64 || !isnan(cells[i].f);
  else if (from == LT_FLOAT64)
    for (int64_t i = 0; i < n; i++) is_exact[i] = real_to_integer(&cells[i], to);
  else if (to == LT_FLOAT64)
    for (int64_t i = 0; i < n; i++) is_exact[i] = integer_to_real(&cells[i], from);
  else
    for (int64_t i = 0; i < n; i++) is_exact[i] = cells[i].i >= 0; // so both integers hold it
}

void lt_read_sought_words(uint64_t *words, bool *is_possible, const lt_wording *wording,
                          const lt_walk *values, int64_t at, int64_t n) {
  // Floats that are close are whole, and so are sought as integers.
  lt_wording own = *wording;
  if (own.are_close && own.wide == LT_FLOAT64) own.wide = LT_INT64;
  const lt_dtype wide = wide_dtype(values->merged.dtype);
  lt_block block;
  lt_walk_get(values, at, n, wide, &block);
  convert(block.cells, is_possible, wide, own.wide, n);
  make_words(words, &own, block.cells, n);
  for (int64_t i = 0; i < n; i++) {
    if (own.are_close) is_possible[i] &= words[i] - 1 < own.span;
    words[i] &= -(uint64_t)is_possible[i];
  }
}
