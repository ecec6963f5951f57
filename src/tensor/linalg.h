// Solvers and factorisations of the last two dims. Integers give float64.
#pragma once

#include "tensor/tensor.h"

// Takes batches. Only a `b` of one dim is a vector.
lt_status lt_solve_tensor(lt_tensor *result, const lt_tensor *a, const lt_tensor *b,
                          bool least_squares);

typedef enum {
  LT_INV,
  LT_DET,
  LT_CHOLESKY,
  LT_QR,
  LT_SVD,
  LT_EIGH,
  LT_SLOGDET,
  LT_EIG,
  LT_SINGULAR_VALUES,
  LT_LOOSE_SVD,
} lt_factorisation;

// How many results it gives.
int lt_factor_count(lt_factorisation which);

// For a plain tensor.
lt_status lt_factorise(lt_tensor *const *results, lt_factorisation which, const lt_tensor *a);

// Its two steps: the shape of each result, and then the elements of them all.
lt_status lt_shape_of_factor(lt_shape *shape, lt_factorisation which, int factor,
                             const lt_tensor *a);
lt_status lt_fill_factors(const lt_array *out, lt_factorisation which, const lt_array *a);
