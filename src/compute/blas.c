// OpenBLAS's settings and limits.
#include "compute/blas.h"

#include <cblas.h>
#include <pthread.h>

// Only OpenBLAS's pthread build has this. It starts its threads again when it is given some.
int blas_thread_shutdown_(void) __attribute__((weak));

static pthread_rwlock_t users = PTHREAD_RWLOCK_INITIALIZER;

// Its threads would otherwise spin for a tenth of a second after each job, and after loading.
static void stop_threads(void) {
  openblas_set_num_threads(1);
  if (blas_thread_shutdown_) blas_thread_shutdown_();
}

static void forget_users(void) { pthread_rwlock_init(&users, NULL); }

void lt_blas_set_up(void) {
  stop_threads();
  pthread_atfork(NULL, NULL, forget_users);
}

void lt_blas_enter(int threads) {
  threads > 1 ? pthread_rwlock_wrlock(&users) : pthread_rwlock_rdlock(&users);
  if (threads > 1) openblas_set_num_threads(threads);
}

void lt_blas_leave(int threads) {
  if (threads > 1) stop_threads();
  pthread_rwlock_unlock(&users);
}

const char *lt_blas_kernel(void) { return openblas_get_corename(); }

lt_status lt_check_blas_size(int64_t size) {
  if (size <= LT_BLAS_MAX) return LT_OK;
  return lt_fail("a size of %" PRId64 " is beyond the %d that BLAS can count", size, LT_BLAS_MAX);
}
