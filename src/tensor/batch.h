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

// The same as a plain tensor that borrows everything, and so is not released.
lt_tensor lt_borrowed_example(const lt_tensor *t, int64_t index);

// In simple operations: what it takes to start an operation on one example.
enum { LT_COST_OF_A_CALL = 512 };

// Both take a plain tensor too, which is then the same for each example.
static inline lt_each lt_size_in_each(const lt_tensor *t, int dim) {
  return t->sizes ? lt_dim_sizes(t->sizes, dim) : lt_same_for_each(t->array.shape[dim]);
}

static inline lt_runs lt_runs_of(const lt_tensor *t) {
  return t->sizes ? t->sizes->runs : (lt_runs){.length = lt_numel(&t->array)};
}

// Whether it is a batch, and these are the very sizes that lt_size_in_each gives for its dims.
bool lt_has_own_sizes(const lt_tensor *t, int ndim, const lt_each *dims);

// Whichever has the most elements: `sizes`, or those of a batch among the tensors.
const lt_sizes *lt_largest_sizes(const lt_sizes *sizes, const lt_tensor *const *tensors, int count);

// A borrowed vector of one dim's size in each example.
lt_array lt_sizes_of_dim(const lt_tensor *batch, int dim);

// Examples of one shape, as {count, ...}.
lt_array lt_stacked(const lt_tensor *batch);

// Whether the examples have a first dim, and differ in no other.
static inline bool lt_has_even_rows(const lt_sizes *sizes) {
  return sizes->ndim > 0 && (sizes->uneven & ~lt_dim_bit(0)) == 0;
}

// The elements in each row of such examples.
static inline int64_t lt_row_width(const lt_sizes *sizes) {
  return lt_product(sizes->ndim - 1, sizes->largest + 1);
}

// Examples that differ only in their first `count` dims, as one array of their rank. Its first dim
// has all the positions of those dims, in every example. The others among them have size 1.
lt_array lt_joined_dims(const lt_tensor *batch, int count);

// Fails, because this example, counted from 0, has another rank than the first.
lt_status lt_refuse_rank(int64_t index, const lt_tensor *example, const lt_tensor *first);

// Gives the result the sizes and the labels that a batch of these tensors would have, and tells its
// dtype. They have one rank. Their dtypes promote and their labels unify.
lt_status lt_batch_like_list(lt_tensor *result, lt_dtype *dtype, const lt_tensor *const *examples,
                             int64_t count);

// Copies plain tensors into such a batch.
lt_status lt_batch_of(lt_tensor *result, const lt_tensor *const *examples, int64_t count);

// Copies an array, to make an example of each position along its first dim.
lt_status lt_batch_of_stack(lt_tensor *result, const lt_array *stack, lt_dtype dtype,
                            const lt_label *labels);

// Each row is an example, or each run of `lens` rows.
lt_status lt_batch_from_rows(lt_tensor *result, const lt_tensor *x, lt_dtype dtype);
lt_status lt_batch_from_packed(lt_tensor *result, const lt_tensor *values, const lt_tensor *lens);

// The inverse of lt_batch_from_packed: a view of the rows, and how many each example has.
lt_status lt_batch_packed(lt_tensor *values, lt_tensor *lens, const lt_tensor *batch);

// Makes exactly these dims dynamic. Sizes may not differ along any other.
lt_status lt_set_dynamic_dims(lt_tensor *batch, lt_dim_set dims);

// A view of consecutive examples.
lt_status lt_batch_range(lt_tensor *result, const lt_tensor *batch, int64_t first, int64_t count);

// A copy of the examples at these positions, from 0.
lt_status lt_batch_take(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                        int64_t count);

// The int64 matrix {count, ndim}.
lt_status lt_batch_sizes(lt_tensor *result, const lt_tensor *batch);

// The size of one dim in each example, as a weak batch.
lt_status lt_batch_size_of(lt_tensor *result, const lt_tensor *batch, int dim);
