// Factoring narrow matrices, and solving with narrow triangles.
#include <math.h>

#include "base/half.h"
#include "base/integer.h"
#include "kernel/loops/isa.h"
#include "kernel/triangles.h"

enum { MANTISSA_BITS = 52 };

// The bits are ordered as the magnitudes are, with NaN above infinity. The compiler vectorises a
// search for the largest integer, but not one for the largest double.
static inline int64_t magnitude_bits(double x) { return (int64_t)lt_double_bits(x) & INT64_MAX; }

static inline int64_t largest_bits(const double *x, int64_t n) {
  int64_t largest = 0;
  for (int64_t i = 0; i < n; i++) largest = lt_max(largest, magnitude_bits(x[i]));
  return largest;
}

// Adding 1 to an exponent carries into the sign bit only if it is all ones.
static bool all_finite(const double *x, int64_t n) {
  int64_t carries = 0;
  for (int64_t i = 0; i < n; i++) carries |= magnitude_bits(x[i]) + ((int64_t)1 << MANTISSA_BITS);
  return carries >= 0;
}

static inline void subtract_multiple(double *restrict y, double factor, const double *restrict x,
                                     int64_t n) {
  for (int64_t i = 0; i < n; i++) y[i] -= factor * x[i];
}

static inline void divide(double *x, double divisor, int64_t n) {
  for (int64_t i = 0; i < n; i++) x[i] /= divisor;
}

static void factor_lu(lt_part a, int32_t *pivots) {
  for (int64_t k = 0; k < a.columns; k++) {
    const int64_t largest = largest_bits(lt_part_at(a, k, k), a.rows - k);
    int64_t pivot = k;
    while (magnitude_bits(*lt_part_at(a, pivot, k)) != largest) pivot++;
    pivots[k] = (int32_t)pivot;
    if (largest == 0) continue;
    if (pivot != k) lt_swap_two_rows(a, k, pivot);
    const int64_t below = a.rows - k - 1;
    double *factors = lt_part_at(a, k + 1, k);
    divide(factors, *lt_part_at(a, k, k), below);
    for (int64_t j = k + 1; j < a.columns; j++)
      subtract_multiple(lt_part_at(a, k + 1, j), *lt_part_at(a, k, j), factors, below);
  }
}

static int64_t factor_cholesky(lt_part a) {
  for (int64_t k = 0; k < a.columns; k++) {
    double *diagonal = lt_part_at(a, k, k);
    if (!(*diagonal > 0)) return k + 1;
    *diagonal = sqrt(*diagonal);
    divide(diagonal + 1, *diagonal, a.rows - k - 1);
    for (int64_t j = k + 1; j < a.columns; j++)
      subtract_multiple(lt_part_at(a, j, j), *lt_part_at(a, j, k), lt_part_at(a, j, k), a.rows - j);
  }
  return 0;
}

static void solve_lower(lt_part l, lt_part b) {
  for (int64_t j = 0; j < b.columns; j++) {
    double *restrict x = lt_part_at(b, 0, j);
    LT_UNROLL_FULLY
    for (int64_t i = 1; i < LT_NARROW; i++) {
      if (i >= l.rows) break;
      double rest = x[i];
      for (int64_t k = 0; k < i; k++) rest -= *lt_part_at(l, i, k) * x[k];
      x[i] = rest;
    }
  }
}

// Each step of a column waits for the division before it, so a few columns take turns.
static void solve_upper(lt_part u, lt_part b) {
  enum { AT_ONCE = 8 };
  for (int64_t first = 0; first < b.columns; first += AT_ONCE) {
    const int64_t end = lt_min(first + AT_ONCE, b.columns);
    LT_UNROLL_FULLY
    for (int64_t solved = 0; solved < LT_NARROW; solved++) {
      if (solved >= u.rows) break;
      const int64_t i = u.rows - 1 - solved;
      for (int64_t j = first; j < end; j++) {
        double *restrict x = lt_part_at(b, i, j);
        double rest = x[0];
        for (int64_t k = solved; k > 0; k--) rest -= *lt_part_at(u, i, i + k) * x[k];
        x[0] = rest / *lt_part_at(u, i, i);
      }
    }
  }
}

// The power of 2 that brings a magnitude to between 1 and 2, or as near as a normal number can.
static inline double scale_for(int64_t magnitude) {
  enum { TWICE_THE_BIAS = 2046 };
  const int64_t exponent = lt_max(1, TWICE_THE_BIAS - (magnitude >> MANTISSA_BITS));
  return lt_double_from_bits(exponent << MANTISSA_BITS);
}

static inline double sum_of_magnitudes(const double *x, int64_t n) {
  enum { AT_ONCE = 8 }; // sums, so that an addition need not wait for the one before
  double sums[AT_ONCE] = {0};
  int64_t i = 0;
  for (; i + AT_ONCE <= n; i += AT_ONCE)
    for (int k = 0; k < AT_ONCE; k++) sums[k] += fabs(x[i + k]);
  double sum = 0;
  for (int k = 0; k < AT_ONCE && n >= AT_ONCE; k++) sum += sums[k];
  for (; i < n; i++) sum += fabs(x[i]);
  return sum;
}

static void find_row_scales(lt_part a, double *restrict scales) {
  for (int64_t i = 0; i < a.rows; i++) scales[i] = 0;
  for (int64_t j = 0; j < a.columns; j++) {
    for (int64_t i = 0; i < a.rows; i++) {
      const double magnitude = fabs(*lt_part_at(a, i, j));
      scales[i] = magnitude > scales[i] ? magnitude : scales[i];
    }
  }
  for (int64_t i = 0; i < a.rows; i++) scales[i] = scale_for(magnitude_bits(scales[i]));
}

static double equilibrate(lt_part a, double *restrict row_scales, double *column_scales) {
  find_row_scales(a, row_scales);
  double norm = 0;
  for (int64_t j = 0; j < a.columns; j++) {
    double *restrict column = lt_part_at(a, 0, j);
    for (int64_t i = 0; i < a.rows; i++) column[i] *= row_scales[i];
    const double scale = scale_for(largest_bits(column, a.rows));
    for (int64_t i = 0; i < a.rows; i++) column[i] *= scale;
    column_scales[j] = scale;
    const double sum = sum_of_magnitudes(column, a.rows);
    if (sum > norm) norm = sum;
  }
  return norm;
}

INSTALLER(triangle) {
  (void)table;
  lt_triangle_loops = (lt_triangle_table){.factor_lu = factor_lu,
                                          .factor_cholesky = factor_cholesky,
                                          .solve_lower = solve_lower,
                                          .solve_upper = solve_upper,
                                          .equilibrate = equilibrate,
                                          .all_finite = all_finite};
}
