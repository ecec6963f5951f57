// Checks and prepares bounds, and runs the rank loops.
#include "compute/count/bucket.h"

#include <math.h>
#include <string.h>

#include "array/walk.h"
#include "base/pool.h"
#include "compute/map.h"
#include "kernel/picks.h"

enum {
  FEW_BOUNDS = 16,      // up to this many, comparing with each is as quick as any arithmetic
  BOUNDS_PER_VALUE = 4, // at most, for it to pay to check whether they are evenly spaced
  WORK_PER_VALUE = 4,   // beyond its search
  WORK_PER_STEP = 2,    // of a binary search
};

// For up to LT_BLOCK values of an 8-byte dtype.
static bool block_fits(const void *values, lt_dtype wide, int64_t n, lt_dtype dtype) {
  lt_block unused;
  if (wide != LT_INT64 || dtype != LT_INT32)
    return lt_store_checked(&unused, dtype, values, wide, n) == n;
  uint64_t all_bits = 0; // of the distances from the lowest int32
  for (int64_t i = 0; i < n; i++) all_bits |= ((const int64_t *)values)[i] - INT32_MIN;
  return all_bits <= UINT32_MAX;
}

static bool all_fit(const lt_array *values, lt_dtype dtype) {
  if (lt_promote(values->dtype, dtype) == dtype) return true;
  const lt_dtype wide = lt_widest(values->dtype);
  const int64_t count = lt_numel(values);
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, values);
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, count - at);
    if (!block_fits(lt_walk_read(&walk, at, n, wide, &block), wide, n, dtype)) return false;
  }
  return true;
}

// The narrowest dtype with a rank loop that holds any integer of `dtype` and all of `others`; or
// LT_NO_DTYPE.
static lt_dtype integer_dtype_for(lt_dtype dtype, const lt_array *others) {
  if (lt_promote(dtype, LT_INT32) == LT_INT32 && all_fit(others, LT_INT32)) return LT_INT32;
  const lt_dtype wide = lt_widest(dtype);
  return all_fit(others, wide) ? wide : LT_NO_DTYPE;
}

lt_status lt_prepare_bounds(lt_array *prepared, const lt_array *bounds, lt_dtype x_dtype) {
  if (!lt_is_float(x_dtype)) {
    const lt_dtype exact = integer_dtype_for(x_dtype, bounds);
    return lt_array_packed(prepared, bounds, exact == LT_NO_DTYPE ? LT_FLOAT64 : exact);
  }
  LT_SCOPED_ARRAY lt_array rounded = {0};
  LT_TRY(lt_array_packed(&rounded, bounds, x_dtype));
  return lt_array_packed(prepared, &rounded, lt_computed_as(x_dtype));
}

lt_status lt_prepare_unrounded(lt_array *prepared, const lt_array *bounds, lt_dtype x_dtype) {
  if (lt_is_float(x_dtype)) x_dtype = lt_promote(x_dtype, bounds->dtype);
  return lt_prepare_bounds(prepared, bounds, x_dtype);
}

// Checks that values are sorted.
typedef struct {
  const lt_array *values; // a contiguous vector
  const char *what;       // how the message speaks of it
} order_job;

// The items are the values that have another after them.
static lt_status check_order(const void *argument, int64_t begin, int64_t end) {
  const order_job *job = argument;
  const lt_array *values = job->values;
  uint8_t rises[4 * LT_BLOCK];
  for (int64_t at = begin; at < end; at += sizeof rises) {
    const int64_t n = lt_min(sizeof rises, end - at);
    const void *pairs[] = {lt_element(values, at + 1), lt_element(values, at)};
    lt_kernels.map[LT_OP_ge][values->dtype](rises, pairs, n);
    const uint8_t *fall = memchr(rises, false, n);
    while (fall) {
      const int64_t i = fall - rises;
      const lt_scalar next = lt_value_at(values, at + i + 1);
      // A NaN does not rise either, but it may follow anything.
      if (!isnan(lt_scalar_double(next)))
        return lt_fail("%s must be sorted, but %s at position %" PRId64 " follows %s", job->what,
                       lt_scalar_text(next).chars, at + i + 2,
                       lt_scalar_text(lt_value_at(values, at + i)).chars);
      fall = memchr(fall + 1, false, n - i - 1);
    }
  }
  return LT_OK;
}

static lt_status check_sorted(const lt_array *values, const char *what) {
  const order_job job = {.values = values, .what = what};
  return lt_parallel_for(values->shape[0] - 1, LT_CHUNK_WORK, check_order, &job);
}

lt_status lt_check_bounds(const lt_array *bounds) {
  LT_TRY(check_sorted(bounds, "bounds"));
  int64_t count = bounds->shape[0];
  if (count == 0 || !isnan(lt_scalar_double(lt_value_at(bounds, count - 1)))) return LT_OK;
  return lt_fail("bound %" PRId64 " is NaN", count);
}

