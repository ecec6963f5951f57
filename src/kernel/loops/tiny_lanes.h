// Matrices whose elements are vectors, so that each lane has a matrix of its own. Included by
// tiny.c and jacobi.c.
#pragma once

#include <math.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"
#include "kernel/tiny.h"

enum { WIDTH = VECTOR_BYTES / sizeof(double) }; // lanes

typedef double reals __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t flags __attribute__((vector_size(VECTOR_BYTES))); // each is all ones, or 0

// It goes column by column.
typedef struct {
  reals *data;
  int64_t rows, columns;
} matrix;

static inline reals *at(matrix a, int64_t row, int64_t column) {
  return a.data + column * a.rows + row;
}

static inline matrix columns_of(matrix a, int64_t first, int64_t count) {
  return (matrix){.data = at(a, 0, first), .rows = a.rows, .columns = count};
}

static inline reals all_lanes(double x) { return x - (reals){0}; }
static inline reals magnitude(reals x) { return (reals)((flags)x & INT64_MAX); }
static inline flags is_finite(reals x) { return magnitude(x) < INFINITY; }

static inline reals choose(flags condition, reals a, reals b) {
  return (reals)((condition & (flags)a) | (~condition & (flags)b));
}

static inline reals larger(reals a, reals b) { return choose(a > b, a, b); }

static inline reals square_root(reals x) {
  for (int lane = 0; lane < WIDTH; lane++) x[lane] = sqrt(x[lane]);
  return x;
}

// The problems that are in the lanes. Spare lanes repeat the last.
typedef struct {
  int64_t first, count;
} group;

static inline void find_corners(double **corners, lt_tiny_stack stack, group g) {
  enum { MATRICES_AHEAD = 32 }; // that are prefetched, since the lanes take turns to read
  const int64_t bytes = stack.rows * stack.columns * (int64_t)sizeof(double);
  for (int lane = 0; lane < WIDTH; lane++) {
    corners[lane] = stack.data + (g.first + lt_min(lane, g.count - 1)) * stack.stack_stride;
    lt_prefetch((const char *)(corners[lane] + MATRICES_AHEAD * stack.stack_stride), bytes);
  }
}

// Fills `a`, which has the shape of the stack's matrices. Gives the lanes in which all is finite.
static inline flags load(matrix a, lt_tiny_stack stack, group g) {
  double *corners[WIDTH];
  find_corners(corners, stack, g);
  flags are_finite = ~(flags){0};
  for (int64_t j = 0; j < stack.columns; j++) {
    for (int64_t i = 0; i < stack.rows; i++) {
      const int64_t offset = i * stack.row_stride + j * stack.column_stride;
      reals element = {0};
      LT_UNROLL_FULLY
      for (int lane = 0; lane < WIDTH; lane++) element[lane] = corners[lane][offset];
      *at(a, i, j) = element;
      are_finite &= is_finite(element);
    }
  }
  return are_finite;
}

// Stores the top left of `a`. Gives the lanes in which all of that is finite.
static inline flags store(lt_tiny_stack stack, matrix a, group g) {
  double *corners[WIDTH];
  find_corners(corners, stack, g);
  flags are_finite = ~(flags){0};
  for (int64_t j = 0; j < stack.columns; j++) {
    for (int64_t i = 0; i < stack.rows; i++) {
      const int64_t offset = i * stack.row_stride + j * stack.column_stride;
      const reals element = *at(a, i, j);
      LT_UNROLL_FULLY
      for (int lane = 0; lane < WIDTH; lane++) corners[lane][offset] = element[lane];
      are_finite &= is_finite(element);
    }
  }
  return are_finite;
}

static inline void set_identity(matrix a) {
  for (int64_t j = 0; j < a.columns; j++)
    for (int64_t i = 0; i < a.rows; i++) *at(a, i, j) = all_lanes(i == j);
}

static inline reals sum_of_squares(const reals *x, int64_t n) {
  reals sum = {0};
  for (int64_t i = 0; i < n; i++) sum += x[i] * x[i];
  return sum;
}

// Gives the lanes that it has done.
typedef flags (*routine)(const lt_tiny_stack *out, const lt_tiny_stack *in, group g);

static inline void run_in_groups(routine run, const lt_tiny_stack *out, const lt_tiny_stack *in,
                                 int64_t count, bool *is_done) {
  for (int64_t first = 0; first < count; first += WIDTH) {
    const group g = {.first = first, .count = lt_min(WIDTH, count - first)};
    const flags done = run(out, in, g);
    for (int64_t lane = 0; lane < g.count; lane++) is_done[first + lane] = done[lane] != 0;
  }
}

#define TINY_LOOP(name, routine)                                                                   \
  static void name(const lt_tiny_stack *out, const lt_tiny_stack *in, int64_t count,               \
                   bool *is_done) {                                                                \
    run_in_groups(routine, out, in, count, is_done);                                               \
  }
