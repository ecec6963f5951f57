// Checks and prepares bounds, and runs the rank loops.
#include "compute/bucket.h"

#include <math.h>
#include <string.h>

#include "array/walk.h"
#include "base/pool.h"
#include "compute/map.h"
#include "compute/reduce.h"

static bool all_fit(const lt_array *values, lt_dtype dtype) {
  if (lt_promote(values->dtype, dtype) == dtype) return true;
  for (int64_t i = 0; i < lt_numel(values); i++)
    if (!lt_scalar_fits(lt_value_at(values, i), dtype)) return false;
  return true;
}

lt_status lt_prepare_bounds(lt_array *prepared, const lt_array *bounds, lt_dtype x_dtype) {
  lt_dtype compared_as = lt_scanned_as(x_dtype);
  if (!lt_is_float(x_dtype)) {
    if (!all_fit(bounds, compared_as)) compared_as = LT_FLOAT64;
    return lt_array_packed(prepared, bounds, compared_as);
  }
  LT_SCOPED_ARRAY lt_array rounded = {0};
  LT_TRY(lt_array_packed(&rounded, bounds, x_dtype));
  return lt_array_packed(prepared, &rounded, compared_as);
}

lt_status lt_prepare_unrounded(lt_array *prepared, const lt_array *bounds, lt_dtype x_dtype) {
  if (lt_is_float(x_dtype)) x_dtype = lt_promote(x_dtype, bounds->dtype);
  return lt_prepare_bounds(prepared, bounds, x_dtype);
}

// The first place where a contiguous vector falls, or goes on after NaN; or 0.
static int64_t first_disorder(const lt_array *values) {
  uint8_t rises[LT_BLOCK];
  for (int64_t at = 1; at < values->shape[0]; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, values->shape[0] - at);
    const void *pairs[] = {lt_element(values, at), lt_element(values, at - 1)};
    lt_kernels.map[LT_OP_ge][values->dtype](rises, pairs, n);
    // A NaN does not rise either, but it may follow anything.
    const uint8_t *fall = memchr(rises, false, n);
    while (fall) {
      const int64_t i = fall - rises;
      if (!isnan(lt_scalar_double(lt_value_at(values, at + i)))) return at + i;
      fall = memchr(fall + 1, false, n - i - 1);
    }
  }
  return 0;
}

static lt_status check_sorted(const lt_array *values, const char *what) {
  int64_t at = first_disorder(values);
  if (at == 0) return LT_OK;
  return lt_fail("%s must be sorted, but %s at position %" PRId64 " follows %s", what,
                 lt_scalar_text(lt_value_at(values, at)).chars, at + 1,
                 lt_scalar_text(lt_value_at(values, at - 1)).chars);
}

lt_status lt_check_bounds(const lt_array *bounds) {
  LT_TRY(check_sorted(bounds, "bounds"));
  int64_t count = bounds->shape[0];
  if (count == 0 || !isnan(lt_scalar_double(lt_value_at(bounds, count - 1)))) return LT_OK;
  return lt_fail("bound %" PRId64 " is NaN", count);
}

lt_status lt_refuse_nan(const lt_array *x, const char *advice) {
  if (!lt_is_float(x->dtype)) return LT_OK;
  lt_cell found = {0};
  const lt_array as_float = lt_array_over(&found, LT_FLOAT64, 0, NULL);
  const lt_array as_position = lt_array_over(&found, LT_INT64, 0, NULL);
  const lt_reduce_options options = {0};
  if (lt_numel(x) == 0) return LT_OK;
  LT_TRY(lt_reduce(LT_REDUCE_max, &as_float, x, lt_all_dims(x->ndim), &options));
  if (!isnan(found.f)) return LT_OK;
  LT_TRY(lt_reduce(LT_REDUCE_argmax, &as_position, x, lt_all_dims(x->ndim), &options));
  found.i--;
  return lt_fail("x is NaN at position %s%s", lt_position_text(x, found.i).chars, advice);
}

typedef struct {
  lt_walk x, out;
  const lt_array *bounds;
  lt_tie tie;
} rank_job;

static lt_status rank_chunk(const void *argument, int64_t begin, int64_t end) {
  const rank_job *job = argument;
  const lt_array *bounds = job->bounds;
  lt_block buffer;
  int64_t ranks[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, end - at);
    const void *values = lt_walk_read(&job->x, at, n, bounds->dtype, &buffer);
    lt_kernels.rank[bounds->dtype](ranks, values, n, bounds->data, bounds->shape[0], job->tie);
    for (int64_t i = 0; i < n; i++) ranks[i]++;
    lt_walk_put(&job->out, at, n, LT_INT64, ranks);
  }
  return LT_OK;
}

// Writes 1 + the rank of each value among prepared bounds.
static void rank(const lt_array *out, const lt_array *x, const lt_array *bounds, lt_tie tie) {
  rank_job job = {.bounds = bounds, .tie = tie};
  lt_walk_init(&job.x, x);
  lt_walk_init(&job.out, out);
  lt_parallel_run(lt_numel(x), lt_grain(8), rank_chunk, &job);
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
  lt_dtype own = lt_scanned_as(sorted->dtype);
  if (!lt_is_float(own) && all_fit(x, own))
    LT_TRY(lt_array_packed(&prepared, sorted, own));
  else
    LT_TRY(lt_prepare_unrounded(&prepared, sorted, x->dtype));
  LT_TRY(check_sorted(&prepared, "the first argument"));
  rank(out, x, &prepared, tie);
  return LT_OK;
}
