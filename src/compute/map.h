// Elementwise work on arrays of one shape. Any operand may overlap the output.
#pragma once

#include "array/array.h"
#include "kernel/kernel.h"

// The dtype that an operation's operand is cast to, when it computes in `dtype`.
lt_dtype lt_operand_dtype(lt_op op, int operand, lt_dtype dtype);
lt_dtype lt_result_dtype(lt_op op, lt_dtype dtype);

// Whether some values make the operation an error.
bool lt_map_can_fail(lt_op op, lt_dtype dtype);

// Applies `op`, which must have a loop for `dtype`. On failure nothing has been written.
LT_MUST_CHECK lt_status lt_map(lt_op op, lt_dtype dtype, const lt_array *out,
                               const lt_array *operands);

// A comparison of a uint64 with a signed integer, which have no exact common dtype.
lt_status lt_compare_mixed(lt_op op, const lt_array *out, const lt_array *operands);

// Both cast as x:to does.
LT_MUST_CHECK lt_status lt_copy(const lt_array *out, const lt_array *source);
void lt_fill(const lt_array *out, lt_dtype dtype, const void *element);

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
