// The usual algorithms, with choices between lanes in place of branches.
#include <float.h>

#include "kernel/loops/tiny_lanes.h"

// Square systems. The right-hand sides are more columns of the same matrix.

// Brings the largest candidate to the diagonal. Gives the lanes with an odd number of swaps.
static flags pivot(matrix a, int64_t k) {
  flags is_odd = {0};
  for (int64_t i = k + 1; i < a.rows; i++) {
    const flags swaps = magnitude(*at(a, i, k)) > magnitude(*at(a, k, k));
    if (!ANY_LANE(swaps)) continue;
    for (int64_t j = k; j < a.columns; j++) {
      const reals upper = *at(a, k, j);
      *at(a, k, j) = choose(swaps, *at(a, i, j), upper);
      *at(a, i, j) = choose(swaps, upper, *at(a, i, j));
    }
    is_odd ^= swaps;
  }
  return is_odd;
}

// Makes the square part triangular, and gives its determinant. That is NaN if it left the range of
// normal numbers on the way.
static reals eliminate(matrix a) {
  reals determinant = all_lanes(1);
  for (int64_t k = 0; k < a.rows; k++) {
    const flags is_odd = pivot(a, k);
    determinant *= choose(is_odd, -*at(a, k, k), *at(a, k, k));
    determinant = choose(magnitude(determinant) >= DBL_MIN, determinant, all_lanes(NAN));
    for (int64_t i = k + 1; i < a.rows; i++) {
      const reals factor = *at(a, i, k) / *at(a, k, k);
      for (int64_t j = k + 1; j < a.columns; j++) *at(a, i, j) -= *at(a, k, j) * factor;
    }
  }
  return determinant;
}

// Overwrites the first rows of b with the solution. The triangle is at the top of `upper`.
static void substitute(matrix upper, matrix b) {
  const int64_t n = upper.columns;
  for (int64_t i = n - 1; i >= 0; i--) {
    for (int64_t j = 0; j < b.columns; j++) {
      reals rest = *at(b, i, j);
      for (int64_t k = n - 1; k > i; k--) rest -= *at(upper, i, k) * *at(b, k, j);
      *at(b, i, j) = rest / *at(upper, i, i);
    }
  }
}

// The power of 2 that brings a magnitude to between 1 and 2. For the largest ones it is 0.
static reals scale_for(reals largest) {
  const int64_t exponent_bits = (int64_t)0x7ff << 52;
  const int64_t twice_the_bias = (int64_t)0x7fe << 52;
  return (reals)(twice_the_bias - ((flags)largest & exponent_bits));
}

static void scale_rows(matrix a) {
  for (int64_t i = 0; i < a.rows; i++) {
    reals largest = {0};
    for (int64_t j = 0; j < a.rows; j++) largest = larger(largest, magnitude(*at(a, i, j)));
    const reals scale = scale_for(largest);
    for (int64_t j = 0; j < a.columns; j++) *at(a, i, j) *= scale;
  }
}

static void scale_columns(matrix a, reals *scales) {
  for (int64_t j = 0; j < a.rows; j++) {
    reals largest = {0};
    for (int64_t i = 0; i < a.rows; i++) largest = larger(largest, magnitude(*at(a, i, j)));
    scales[j] = scale_for(largest);
    for (int64_t i = 0; i < a.rows; i++) *at(a, i, j) *= scales[j];
  }
}

static flags solve_and_store(lt_tiny_stack out, matrix both, group g) {
  const int64_t n = both.rows;
  const matrix x = columns_of(both, n, both.columns - n);
  reals scales[LT_NARROW];
  scale_rows(both);
  scale_columns(both, scales);
  const reals determinant = eliminate(both);
  substitute(columns_of(both, 0, n), x);
  for (int64_t j = 0; j < x.columns; j++)
    for (int64_t i = 0; i < n; i++) *at(x, i, j) *= scales[i];
  return store(out, x, g) & (magnitude(determinant) > LT_AMPLE_DETERMINANT);
}

static flags solve_group(const lt_tiny_stack *x, const lt_tiny_stack *a_b, group g) {
  reals room[2 * LT_NARROW * LT_NARROW];
  const int64_t n = a_b[0].rows;
  const matrix both = {room, n, n + a_b[1].columns};
  flags are_finite = load(both, a_b[0], g);
  are_finite &= load(columns_of(both, n, a_b[1].columns), a_b[1], g);
  return are_finite & solve_and_store(*x, both, g);
}

static flags invert_group(const lt_tiny_stack *inverse, const lt_tiny_stack *a, group g) {
  reals room[2 * LT_NARROW * LT_NARROW];
  const int64_t n = a->rows;
  const matrix both = {room, n, 2 * n};
  const flags are_finite = load(both, *a, g);
  set_identity(columns_of(both, n, n));
  return are_finite & solve_and_store(*inverse, both, g);
}

static flags determinant_of_group(const lt_tiny_stack *value, const lt_tiny_stack *a, group g) {
  reals room[LT_NARROW * LT_NARROW];
  const matrix square = {room, a->rows, a->rows};
  const flags are_finite = load(square, *a, g);
  reals determinant = eliminate(square);
  return are_finite & store(*value, (matrix){&determinant, 1, 1}, g);
}

static flags log_determinant_of_group(const lt_tiny_stack *sign_log, const lt_tiny_stack *a,
                                      group g) {
  reals room[LT_NARROW * LT_NARROW];
  const matrix square = {room, a->rows, a->rows};
  const flags are_finite = load(square, *a, g);
  const reals determinant = eliminate(square);
  reals sign = choose(determinant < 0, all_lanes(-1), all_lanes(1));
  reals logarithm = magnitude(determinant);
  for (int64_t lane = 0; lane < WIDTH; lane++) logarithm[lane] = log(logarithm[lane]);
  store(sign_log[0], (matrix){&sign, 1, 1}, g);
  return are_finite & store(sign_log[1], (matrix){&logarithm, 1, 1}, g);
}

