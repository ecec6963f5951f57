// Counting and listing values.
#pragma once

#include "array/runs.h"
#include "compute/pick/ids.h"

// These two allocate their results. The first gives the positions, from 1, of what is not zero, as
// {count, ndim}.
lt_status lt_nonzero(lt_array *positions, const lt_array *x);
lt_status lt_bincount(lt_array *counts, const lt_array *ids, const lt_id_rule *rule);

// Allocates the positions, from 1, of what is true in a vector, and of what is false.
lt_status lt_partition(lt_array *trues, lt_array *falses, const lt_array *flags);

// These write the edges of equal bins that just cover a range, or the values. With no values, the
// range is from 0 to 1.
lt_status lt_fill_edges_between(const lt_array *edges, double low, double high);
lt_status lt_fill_even_edges(const lt_array *edges, const lt_array *x);

// A bin holds its left edge, and the last holds its right one too. Other values are not counted.
lt_status lt_fill_histogram(const lt_array *counts, const lt_array *x, const lt_array *edges);

// The same for each of many short runs of x. The counts of them all lie end to end. So do the
// edges, unless there are just those of one run, for them all. They are taken to be in order.
lt_status lt_fill_histograms(const lt_array *counts, const lt_array *x, const lt_runs *runs,
                             const lt_array *edges);
