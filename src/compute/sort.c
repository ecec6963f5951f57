// Sorting, and the selections that need only part of a sort.
#include "compute/sort.h"

#include <math.h>

#include "compute/keys.h"
#include "compute/lines.h"
#include "kernel/kernel.h"

// The scratch of a line is two arrays of items. Keys borrow the second until the sort needs it.
#define SCRATCH_BYTES ((int64_t)(2 * sizeof(lt_keyed)))

static uint64_t *keys_in(const lt_line *line) {
  return (uint64_t *)((lt_keyed *)line->scratch + line->length);
}

// Sorts the `wanted` lowest of the first `n` keys.
static const lt_keyed *lowest_in_order(const lt_line *line, int64_t n, int64_t wanted) {
  lt_keyed *items = line->scratch;
  const uint64_t *keys = keys_in(line);
  uint64_t limit = wanted < n ? lt_select_key(keys, n, wanted - 1, line->scratch) : UINT64_MAX;
  int64_t ties = wanted, count = 0;
  for (int64_t i = 0; i < n; i++) ties -= keys[i] < limit;
  for (int64_t i = 0; i < n; i++)
    if (keys[i] < limit || (keys[i] == limit && ties-- > 0))
      items[count++] = (lt_keyed){keys[i], i};
  return lt_sort_keyed(items, items + line->length, count);
}

typedef struct {
  lt_dtype dtype;
  bool descending, positions;
} sort_args;

static void sort_line(const void *argument, const lt_line *line) {
  const sort_args *args = argument;
  const int64_t count = line->out_length;
  lt_make_keys(keys_in(line), line->in, args->dtype, line->length, args->descending);
  const lt_keyed *order = lowest_in_order(line, line->length, count);
  if (args->positions)
    for (int64_t i = 0; i < count; i++) ((int64_t *)line->out)[i] = order[i].position + 1;
  else if (args->dtype == LT_FLOAT32)
    for (int64_t i = 0; i < count; i++)
      ((float *)line->out)[i] = ((const float *)line->in)[order[i].position];
  else
    for (int64_t i = 0; i < count; i++)
      ((lt_cell *)line->out)[i] = ((const lt_cell *)line->in)[order[i].position];
}

lt_status lt_sort(const lt_array *out, const lt_array *x, int dim, bool descending,
                  bool positions) {
  sort_args args = {lt_scanned_as(x->dtype), descending, positions};
  lt_line_function function = {
      sort_line, &args, args.dtype, positions ? LT_INT64 : args.dtype, SCRATCH_BYTES, .cost = 32};
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}

typedef struct {
  const double *q;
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
  int64_t reached = 0;
  for (int64_t i = 0; i < n; i++) {
    reached += keys[i] <= key;
    next = keys[i] > key && keys[i] < next ? keys[i] : next;
  }
  return reached > rank + 1 ? key : next;
}

// `sorted` may be NULL, and then the two neighbours are selected.
static double quantile_of(const lt_line *line, int64_t n, const lt_keyed *sorted, double q) {
  double place = q * (double)(n - 1);
  int64_t rank = (int64_t)place;
  uint64_t low = sorted ? sorted[rank].key : lt_select_key(keys_in(line), n, rank, line->scratch);
  if (place == (double)rank) return lt_double_of_key(low);
  uint64_t high = sorted ? sorted[rank + 1].key : next_key(keys_in(line), n, low, rank);
  return interpolate(lt_double_of_key(low), lt_double_of_key(high), place - (double)rank);
}

static void quantile_line(const void *argument, const lt_line *line) {
  enum { WORTH_A_SORT = 6 };
  const quantile_args *args = argument;
  const double *x = line->in;
  double *out = line->out;
  uint64_t *keys = keys_in(line);
  int64_t n = 0;
  for (int64_t i = 0; i < line->length; i++) {
    keys[n] = lt_key_of_double(x[i]);
    n += !isnan(x[i]);
  }
  bool spoilt = n < line->length && !args->skipnan;
  const lt_keyed *sorted = line->out_length >= WORTH_A_SORT ? lowest_in_order(line, n, n) : NULL;
  for (int64_t k = 0; k < line->out_length; k++)
    out[k] = spoilt ? NAN : n == 0 ? args->when_empty : quantile_of(line, n, sorted, args->q[k]);
}

lt_status lt_quantiles(const lt_array *out, const lt_array *x, lt_dim_set dims, const double *q,
                       int64_t count, bool skipnan, double when_empty) {
  quantile_args args = {q, skipnan, when_empty};
  lt_line_function function = {quantile_line, &args,         LT_FLOAT64,
                               LT_FLOAT64,    SCRATCH_BYTES, .cost = 16};
  return lt_for_each_line(&function, out, count > 1 ? lt_dim_bit(0) : 0, x, dims);
}
