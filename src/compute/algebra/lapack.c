// What all the routines share: the workspace, and the checks of a matrix.
#include "compute/algebra/lapack.h"

#include "kernel/triangles.h"

lt_status lt_reserve_workspace(lt_workspace *w, int64_t reals, int64_t integers) {
  if (reals > w->real_room) {
    LT_TRY(lt_check_blas_size(reals));
    LT_TRY(lt_resize(&w->reals, 0, reals, sizeof *w->reals));
    w->real_room = reals;
  }
  if (integers > w->integer_room) {
    LT_TRY(lt_check_blas_size(integers));
    LT_TRY(lt_resize(&w->integers, 0, integers, sizeof *w->integers));
    w->integer_room = integers;
  }
  return LT_OK;
}

void lt_release_workspace(lt_workspace *w) {
  lt_release(w->reals);
  lt_release(w->integers);
}

lt_status lt_check_finite(lt_matrix a) {
  if (lt_triangle_loops.all_finite(a.data, lt_matrix_size(a))) return LT_OK;
  return lt_fail("the matrix holds NaN or an infinity");
}

// The largest workspace is that of the SVD, at about 4 k^2. Blocked routines want a block of
// columns as long as the longer side.
lt_status lt_check_lapack_size(int64_t rows, int64_t columns) {
  enum { WIDEST_BLOCK = 64 };
  const int64_t k = lt_min(rows, columns);
  const int64_t matrix_or_block = lt_capped_mul(lt_max(k, WIDEST_BLOCK), lt_max(rows, columns));
  const int64_t svd_workspace = lt_capped_mul(k, lt_capped_mul(5, k));
  const int64_t largest = lt_max(matrix_or_block, svd_workspace);
  if (largest <= LT_BLAS_MAX) return LT_OK;
  return lt_fail("a matrix of shape {%" PRId64 ", %" PRId64
                 "} is beyond the sizes that LAPACK can count",
                 rows, columns);
}
