// Sharing the work on one matrix out on our pool, in blocks of its columns. OpenBLAS's own threads
// spin while they wait for each other, and so are many times slower if a core is busy.
#pragma once

#include "compute/algebra/lapack.h"

// Works on the columns from `first` up to `end`.
typedef void (*lt_column_task)(const void *job, blasint first, blasint end);

// The columns in a block, for a matrix with this many.
blasint lt_block_width(int64_t columns);

// Runs a task on each block. `visit` is the caller's, and is left meanwhile.
void lt_share_columns(lt_blas_visit *visit, blasint columns, blasint width, lt_column_task task,
                      const void *job);

// A factorisation that goes from left to right. Each block is factored when all those before it
// have been applied to it.
typedef struct {
  lt_column_task factor;
  // Applies the factored columns from `at` up to `after` to those from `first` up to `end`.
  void (*apply)(const void *job, blasint at, blasint after, blasint first, blasint end);
  const void *job;
  blasint width;    // of a block
  blasint columns;  // of the matrix
  blasint factored; // how many of those, from the first, are to be factored
} lt_factoring;

void lt_factor_in_blocks(lt_blas_visit *visit, const lt_factoring *factoring);
