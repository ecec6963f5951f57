// Orders each line, and then goes through its runs of equal values.
#include "compute/order/ranks.h"

#include <math.h>

#include "compute/order/keysort.h"
#include "compute/series/lines.h"

enum { RANK_COST = 12 }; // simple operations for each element

typedef struct {
  lt_dtype dtype; // in which the values are read
  lt_ties ties;
} rank_args;

// One line. Equal values have equal keys.
typedef struct {
  const void *keys;
  int64_t key_size;
  const int64_t *order; // positions from 1, with any NaN last
  double *ranks;
} ordered_line;

static inline uint64_t key_in_place(ordered_line line, int64_t place) {
  const int64_t i = line.order[place] - 1;
  return line.key_size == 4 ? ((const uint32_t *)line.keys)[i] : ((const uint64_t *)line.keys)[i];
}

// For the run of equal values from place `first` up to `end`, which is the `distinct`th.
static double rank_of_run(lt_ties ties, int64_t first, int64_t end, int64_t distinct) {
  switch (ties) {
  case LT_TIES_AVERAGE: return (double)(first + 1 + end) / 2;
  case LT_TIES_MAX: return (double)end;
  case LT_TIES_DENSE: return (double)distinct;
  default: return (double)(first + 1);
  }
}

static void rank_numbers(ordered_line line, int64_t count, lt_ties ties) {
  int64_t distinct = 0;
  for (int64_t first = 0, end; first < count; first = end) {
    const uint64_t key = key_in_place(line, first);
    end = first + 1;
    while (ties != LT_TIES_FIRST && end < count && key_in_place(line, end) == key) end++;
    const double rank = rank_of_run(ties, first, end, ++distinct);
    for (int64_t place = first; place < end; place++) line.ranks[line.order[place] - 1] = rank;
  }
}

static bool is_nan_at(const void *values, lt_dtype dtype, int64_t i) {
  if (dtype == LT_FLOAT32) return isnan(((const float *)values)[i]);
  return dtype == LT_FLOAT64 && isnan(((const double *)values)[i]);
}

// The scratch has the keys and then the order. The output is room for the sort until it is written.
static lt_status rank_lines(const void *argument, const lt_lines *lines) {
  const rank_args *args = argument;
  const int64_t n = lines->length;
  const int64_t size = lt_dtype_size(args->dtype);
  int64_t *order = (int64_t *)lines->scratch + lines->count * n;
  const lt_key_lines keys = {
      .data = lines->scratch, .spare = order, .size = size, .count = lines->count, .length = n};
  lt_encode_keys(&keys, lines->in, args->dtype, false);
  LT_TRY(lt_order_keys(order, n, &keys, lines->out));
  lt_encode_keys(&keys, lines->in, args->dtype, false); // the sort may have spoilt them
  for (int64_t at = 0; at < lines->count * n; at += n) {
    const ordered_line line = {(char *)keys.data + at * size, size, order + at,
                               (double *)lines->out + at};
    int64_t count = n; // of numbers
    while (count > 0) {
      const int64_t last = line.order[count - 1] - 1;
      if (!is_nan_at(lines->in, args->dtype, at + last)) break;
      line.ranks[last] = NAN;
      count--;
    }
    rank_numbers(line, count, args->ties);
  }
  return LT_OK;
}

lt_status lt_ranks(const lt_array *out, const lt_array *x, int dim, lt_ties ties) {
  const rank_args args = {.dtype = lt_keyed_as(x->dtype), .ties = ties};
  const lt_line_function function = {.apply = rank_lines,
                                     .args = &args,
                                     .read_as = args.dtype,
                                     .write_as = LT_FLOAT64,
                                     .scratch_bytes = 2 * sizeof(int64_t),
                                     .cost = RANK_COST};
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}
