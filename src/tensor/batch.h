// Batches as lists of examples: making them, and taking them apart.
#pragma once

#include "tensor/tensor.h"

// Allocates the elements of a result whose sizes are finished, and sets its labels.
lt_status lt_batch_allocate(lt_tensor *result, lt_dtype dtype, const lt_label *labels);

// Refuses two batches with different numbers of examples.
lt_status lt_check_counts(int64_t a, int64_t b);

// A view of one example, borrowed or shared. A plain tensor gives itself for every index.
lt_array lt_example(const lt_tensor *t, int64_t index);
void lt_example_share(lt_tensor *result, const lt_tensor *batch, int64_t index);

// Examples of one shape, as {count, ...}.
lt_array lt_stacked(const lt_tensor *batch);

// Whether the examples have a first dim, and differ in no other.
static inline bool lt_has_even_rows(const lt_sizes *sizes) {
  return sizes->ndim > 0 && (sizes->uneven & ~lt_dim_bit(0)) == 0;
}

// Such examples, joined along that dim.
lt_array lt_joined_rows(const lt_tensor *batch);

// Copies plain tensors of one rank. Their dtypes promote and their labels unify.
lt_status lt_batch_of(lt_tensor *result, const lt_tensor *const *examples, int64_t count);

// Copies `count` views, each `step` elements after the one before.
lt_status lt_batch_of_views(lt_tensor *result, const lt_tensor *first, int64_t count, int64_t step);

// Each row is an example, or each run of `lens` rows.
lt_status lt_batch_from_rows(lt_tensor *result, const lt_tensor *x, lt_dtype dtype);
lt_status lt_batch_from_packed(lt_tensor *result, const lt_tensor *values, const lt_tensor *lens);

// The inverse of lt_batch_from_packed: a view of the rows, and how many each example has.
lt_status lt_batch_packed(lt_tensor *values, lt_tensor *lens, const lt_tensor *batch);

// Makes exactly these dims dynamic. Sizes may not differ along any other.
lt_status lt_set_dynamic_dims(lt_tensor *batch, lt_dim_set dims);

// A view of consecutive examples, and a copy of those at positions from 0.
lt_status lt_batch_range(lt_tensor *result, const lt_tensor *batch, int64_t first, int64_t count);
lt_status lt_batch_take(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                        int64_t count);

// The int64 matrix {count, ndim}.
lt_status lt_batch_sizes(lt_tensor *result, const lt_tensor *batch);

// The size of one dim in each example, as a weak batch.
lt_status lt_batch_size_of(lt_tensor *result, const lt_tensor *batch, int dim);
