// What OpenBLAS needs from its callers.
#pragma once

#include <limits.h>

#include "array/array.h"

// BLAS and LAPACK count in ints.
#define LT_BLAS_MAX INT_MAX

// OpenBLAS is left with one thread, except during a large factorisation. Products are shared out on
// our own pool instead, so two sets of threads never compete for the cores.
void lt_blas_use_threads(int count);

// The name of the kernels that OpenBLAS chose for this processor.
const char *lt_blas_kernel(void);

lt_status lt_check_blas_size(int64_t size);
