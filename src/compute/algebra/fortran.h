// The LAPACK routines that we call. Debian's OpenBLAS has them only as Fortran, with no header.
// Each character argument has a hidden length, after all the others.
#pragma once

#include <cblas.h>
#include <stddef.h>

void dgetrf_(const blasint *m, const blasint *n, double *a, const blasint *lda, blasint *ipiv,
             blasint *info);
void dgecon_(const char *norm, const blasint *n, const double *a, const blasint *lda,
             const double *anorm, double *rcond, double *work, blasint *iwork, blasint *info,
             size_t);
void dgelsd_(const blasint *m, const blasint *n, const blasint *nrhs, double *a, const blasint *lda,
             double *b, const blasint *ldb, double *s, const double *rcond, blasint *rank,
             double *work, const blasint *lwork, blasint *iwork, blasint *info);
void dgeqr2_(const blasint *m, const blasint *n, double *a, const blasint *lda, double *tau,
             double *work, blasint *info);
void dorg2r_(const blasint *m, const blasint *n, const blasint *k, double *a, const blasint *lda,
             const double *tau, double *work, blasint *info);
void dgeqrt_(const blasint *m, const blasint *n, const blasint *nb, double *a, const blasint *lda,
             double *t, const blasint *ldt, double *work, blasint *info);
void dgemqrt_(const char *side, const char *trans, const blasint *m, const blasint *n,
              const blasint *k, const blasint *nb, const double *v, const blasint *ldv,
              const double *t, const blasint *ldt, double *c, const blasint *ldc, double *work,
              blasint *info, size_t, size_t);
void dtrcon_(const char *norm, const char *uplo, const char *diag, const blasint *n,
             const double *a, const blasint *lda, double *rcond, double *work, blasint *iwork,
             blasint *info, size_t, size_t, size_t);
void dgesdd_(const char *jobz, const blasint *m, const blasint *n, double *a, const blasint *lda,
             double *s, double *u, const blasint *ldu, double *vt, const blasint *ldvt,
             double *work, const blasint *lwork, blasint *iwork, blasint *info, size_t);
void dsyevd_(const char *jobz, const char *uplo, const blasint *n, double *a, const blasint *lda,
             double *w, double *work, const blasint *lwork, blasint *iwork, const blasint *liwork,
             blasint *info, size_t, size_t);
void dgeev_(const char *jobvl, const char *jobvr, const blasint *n, double *a, const blasint *lda,
            double *wr, double *wi, double *vl, const blasint *ldvl, double *vr,
            const blasint *ldvr, double *work, const blasint *lwork, blasint *info, size_t, size_t);
