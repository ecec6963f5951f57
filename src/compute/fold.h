// Folds an array over some of its dims. Reductions are made of these.
#pragma once

#include "array/array.h"
#include "kernel/kernel.h"

// The dtype of the totals, when the elements are read as `read_as`.
lt_dtype lt_total_dtype(lt_fold fold, lt_dtype read_as);

// Writes a total for each position of the other dims, in row-major order. `centres` has one for
// each total, or is NULL if the fold uses none. `find` gives row-major positions within `dims`,
// from 0, and -1 where nothing matches.
//
// The order of operations depends on the shape and the strides, never on the threads. Sums are
// pairwise, in 8 bytes.
lt_status lt_fold_dims(lt_fold fold, const lt_array *x, lt_dtype read_as, lt_dim_set dims,
                       const lt_cell *centres, lt_cell *totals);

// Folds the rows of each run of a vector, with the bits that lt_fold_dims gives for that run alone.
lt_status lt_fold_runs(lt_fold fold, const lt_array *x, lt_dtype read_as, const lt_runs *runs,
                       const lt_cell *centres, lt_cell *totals);
