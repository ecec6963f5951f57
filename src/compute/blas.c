// OpenBLAS's settings and limits.
#include "compute/blas.h"

#include <cblas.h>

void lt_blas_use_threads(int count) { openblas_set_num_threads(count); }

const char *lt_blas_kernel(void) { return openblas_get_corename(); }

lt_status lt_check_blas_size(int64_t size) {
  if (size <= LT_BLAS_MAX) return LT_OK;
  return lt_fail("a size of %" PRId64 " is beyond the %d that BLAS can count", size, LT_BLAS_MAX);
}
