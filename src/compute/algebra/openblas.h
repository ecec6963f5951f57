// The part of OpenBLAS that we use. It is loaded on first use, so a program that does no algebra
// pays for neither its start-up, its threads nor its buffers. Call it only as
// compute/algebra/blas.h says.
#pragma once

#include <cblas.h>

#include "base/status.h"
#include "compute/algebra/fortran.h"

// clang-format off
#define LT_OPENBLAS_FUNCTIONS(X) \
  X(openblas_get_config) X(openblas_get_corename) X(openblas_get_parallel) \
  X(openblas_get_num_threads) X(openblas_set_num_threads) \
  X(cblas_sgemm) X(cblas_dgemm) X(cblas_dtrsm) X(cblas_idamax) \
  X(dgetrf_) X(dgecon_) X(dgeqr2_) X(dorg2r_) X(dgeqrt_) X(dgemqrt_) \
  X(dtrcon_) X(dgelsd_) X(dgesdd_) X(dsyevd_) X(dgeev_)
// clang-format on

#define LT_OPENBLAS_FIELD(name) __typeof__(name) *name;
typedef struct {
  LT_OPENBLAS_FUNCTIONS(LT_OPENBLAS_FIELD)
  // Only the OpenMP build has these.
  int (*omp_get_max_threads)(void);
  void (*omp_set_num_threads)(int);
} lt_openblas_api;

extern lt_openblas_api lt_openblas;

// The address space that OpenBLAS maps for each thread that is inside it, with some to spare. It
// keeps such a buffer for reuse. If it cannot map one, it tries again for ever.
#define LT_OPENBLAS_BUFFER ((int64_t)132 << 20)

// Lets loading set an environment variable for a moment. That is not safe in a host with threads of
// its own, so only the lutensor command calls this.
void lt_openblas_allow_setenv(void);

// Fills lt_openblas, and has OpenBLAS map its first buffer. One thread at a time may call this.
lt_status lt_openblas_load(void);
