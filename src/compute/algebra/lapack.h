// Factorisations and solvers, always in float64. The orthogonal ones run on OpenBLAS's LAPACK.
#pragma once

#include "array/array.h"
#include "compute/algebra/blas.h"

// Contiguous, in Fortran's order: column by column. A vector is one column.
typedef struct {
  double *data;
  blasint rows, columns;
} lt_matrix;

static inline double *lt_column_of(lt_matrix a, int64_t column) { return a.data + column * a.rows; }
static inline int64_t lt_matrix_size(lt_matrix a) { return (int64_t)a.rows * a.columns; }

// What the routines keep from one matrix of a stack to the next.
typedef struct {
  lt_blas_visit visit; // which has been entered
  double *reals;
  blasint *integers;
  int64_t real_room, integer_room;
} lt_workspace;

// What the workspace held is lost if it has to grow.
lt_status lt_reserve_workspace(lt_workspace *w, int64_t reals, int64_t integers);
void lt_release_workspace(lt_workspace *w);

// `out` and `in` are lists: a parameter named `a_b` holds a and then b. Shapes have been checked,
// and the inputs are finite. A routine may overwrite them.
typedef lt_status (*lt_routine)(const lt_matrix *out, const lt_matrix *in, lt_workspace *w);

lt_status lt_solve(const lt_matrix *x, const lt_matrix *a_b, lt_workspace *w);
lt_status lt_invert(const lt_matrix *inverse, const lt_matrix *a, lt_workspace *w);
lt_status lt_determinant(const lt_matrix *value, const lt_matrix *a, lt_workspace *w);
lt_status lt_log_determinant(const lt_matrix *sign_log, const lt_matrix *a, lt_workspace *w);
lt_status lt_cholesky(const lt_matrix *lower, const lt_matrix *a, lt_workspace *w);

lt_status lt_least_squares(const lt_matrix *x, const lt_matrix *a_b, lt_workspace *w);
lt_status lt_qr(const lt_matrix *q_r, const lt_matrix *a, lt_workspace *w);
lt_status lt_svd(const lt_matrix *u_s_vt, const lt_matrix *a, lt_workspace *w);
lt_status lt_eigh(const lt_matrix *values_vectors, const lt_matrix *a, lt_workspace *w);

// Tiny matrices are far quicker without LAPACK's order and signs, so these two promise neither. The
// second also gives any vectors for a value that is only rounding.
lt_status lt_singular_values(const lt_matrix *s, const lt_matrix *a, lt_workspace *w);
lt_status lt_loose_svd(const lt_matrix *u_s_vt, const lt_matrix *a, lt_workspace *w);

// Each column of complex numbers is two columns: the real parts, and then the imaginary ones.
lt_status lt_eig(const lt_matrix *values_vectors, const lt_matrix *a, lt_workspace *w);

lt_status lt_check_finite(lt_matrix a);

// Refuses a matrix whose elements, or whose workspace, LAPACK could not count.
lt_status lt_check_lapack_size(int64_t rows, int64_t columns);

enum { LT_MOST_FACTORS = 3 };

// Runs a routine at each position of the `leading` dims that all the arrays share. The outputs are
// contiguous. Inputs that are not finite are refused, since some routines would never return.
lt_status lt_for_each_matrix(lt_routine routine, int leading, const lt_array *out, int out_count,
                             const lt_array *in, int in_count);
