// Factoring many tiny matrices at once, with one in each lane of a vector.
#pragma once

#include "kernel/triangles.h"

// In the inputs of one problem together. None has more than LT_NARROW columns.
enum { LT_TINY_ELEMENTS = 512 };

// Matrices of one shape, which is not empty. Strides are in elements.
typedef struct {
  double *data;
  int64_t rows, columns;
  int64_t row_stride, column_stride, stack_stride;
} lt_tiny_stack;

// `out` and `in` are lists, as for an lt_routine, of stacks with `count` matrices. The inputs stay
// as they are.
//
// A problem that needs any care is not marked in `is_done`, and its results are rubbish. Such are
// those that are not finite, or are nearly singular, or could overflow or underflow.
typedef void (*lt_tiny_loop)(const lt_tiny_stack *out, const lt_tiny_stack *in, int64_t count,
                             bool *is_done);

// The loops for the instruction set in use.
typedef struct {
  lt_tiny_loop solve, invert, determinant, log_determinant, cholesky;
  // These need at least as many rows as columns.
  lt_tiny_loop qr, least_squares, singular_values, loose_svd;
} lt_tiny_table;

extern lt_tiny_table lt_tiny_loops;
