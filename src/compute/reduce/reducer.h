// The reductions, one row each, and what each needs for elements of a given dtype.
#pragma once

#include "array/array.h"
#include "kernel/kernel.h"

// X(name, result dtype, options beyond those that all take, help)
// Each has a row in the table that ends summary.c.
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
  X(norm,          REAL,  " p",          "the Euclidean length") \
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

enum { LT_NOT_DECIDED = -1 };

// A reduction of elements of one dtype.
typedef struct {
  lt_reduction reduction;
  lt_dtype read_as; // the dtype that its tiles must have
  bool skips_nan;   // it was asked for, and the elements are floats
  bool needs_room;  // its tiles must have no gaps, and it needs room for one more
  bool counts;      // its summaries always say how many elements they have taken
  bool finds_positions;
  int decisive; // the bool that decides a line's result wherever it comes; or LT_NOT_DECIDED
  double correction;
} lt_reducer;

lt_reducer lt_reducer_for(lt_reduction reduction, lt_dtype dtype, const lt_reduce_options *options);

// Whether it has no result for a line of no elements.
bool lt_needs_an_element(lt_reduction reduction);
