// Copies that put plain tensors, or parts of them, together. Dims count from 0, and are checked.
#pragma once

#include "tensor/tensor.h"

// There is at least one part.
lt_status lt_cat(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim);
lt_status lt_stack(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim,
                   const char *name);

lt_status lt_tile_tensor(lt_tensor *result, const lt_tensor *x, const lt_shape *counts);

// Repeats x along each dim, to fill a contiguous array of its rank.
lt_status lt_copy_tiled(const lt_array *out, const lt_array *x);

lt_status lt_pad(lt_tensor *result, const lt_tensor *x, int dim, lt_extent before, lt_extent after,
                 lt_scalar value);
lt_status lt_roll(lt_tensor *result, const lt_tensor *x, int dim, int64_t shift);

// Moves the elements to later positions, or to earlier ones, and puts the value in the gap.
lt_status lt_shift(lt_tensor *result, lt_dtype dtype, const lt_tensor *x, int dim, int64_t shift,
                   lt_scalar value);

// Keeps what is on and below diagonal k of the last two dims, or with `upper` on and above it.
lt_status lt_triangle(lt_tensor *result, const lt_tensor *x, int64_t k, bool upper);

// The diagonal of a matrix, or the matrix of a diagonal.
lt_status lt_diag(lt_tensor *result, const lt_tensor *x);
lt_status lt_shape_of_diag(lt_shape *shape, const lt_tensor *x);
