// Elementwise work on arrays of one shape. Any operand may overlap the output.
#pragma once

#include "compute/chain/chain.h"

// Whether some values make the operation an error.
bool lt_map_can_fail(lt_op op, lt_dtype dtype);

// Makes that check, which reads the second operand.
lt_status lt_check_map(lt_op op, lt_dtype dtype, const lt_array *operands);

// Writes a chain's results, cast to the dtype of `out`. It may change the chain.
LT_MUST_CHECK lt_status lt_run_chain(lt_chain *chain, const lt_array *out);

// The same, for part of a result of `whole_bytes`. `out` is contiguous, and overlaps no input.
LT_MUST_CHECK lt_status lt_run_chain_for_part(lt_chain *chain, const lt_array *out,
                                              int64_t whole_bytes);

// Applies `op`, which must have a loop for `dtype`. On failure nothing has been written.
LT_MUST_CHECK lt_status lt_map(lt_op op, lt_dtype dtype, const lt_array *out,
                               const lt_array *operands);

// A comparison of a uint64 with a signed integer, which have no exact common dtype.
lt_status lt_compare_mixed(lt_op op, const lt_array *out, const lt_array *operands);

// Both cast as x:to does.
LT_MUST_CHECK lt_status lt_copy(const lt_array *out, const lt_array *source);
void lt_fill(const lt_array *out, lt_dtype dtype, const void *element);

// A copy into part of a result of `whole_bytes`, as in lt_run_chain_for_part.
LT_MUST_CHECK lt_status lt_copy_part(const lt_array *out, const lt_array *source,
                                     int64_t whole_bytes);

// Fills contiguous memory on this thread. The cell's bytes past the element are zero.
void lt_fill_run(void *data, lt_dtype dtype, lt_cell element, int64_t count);

// Zeroes an array that lt_array_new has just made.
void lt_zero_new(const lt_array *array);

// A new contiguous array with the same values.
lt_status lt_array_clone(lt_array *clone, const lt_array *source, lt_dtype dtype);

// The same, but shares the source if it is already contiguous and of this dtype.
lt_status lt_array_packed(lt_array *packed, const lt_array *source, lt_dtype dtype);

// The same elements in another shape: shared if strides can express that, and otherwise copied.
lt_status lt_array_reshaped(lt_array *reshaped, const lt_array *source, int ndim,
                            const int64_t *shape);
