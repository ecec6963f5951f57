// Quantiles, by selection or, if there are several, by a sort.
#include <math.h>

#include "compute/keys.h"
#include "compute/lines.h"
#include "compute/radix.h"
#include "compute/sort.h"

// The scratch of a line is its keys, and as many spare ones.
#define SCRATCH_BYTES ((int64_t)(2 * sizeof(uint64_t)))

typedef struct {
  const double *q; // the quantiles that are wanted, each in 0..1
  bool skipnan;
  double when_empty;
} quantile_args;

// From the nearer end, so that it is exact at both.
static double interpolate(double low, double high, double t) {
  if (t == 0 || low == high) return low;
  if (!isfinite(high - low)) return low * (1 - t) + high * t;
  return t < 0.5 ? low + (high - low) * t : high - (high - low) * (1 - t);
}

// The key at the rank after that of `key`.
static uint64_t next_key(const uint64_t *keys, int64_t n, uint64_t key, int64_t rank) {
  uint64_t next = UINT64_MAX;
  int64_t reached = 0; // keys up to and including `key`, counted without a branch
  for (int64_t i = 0; i < n; i++) {
    reached += keys[i] <= key;
    next = keys[i] > key && keys[i] < next ? keys[i] : next;
  }
  return reached > rank + 1 ? key : next;
}

// Unless the keys are sorted, the two neighbours are selected.
static double quantile_of(uint64_t *keys, int64_t n, bool is_sorted, double q) {
  double place = q * (double)(n - 1);
  int64_t rank = (int64_t)place;
  uint64_t low = is_sorted ? keys[rank] : lt_select_key(keys, n, rank, keys + n);
  if (place == (double)rank) return lt_double_of_key(low);
  uint64_t high = is_sorted ? keys[rank + 1] : next_key(keys, n, low, rank);
  return interpolate(lt_double_of_key(low), lt_double_of_key(high), place - (double)rank);
}

static lt_status quantile_line(const void *argument, const lt_line *line) {
  enum { WORTH_A_SORT = 3 };
  const quantile_args *args = argument;
  const double *x = line->in;
  double *out = line->out;
  uint64_t *keys = line->scratch;
  // Every key is stored, and stays unless it is NaN's. So there is no branch to mispredict.
  int64_t n = 0;
  for (int64_t i = 0; i < line->length; i++) {
    keys[n] = lt_key_of_double(x[i]);
    n += !isnan(x[i]);
  }
  const bool gives_nan = n < line->length && !args->skipnan;
  const bool sorts = line->out_length >= WORTH_A_SORT;
  if (sorts) LT_TRY(lt_radix_sort_wide(keys, keys + n, n));
  for (int64_t k = 0; k < line->out_length; k++) {
    if (gives_nan)
      out[k] = NAN;
    else if (n == 0)
      out[k] = args->when_empty;
    else
      out[k] = quantile_of(keys, n, sorts, args->q[k]);
  }
  return LT_OK;
}

lt_status lt_quantiles(const lt_array *out, const lt_array *x, lt_dim_set dims, const double *q,
                       int64_t count, bool skipnan, double when_empty) {
  quantile_args args = {.q = q, .skipnan = skipnan, .when_empty = when_empty};
  lt_line_function function = {
      .apply = quantile_line,
      .args = &args,
      .read_as = LT_FLOAT64,
      .write_as = LT_FLOAT64,
      .scratch_bytes = SCRATCH_BYTES,
      .cost = 16,
  };
  return lt_for_each_line(&function, out, count > 1 ? lt_dim_bit(0) : 0, x, dims);
}
