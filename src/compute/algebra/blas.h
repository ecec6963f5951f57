// The rules for calling OpenBLAS, which the host may be using too.
//
// Products and small factorisations are shared out on our own pool, with OpenBLAS set to one thread
// meanwhile, so that two sets of threads never compete for the cores. The host's setting is put
// back afterwards.
#pragma once

#include <limits.h>

#include "array/array.h"
#include "compute/algebra/openblas.h"

// The largest size that every build of BLAS and LAPACK can count.
#define LT_BLAS_MAX INT_MAX

// Loads OpenBLAS, if that has not been done. Call it before the rest.
LT_MUST_CHECK lt_status lt_blas_prepare(void);

// One thread's stay inside OpenBLAS. The caller sets `threads` and `scratch`.
typedef struct {
  int threads;     // that OpenBLAS may use. With more than one, the visit has OpenBLAS to itself
  int64_t scratch; // the most bytes that the visitor will allocate meanwhile
  int hosts_openmp_threads; // this thread's setting, to put back
} lt_blas_visit;

// Around every use. Entering waits while OpenBLAS cannot safely take another thread.
void lt_blas_enter(lt_blas_visit *visit);
void lt_blas_leave(const lt_blas_visit *visit);

// The name of the kernels that OpenBLAS chose for this processor, or "none" if it cannot be loaded.
const char *lt_blas_kernel(void);

// Whether OpenBLAS is older than the processor. It then falls back on kernels from before AVX, and
// our own loops are several times quicker.
bool lt_blas_is_outdated(void);

lt_status lt_check_blas_size(int64_t size);
