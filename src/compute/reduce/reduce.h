// Reductions of arrays and of chains.
//
// The order of operations depends on the shape and the strides, never on the threads. A chain gives
// the bits that its results would give if they were stored.
#pragma once

#include "compute/chain/chain.h"
#include "compute/reduce/summary.h"

// `out` is contiguous, with an element for each position of the other dims. Positions count from 1,
// in row-major order within `dims`.
lt_status lt_reduce(lt_reduction reduction, const lt_array *out, const lt_array *x, lt_dim_set dims,
                    const lt_reduce_options *options);

// Reduces the results of a chain, which it may change. `layout` is the array that would hold them;
// only its dtype, shape and strides are used.
lt_status lt_reduce_chain(lt_reduction reduction, const lt_array *out, lt_chain *chain,
                          const lt_array *layout, lt_dim_set dims,
                          const lt_reduce_options *options);

// Reduces the rows of each run of a chain's results, with the bits that lt_reduce gives for that
// run alone. Each run gives a row of `out`, and its own rows are as wide. The runs have starts.
lt_status lt_reduce_runs(lt_reduction reduction, const lt_array *out, lt_chain *chain,
                         const lt_array *layout, const lt_runs *runs,
                         const lt_reduce_options *options);
