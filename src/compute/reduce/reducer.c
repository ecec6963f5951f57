// What a reduction reads, gives and keeps count of.
#include "compute/reduce/reducer.h"

lt_dtype lt_reduced_dtype(lt_reduction reduction, lt_dtype dtype) {
#define RESULT_OF(name, result, ...) RESULT_##result,
  static const enum {
    RESULT_SAME,
    RESULT_WIDE,
    RESULT_REAL,
    RESULT_INDEX,
    RESULT_FLAG
  } results[] = {LT_REDUCTIONS(RESULT_OF)};
  switch (results[reduction]) {
  case RESULT_WIDE:
    if (lt_is_float(dtype)) return dtype;
    return lt_dtype_kind(dtype) == LT_KIND_UNSIGNED ? LT_UINT64 : LT_INT64;
  case RESULT_REAL: return lt_real_dtype(dtype);
  case RESULT_INDEX: return LT_INT64;
  case RESULT_FLAG: return LT_BOOL;
  default: return dtype;
  }
}

static lt_dtype dtype_to_read(lt_reduction reduction, lt_dtype dtype) {
  if (lt_is_float(dtype)) return lt_folded_as(dtype);
  switch (reduction) {
  case LT_REDUCE_mean: return lt_dtype_size(dtype) < 8 ? lt_folded_as(dtype) : LT_FLOAT64;
  case LT_REDUCE_var:
  case LT_REDUCE_std:
  case LT_REDUCE_norm: return lt_dtype_size(dtype) < 4 ? LT_FLOAT32 : LT_FLOAT64; // both exact
  case LT_REDUCE_logsumexp: return LT_FLOAT64;
  default: return lt_folded_as(dtype);
  }
}

static int decisive_bool(lt_reduction reduction) {
  switch (reduction) {
  case LT_REDUCE_any:
  case LT_REDUCE_max:
  case LT_REDUCE_argmax: return true;
  case LT_REDUCE_all:
  case LT_REDUCE_min:
  case LT_REDUCE_argmin: return false;
  default: return LT_NOT_DECIDED;
  }
}

static bool uses_counts(lt_reduction reduction, lt_dtype dtype) {
  switch (reduction) {
  case LT_REDUCE_mean:
  case LT_REDUCE_var:
  case LT_REDUCE_std:
  case LT_REDUCE_argmin:
  case LT_REDUCE_argmax: return true;
  case LT_REDUCE_all: return lt_folded_as(dtype) != LT_UINT8;
  default: return false;
  }
}

lt_reducer lt_reducer_for(lt_reduction reduction, lt_dtype dtype,
                          const lt_reduce_options *options) {
  const bool skips_nan = options->skipnan && lt_is_float(dtype);
  return (lt_reducer){.reduction = reduction,
                      .read_as = dtype_to_read(reduction, dtype),
                      .skips_nan = skips_nan,
                      .counts = skips_nan || uses_counts(reduction, dtype),
                      .finds_positions =
                          reduction == LT_REDUCE_argmin || reduction == LT_REDUCE_argmax,
                      .decisive = dtype == LT_BOOL ? decisive_bool(reduction) : LT_NOT_DECIDED,
                      .needs_room = reduction == LT_REDUCE_logsumexp,
                      .correction = options->correction};
}

bool lt_needs_an_element(lt_reduction reduction) {
  return reduction == LT_REDUCE_min || reduction == LT_REDUCE_max ||
         reduction == LT_REDUCE_argmin || reduction == LT_REDUCE_argmax;
}
