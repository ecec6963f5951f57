// One pass of a chain over its arrays, in row-major order, on all threads.
#pragma once

#include "compute/chain/chain.h"

// The chain gives the dtype of `out`. No input overlaps `out`, unless it has the same elements.
// With `streams`, the output is written past the cache.
lt_status lt_run_pass(const lt_chain *chain, const lt_array *out, bool streams);