// Looks for the first NaN.
typedef struct {
  const lt_array *x;
  lt_walk walk;
  const char *advice; // ends the message
} nan_job;

static lt_status refuse_nan_in(const void *argument, int64_t begin, int64_t end) {
  const nan_job *job = argument;
  const lt_dtype dtype = lt_computed_as(job->x->dtype);
  lt_block buffer;
  _Alignas(64) uint8_t is_nan[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    const void *values = lt_walk_read(&job->walk, at, n, dtype, &buffer);
    lt_kernels.map[LT_OP_isnan][dtype](is_nan, &values, n);
    const uint8_t *first = memchr(is_nan, true, n);
    if (!first) continue;
    const lt_phrase position = lt_position_text(job->x, at + (first - is_nan));
    return lt_fail("x is NaN at position %s%s", position.chars, job->advice);
  }
  return LT_OK;
}

lt_status lt_refuse_nan(const lt_array *x, const char *advice) {
  if (!lt_is_float(x->dtype)) return LT_OK;
  nan_job job = {.x = x, .advice = advice};
  lt_walk_init(&job.walk, x);
  return lt_parallel_for(lt_numel(x), LT_CHUNK_WORK, refuse_nan_in, &job);
}

lt_rank_loop lt_rank_loop_for(const lt_array *bounds, int64_t count) {
  const int64_t bound_count = bounds->shape[0];
  const bool may_pay = bound_count > FEW_BOUNDS && count >= bound_count / BOUNDS_PER_VALUE;
  if (may_pay && lt_picks.is_even[bounds->dtype](bounds->data, bound_count))
    return lt_picks.rank_evenly[bounds->dtype];
  return lt_kernels.rank[bounds->dtype];
}

// Ranks each value of x among prepared bounds.
typedef struct {
  lt_walk x, out;
  lt_rank_loop loop;
  const lt_array *bounds;
  lt_tie tie;
  bool streams; // the output is written past the cache
} rank_job;

static lt_status rank_chunk(const void *argument, int64_t begin, int64_t end) {
  const rank_job *job = argument;
  const lt_array *bounds = job->bounds;
  lt_block buffer;
  int64_t spare[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, end - at);
    const void *values = lt_walk_read(&job->x, at, n, bounds->dtype, &buffer);
    int64_t *span = lt_walk_span(&job->out, at, n, LT_INT64);
    job->loop(spare, values, n, bounds->data, bounds->shape[0], job->tie);
    int64_t *ranks = span && !job->streams ? span : spare;
    for (int64_t i = 0; i < n; i++) ranks[i] = spare[i] + 1;
    if (!span)
      lt_walk_put(&job->out, at, n, LT_INT64, ranks);
    else if (job->streams)
      lt_kernels.stream(span, ranks, n * sizeof *ranks);
  }
  if (job->streams) lt_kernels.stream_fence();
  return LT_OK;
}

// Writes 1 + the rank of each value among prepared bounds.
static void rank(const lt_array *out, const lt_array *x, const lt_array *bounds, lt_tie tie) {
  rank_job job = {.loop = lt_rank_loop_for(bounds, lt_numel(x)), .bounds = bounds, .tie = tie};
  job.streams = lt_numel(out) * (int64_t)sizeof(int64_t) >= LT_STREAM_FROM;
  lt_walk_init(&job.x, x);
  lt_walk_init(&job.out, out);
  const int steps = lt_bit_length(lt_max(1, bounds->shape[0]));
  const int64_t grain = lt_grain(WORK_PER_VALUE + WORK_PER_STEP * steps);
  lt_parallel_run(lt_numel(x), grain, rank_chunk, &job);
}

lt_status lt_bucketize(const lt_array *out, const lt_array *x, const lt_array *bounds, lt_tie tie) {
  LT_SCOPED_ARRAY lt_array prepared = {0};
  LT_TRY(lt_prepare_bounds(&prepared, bounds, x->dtype));
  LT_TRY(lt_check_bounds(&prepared));
  LT_TRY(lt_refuse_nan(x, "; replace it with fill_nan"));
  rank(out, x, &prepared, tie);
  return LT_OK;
}

// Integers are compared as integers wherever both sides allow it.
lt_status lt_search_sorted(const lt_array *out, const lt_array *x, const lt_array *sorted,
                           lt_tie tie) {
  LT_SCOPED_ARRAY lt_array prepared = {0};
  const lt_dtype exact =
      lt_is_float(sorted->dtype) ? LT_NO_DTYPE : integer_dtype_for(sorted->dtype, x);
  if (exact != LT_NO_DTYPE)
    LT_TRY(lt_array_packed(&prepared, sorted, exact));
  else
    LT_TRY(lt_prepare_unrounded(&prepared, sorted, x->dtype));
  LT_TRY(check_sorted(&prepared, "the first argument"));
  rank(out, x, &prepared, tie);
  return LT_OK;
}
