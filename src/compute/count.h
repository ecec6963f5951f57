// Counting and listing values. Each function allocates its results, which the caller releases.
#pragma once

#include "compute/ids.h"

// The positions, from 1, of what is not zero, as {count, ndim}.
lt_status lt_nonzero(lt_array *positions, const lt_array *x);

lt_status lt_bincount(lt_array *counts, const lt_array *ids, const lt_id_rule *rule);

// Edges of equal bins that just cover the values.
lt_status lt_even_edges(lt_array *edges, const lt_array *x, int64_t bins);

// A bin holds its left edge, and the last holds its right one too. Other values are not counted.
lt_status lt_histogram(lt_array *counts, const lt_array *x, const lt_array *edges);
