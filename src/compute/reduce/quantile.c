// Quantiles, by sorting only the ranks from the lowest that is needed to the highest.
#include <math.h>

#include "compute/order/keysort.h"
#include "compute/order/sort.h"
#include "compute/series/lines.h"

enum { QUANTILE_COST = 4 }; // simple operations for each element

// What is wanted of each line.
typedef struct {
  const double *q;            // the quantiles that are wanted, each in 0..1
  double lowest_q, highest_q; // among those
  lt_dtype dtype;             // in which the values are read
  bool skipnan;
  double when_empty; // the result for a line with no numbers
} quantile_args;

// From the nearer end, so that it is exact at both.
static double interpolate(double low, double high, double t) {
  if (t == 0 || low == high) return low;
  if (!isfinite(high - low)) return low * (1 - t) + high * t;
  return t < 0.5 ? low + (high - low) * t : high - (high - low) * (1 - t);
}

// The quantile lies between this rank, counted from 0, and the next.
static int64_t rank_of(double q, int64_t n) { return (int64_t)(q * (double)(n - 1)); }

static double value_at(const void *values, lt_dtype dtype, int64_t i) {
  switch (dtype) {
  case LT_FLOAT32: return ((const float *)values)[i];
  case LT_FLOAT64: return ((const double *)values)[i];
  case LT_INT32: return ((const int32_t *)values)[i];
  case LT_UINT32: return ((const uint32_t *)values)[i];
  case LT_INT64: return (double)((const int64_t *)values)[i];
  default: return (double)((const uint64_t *)values)[i];
  }
}

static int64_t count_nans(const void *values, lt_dtype dtype, int64_t n) {
  int64_t count = 0;
  if (dtype == LT_FLOAT32)
    for (int64_t i = 0; i < n; i++) count += isnan(((const float *)values)[i]) != 0;
  else
    for (int64_t i = 0; i < n; i++) count += isnan(((const double *)values)[i]) != 0;
  return count;
}

// `sorted` has `n` numbers, of which those that are needed are in their places.
static double quantile_of(const void *sorted, lt_dtype dtype, int64_t n, double q) {
  const int64_t rank = rank_of(q, n);
  const double beyond = q * (double)(n - 1) - (double)rank;
  const double low = value_at(sorted, dtype, rank);
  return beyond == 0 ? low : interpolate(low, value_at(sorted, dtype, rank + 1), beyond);
}

// Puts the values that the quantiles of `n` numbers need in their places, in one line of keys.
static lt_status select_values(const quantile_args *args, lt_key_lines line, int64_t n) {
  const int64_t first = rank_of(args->lowest_q, n);
  const int64_t last = rank_of(args->highest_q, n) + 1; // the highest is interpolated towards it
  const int64_t end = lt_min(n, last + 1);
  LT_TRY(lt_sort_keys(&line, first, end));
  line.data = (char *)line.data + first * line.size;
  line.length = end - first;
  lt_decode_keys(&line, args->dtype, false);
  return LT_OK;
}

// The scratch holds the keys, and as many spare ones.
static lt_status quantile_lines(const void *argument, const lt_lines *lines) {
  const quantile_args *args = argument;
  const int64_t size = lt_dtype_size(args->dtype);
  const int64_t length = lines->length;
  const lt_key_lines keys = {.data = lines->scratch,
                             .spare = (char *)lines->scratch + lines->count * length * size,
                             .size = size,
                             .count = lines->count,
                             .length = length};
  const bool may_have_nan = lt_encode_keys(&keys, lines->in, args->dtype, false);
  const bool sorts_all = length <= LT_FEW_KEYS;
  if (sorts_all) {
    LT_TRY(lt_sort_keys(&keys, 0, length));
    lt_decode_keys(&keys, args->dtype, false);
  }
  lt_key_lines line = keys;
  line.count = 1;
  for (int64_t k = 0; k < lines->count; k++) {
    const int64_t offset = k * length * size;
    double *out = (double *)lines->out + k * lines->out_length;
    line.data = (char *)keys.data + offset;
    int64_t n = length; // of numbers
    if (may_have_nan) n -= count_nans((const char *)lines->in + offset, args->dtype, length);
    const bool gives_nan = n < length && !args->skipnan;
    if (gives_nan || n == 0) {
      for (int64_t i = 0; i < lines->out_length; i++) out[i] = gives_nan ? NAN : args->when_empty;
      continue;
    }
    if (!sorts_all) LT_TRY(select_values(args, line, n));
    for (int64_t i = 0; i < lines->out_length; i++)
      out[i] = quantile_of(line.data, args->dtype, n, args->q[i]);
  }
  return LT_OK;
}

lt_status lt_quantiles(const lt_array *out, int level_dim, const lt_array *x, lt_dim_set dims,
                       const double *q, int64_t count, bool skipnan, double when_empty) {
  quantile_args args = {.q = q,
                        .lowest_q = 1,
                        .highest_q = 0,
                        .dtype = lt_keyed_as(x->dtype),
                        .skipnan = skipnan,
                        .when_empty = when_empty};
  for (int64_t k = 0; k < count; k++) {
    args.lowest_q = fmin(args.lowest_q, q[k]);
    args.highest_q = fmax(args.highest_q, q[k]);
  }
  const lt_line_function function = {
      .apply = quantile_lines,
      .args = &args,
      .read_as = args.dtype,
      .write_as = LT_FLOAT64,
      .scratch_bytes = 2 * lt_dtype_size(args.dtype),
      .cost = QUANTILE_COST,
  };
  return lt_for_each_line(&function, out, count > 1 ? lt_dim_bit(level_dim) : 0, x, dims);
}
