// Singular values of tiny matrices, by Jacobi's method. Pairs of columns are rotated until all are
// at right angles, and their lengths are then the values.
#include "kernel/loops/tiny_lanes.h"

enum { MOST_SWEEPS = 16 }; // through all the pairs; about half as many are usually enough

static void rotate(matrix a, int64_t p, int64_t q, reals cosine, reals sine) {
  for (int64_t i = 0; i < a.rows; i++) {
    const reals first = *at(a, i, p);
    *at(a, i, p) = cosine * first - sine * *at(a, i, q);
    *at(a, i, q) = sine * first + cosine * *at(a, i, q);
  }
}

// Rotates the same columns of v too. Gives the lanes that needed it; the others stay as they are.
// A column whose squares add up to less than `negligible` is only rounding.
static flags straighten(matrix a, matrix v, int64_t p, int64_t q, reals negligible) {
  const reals first = sum_of_squares(at(a, 0, p), a.rows);
  const reals second = sum_of_squares(at(a, 0, q), a.rows);
  reals product = {0};
  for (int64_t i = 0; i < a.rows; i++) product += *at(a, i, p) * *at(a, i, q);
  const double squared_tolerance = 0x1p-104 * (double)a.rows; // of the angle's cosine
  const flags is_slanted = product * product > squared_tolerance * first * second;
  const flags turns = is_slanted & (first > negligible) & (second > negligible);
  if (!ANY_LANE(turns)) return turns;

  const reals gap = second - first;
  const reals rise = choose(gap < 0, -2 * product, 2 * product);
  const reals run = magnitude(gap) + square_root(gap * gap + rise * rise);
  const reals tangent = choose(turns, rise / run, (reals){0});
  const reals cosine = 1 / square_root(1 + tangent * tangent);
  rotate(a, p, q, cosine, cosine * tangent);
  rotate(v, p, q, cosine, cosine * tangent);
  return turns;
}

// Leaves U S in `a`, and writes S. V may have no rows. Gives the lanes that it has done.
static flags decompose(matrix a, reals *values, matrix v) {
  const reals squares = sum_of_squares(a.data, a.rows * a.columns);
  const flags is_moderate = (squares > 0x1p-300) & (squares < 0x1p300);
  set_identity(v);
  flags have_turned = is_moderate;
  for (int sweep = 0; sweep < MOST_SWEEPS && ANY_LANE(have_turned); sweep++) {
    have_turned = (flags){0};
    for (int64_t p = 0; p < a.columns; p++)
      for (int64_t q = p + 1; q < a.columns; q++)
        have_turned |= is_moderate & straighten(a, v, p, q, 0x1p-120 * squares);
  }
  for (int64_t j = 0; j < a.columns; j++)
    values[j] = square_root(sum_of_squares(at(a, 0, j), a.rows));
  return is_moderate & ~have_turned;
}

static flags values_of_group(const lt_tiny_stack *s, const lt_tiny_stack *a, group g) {
  reals room[LT_TINY_ELEMENTS], values[LT_NARROW];
  const matrix columns = {room, a->rows, a->columns};
  flags are_sound = load(columns, *a, g);
  are_sound &= decompose(columns, values, (matrix){room, 0, a->columns});
  return are_sound & store(*s, (matrix){values, a->columns, 1}, g);
}

static flags svd_of_group(const lt_tiny_stack *u_s_vt, const lt_tiny_stack *a, group g) {
  reals room_for_u[LT_TINY_ELEMENTS], room_for_v[LT_NARROW * LT_NARROW], values[LT_NARROW];
  const int64_t n = a->columns;
  const matrix u = {room_for_u, a->rows, n};
  const matrix v = {room_for_v, n, n};
  flags are_sound = load(u, *a, g);
  are_sound &= decompose(u, values, v);
  for (int64_t j = 0; j < n; j++) {
    const reals scale = choose(values[j] > 0, 1 / values[j], (reals){0});
    for (int64_t i = 0; i < u.rows; i++) *at(u, i, j) *= scale;
  }
  lt_tiny_stack turned = u_s_vt[2];
  turned.row_stride = u_s_vt[2].column_stride;
  turned.column_stride = u_s_vt[2].row_stride;
  are_sound &= store(u_s_vt[0], u, g) & store(turned, v, g);
  return are_sound & store(u_s_vt[1], (matrix){values, n, 1}, g);
}

TINY_LOOP(singular_values, values_of_group)
TINY_LOOP(loose_svd, svd_of_group)

INSTALLER(jacobi) {
  (void)table;
  lt_tiny_loops.singular_values = singular_values;
  lt_tiny_loops.loose_svd = loose_svd;
}
