// What OpenBLAS needs from its callers.
#pragma once

#include <limits.h>

#include "array/array.h"

// BLAS and LAPACK count in ints.
#define LT_BLAS_MAX INT_MAX

// OpenBLAS is left with no threads, except during a large factorisation. Products are shared out on
// our own pool instead, so two sets of threads never compete for the cores.
void lt_blas_set_up(void);

// Around every use. One that has several threads waits until it is the only one.
void lt_blas_enter(int threads);
void lt_blas_leave(int threads);

// The name of the kernels that OpenBLAS chose for this processor.
const char *lt_blas_kernel(void);

lt_status lt_check_blas_size(int64_t size);
