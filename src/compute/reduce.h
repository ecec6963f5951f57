// The reductions, one row each.
#pragma once

#include "array/array.h"

// X(name, result dtype, options beyond those that all take, help)
// Each has a function of its name in reduce.c.
// clang-format off
#define LT_REDUCTIONS(X) \
  X(sum,           WIDE,  "",            "the total") \
  X(prod,          WIDE,  "",            "the product") \
  X(mean,          REAL,  "",            "the arithmetic mean") \
  X(var,           REAL,  " correction", "the variance") \
  X(std,           REAL,  " correction", "the standard deviation") \
  X(min,           SAME,  "",            "the smallest value") \
  X(max,           SAME,  "",            "the largest value") \
  X(argmin,        INDEX, "",            "the first position of the smallest value") \
  X(argmax,        INDEX, "",            "the first position of the largest value") \
  X(any,           FLAG,  "",            "whether some value is not zero") \
  X(all,           FLAG,  "",            "whether no value is zero") \
  X(count_nonzero, INDEX, "",            "how many values are not zero") \
  X(norm,          REAL,  "",            "the Euclidean length") \
  X(logsumexp,     REAL,  "",            "log(sum(exp(x))), without overflow")
// clang-format on

#define LT_REDUCTION_ID(name, ...) LT_REDUCE_##name,
typedef enum { LT_REDUCTIONS(LT_REDUCTION_ID) LT_REDUCTION_COUNT } lt_reduction;

typedef struct {
  bool skipnan;
  const lt_scalar *empty; // the result where there is nothing to reduce, or NULL
  double correction;      // var and std divide by the count less this
} lt_reduce_options;

lt_dtype lt_reduced_dtype(lt_reduction reduction, lt_dtype dtype);

// `out` is contiguous, with an element for each position of the other dims.
lt_status lt_reduce(lt_reduction reduction, const lt_array *out, const lt_array *x, lt_dim_set dims,
                    const lt_reduce_options *options);

// Reduces the rows of each run of a vector. All but logsumexp can, since they are made only of
// folds.
lt_status lt_reduce_runs(lt_reduction reduction, const lt_array *out, const lt_array *x,
                         const lt_runs *runs, const lt_reduce_options *options);
