// Factorisations and solvers, on OpenBLAS's LAPACK, always in float64.
#pragma once

#include "array/array.h"

// Takes single matrices and vectors of any dtype and layout, whose shapes have been checked. `out`
// and `in` are lists of arrays: a parameter named `a_b` holds a and then b.
typedef lt_status (*lt_routine)(const lt_array *out, const lt_array *in);

lt_status lt_solve(const lt_array *x, const lt_array *a_b);
lt_status lt_least_squares(const lt_array *x, const lt_array *a_b);
lt_status lt_invert(const lt_array *inverse, const lt_array *a);
lt_status lt_determinant(const lt_array *value, const lt_array *a);
lt_status lt_cholesky(const lt_array *lower, const lt_array *a);
lt_status lt_qr(const lt_array *q_r, const lt_array *a);
lt_status lt_svd(const lt_array *u_s_vt, const lt_array *a);
lt_status lt_eigh(const lt_array *values_vectors, const lt_array *a);

// Refuses a matrix whose elements, or whose workspace, LAPACK could not count.
lt_status lt_check_lapack_size(int64_t rows, int64_t columns);

enum { LT_MOST_FACTORS = 3 };

// Runs a routine at each position of the `leading` dims that all the arrays share. Inputs that are
// not finite are refused, since some routines would never return.
lt_status lt_for_each_matrix(lt_routine routine, int leading, const lt_array *out, int out_count,
                             const lt_array *in, int in_count);
