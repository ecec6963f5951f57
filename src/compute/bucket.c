// Checks and prepares bounds, and runs the rank loops.
#include "compute/bucket.h"

#include <math.h>

#include "array/walk.h"
#include "base/pool.h"
#include "compute/fold.h"
#include "compute/map.h"

static bool all_fit(const lt_array *values, lt_dtype dtype) {
  if (values->dtype == dtype) return true;
  for (int64_t i = 0; i < lt_numel(values); i++)
    if (!lt_scalar_fits(lt_value_at(values, i), dtype)) return false;
  return true;
}

lt_status lt_prepare_bounds(lt_array *prepared, const lt_array *bounds, lt_dtype x_dtype) {
  lt_dtype compared_as = lt_scanned_as(x_dtype);
  if (!lt_is_float(x_dtype))
    return lt_array_packed(prepared, bounds,
                           all_fit(bounds, compared_as) ? compared_as : LT_FLOAT64);
  LT_SCOPED_ARRAY lt_array rounded = {0};
  LT_TRY(lt_array_packed(&rounded, bounds, x_dtype));
  return lt_array_packed(prepared, &rounded, compared_as);
}

lt_status lt_check_bounds(const lt_array *bounds) {
  for (int64_t i = 0; i < bounds->shape[0]; i++) {
    lt_scalar bound = lt_value_at(bounds, i);
    if (isnan(lt_scalar_double(bound))) return lt_fail("bound %" PRId64 " is NaN", i + 1);
    if (i == 0) continue;
    uint8_t falls;
    const void *pair[] = {lt_element(bounds, i), lt_element(bounds, i - 1)};
    lt_kernels.map[LT_OP_lt][bounds->dtype](&falls, pair, 1);
    if (falls)
      return lt_fail("bounds must be sorted, but %s at position %" PRId64 " follows %s",
                     lt_scalar_text(bound).chars, i + 1,
                     lt_scalar_text(lt_value_at(bounds, i - 1)).chars);
  }
  return LT_OK;
}

lt_status lt_refuse_nan(const lt_array *x, const char *advice) {
  if (!lt_is_float(x->dtype)) return LT_OK;
  lt_dtype read_as = lt_scanned_as(x->dtype);
  lt_cell nan = {.f = NAN}, found;
  // A sum is the quickest way to learn that there is none.
  LT_TRY(lt_fold_dims(LT_FOLD_sum, x, read_as, lt_all_dims(x->ndim), NULL, &found));
  if (!isnan(found.f)) return LT_OK;
  LT_TRY(lt_fold_dims(LT_FOLD_find, x, read_as, lt_all_dims(x->ndim), &nan, &found));
  if (found.i < 0) return LT_OK;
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

void lt_rank(const lt_array *out, const lt_array *x, const lt_array *bounds, lt_tie tie) {
  rank_job job = {.bounds = bounds, .tie = tie};
  lt_walk_init(&job.x, x);
  lt_walk_init(&job.out, out);
  lt_parallel_for(lt_numel(x), lt_grain(8), rank_chunk, &job);
}

lt_status lt_bucketize(const lt_array *out, const lt_array *x, const lt_array *bounds, lt_tie tie) {
  LT_SCOPED_ARRAY lt_array prepared = {0};
  LT_TRY(lt_prepare_bounds(&prepared, bounds, x->dtype));
  LT_TRY(lt_check_bounds(&prepared));
  LT_TRY(lt_refuse_nan(x, "; replace it with fill_nan"));
  lt_rank(out, x, &prepared, tie);
  return LT_OK;
}
