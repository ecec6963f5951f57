// What tensor/search.h has for counting, for batches. See ragged/outline.h.
#pragma once

#include "ragged/outline.h"

// `counts` may be NULL.
lt_status lt_unique_batch(lt_tensor *values, lt_tensor *counts, const lt_tensor *x);

lt_status lt_bincount_batch(lt_tensor *result, const lt_tensor *ids, lt_each n, int64_t base,
                            int64_t examples);

// `given` has the edges, or is NULL for so many even bins.
lt_status lt_histogram_batch(lt_tensor *counts, lt_tensor *edges, const lt_tensor *x,
                             const lt_tensor *given, lt_each bins, int64_t examples);