static flags cholesky_of_group(const lt_tiny_stack *lower, const lt_tiny_stack *a, group g) {
  reals room[LT_NARROW * LT_NARROW];
  const int64_t n = a->rows;
  const matrix l = {room, n, n};
  flags are_sound = load(l, *a, g);
  for (int64_t k = 0; k < n; k++) {
    are_sound &= *at(l, k, k) > 0;
    *at(l, k, k) = square_root(*at(l, k, k));
    for (int64_t i = 0; i < k; i++) *at(l, i, k) = (reals){0};
    for (int64_t i = k + 1; i < n; i++) *at(l, i, k) /= *at(l, k, k);
    for (int64_t j = k + 1; j < n; j++)
      for (int64_t i = j; i < n; i++) *at(l, i, j) -= *at(l, j, k) * *at(l, i, k);
  }
  return are_sound & store(*lower, l, g);
}

// Householder's reflections, with the signs that LAPACK gives them.

static flags is_moderate(reals squares) { return (squares > 0x1p-800) & (squares < 0x1p800); }

// Its vector is 1, and then what lies below the diagonal in column k of `vectors`.
static void reflect(matrix target, matrix vectors, int64_t k, reals weight) {
  for (int64_t j = 0; j < target.columns; j++) {
    reals along = *at(target, k, j);
    for (int64_t i = k + 1; i < target.rows; i++) along += *at(vectors, i, k) * *at(target, i, j);
    along *= weight;
    *at(target, k, j) -= along;
    for (int64_t i = k + 1; i < target.rows; i++) *at(target, i, j) -= *at(vectors, i, k) * along;
  }
}

// Makes the first `count` columns triangular, and leaves the reflections below the diagonal.
static flags triangulate(matrix a, int64_t count, reals *weights) {
  flags are_sound = ~(flags){0};
  for (int64_t k = 0; k < count; k++) {
    const reals first = *at(a, k, k);
    const reals rest = sum_of_squares(at(a, k + 1, k), a.rows - k - 1);
    const reals squares = first * first + rest;
    are_sound &= is_moderate(squares);
    const reals norm = square_root(squares);
    const reals diagonal = choose((flags)first < 0, norm, -norm);
    const reals scale = 1 / (first - diagonal);
    for (int64_t i = k + 1; i < a.rows; i++) *at(a, i, k) *= scale;
    weights[k] = choose(rest == 0, (reals){0}, (diagonal - first) / diagonal);
    *at(a, k, k) = choose(rest == 0, first, diagonal);
    reflect(columns_of(a, k + 1, a.columns - k - 1), a, k, weights[k]);
  }
  return are_sound;
}

static flags qr_of_group(const lt_tiny_stack *q_r, const lt_tiny_stack *a, group g) {
  reals room_for_r[LT_TINY_ELEMENTS], room_for_q[LT_TINY_ELEMENTS], weights[LT_NARROW];
  const int64_t n = a->columns;
  const matrix r = {room_for_r, a->rows, n};
  const matrix q = {room_for_q, a->rows, n};
  flags are_sound = load(r, *a, g);
  are_sound &= triangulate(r, n, weights);
  set_identity(q);
  for (int64_t k = n - 1; k >= 0; k--) {
    reflect(columns_of(q, k, n - k), r, k, weights[k]);
    for (int64_t i = k + 1; i < n; i++) *at(r, i, k) = (reals){0};
  }
  return are_sound & store(q_r[0], q, g) & store(q_r[1], r, g);
}

// Whether the singular values of the triangle are far from counting as zero. The product of the two
// Frobenius norms is at least their ratio.
static flags has_full_rank(matrix upper) {
  reals room[LT_NARROW * LT_NARROW];
  const int64_t n = upper.columns;
  const matrix inverse = {room, n, n};
  set_identity(inverse);
  substitute(upper, inverse);
  reals squares = {0};
  for (int64_t j = 0; j < n; j++) squares += sum_of_squares(at(upper, 0, j), j + 1);
  return squares * sum_of_squares(room, n * n) < 0x1p72;
}

static flags least_squares_of_group(const lt_tiny_stack *x, const lt_tiny_stack *a_b, group g) {
  reals room[LT_TINY_ELEMENTS], weights[LT_NARROW];
  const int64_t n = a_b[0].columns;
  const matrix both = {room, a_b[0].rows, n + a_b[1].columns};
  const matrix a = columns_of(both, 0, n);
  const matrix b = columns_of(both, n, a_b[1].columns);
  flags are_sound = load(a, a_b[0], g) & load(b, a_b[1], g);
  are_sound &= is_moderate(sum_of_squares(b.data, b.rows * b.columns));
  are_sound &= triangulate(both, n, weights);
  substitute(a, b);
  return are_sound & has_full_rank(a) & store(*x, b, g);
}

TINY_LOOP(solve, solve_group)
TINY_LOOP(invert, invert_group)
TINY_LOOP(determinant, determinant_of_group)
TINY_LOOP(log_determinant, log_determinant_of_group)
TINY_LOOP(cholesky, cholesky_of_group)
TINY_LOOP(qr, qr_of_group)
TINY_LOOP(least_squares, least_squares_of_group)

INSTALLER(tiny) {
  (void)table;
  lt_tiny_loops.solve = solve;
  lt_tiny_loops.invert = invert;
  lt_tiny_loops.determinant = determinant;
  lt_tiny_loops.log_determinant = log_determinant;
  lt_tiny_loops.cholesky = cholesky;
  lt_tiny_loops.qr = qr;
  lt_tiny_loops.least_squares = least_squares;
}
