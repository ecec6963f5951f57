// A gate in front of OpenBLAS. Each of its three builds needs something else:
//
//   pthread   has one count of threads for the whole process
//   OpenMP    has a count for each calling thread, and its threads do not survive a fork
//   serial    gives wrong results if two threads are inside it
#include "compute/algebra/blas.h"

#include <pthread.h>
#include <stdatomic.h>
#include <strings.h>

#include "base/quota.h"
#include "kernel/kernel.h"

static struct {
  pthread_mutex_t lock;
  pthread_cond_t vacated; // someone has left
  atomic_bool is_ready;   // OpenBLAS has been loaded
  int build;              // OPENBLAS_THREAD, OPENBLAS_OPENMP or OPENBLAS_SEQUENTIAL
  int visitors;           // inside now
  int threads;            // that OpenBLAS is set to for them
  int64_t needs;          // the address space that they may yet map
  int hosts_threads;      // the pthread build's count before the first of them came
} gate = {.lock = PTHREAD_MUTEX_INITIALIZER, .vacated = PTHREAD_COND_INITIALIZER};

// OpenBLAS stops its threads before a fork, and would hang if they were working for us.
static void empty_and_lock(void) {
  pthread_mutex_lock(&gate.lock);
  while (gate.visitors > 0) pthread_cond_wait(&gate.vacated, &gate.lock);
}

static void unlock(void) { pthread_mutex_unlock(&gate.lock); }

static void reset_in_child(void) {
  pthread_mutex_init(&gate.lock, NULL);
  pthread_cond_init(&gate.vacated, NULL);
}

static lt_status load(void) {
  if (gate.is_ready) return LT_OK;
  LT_TRY(lt_openblas_load());
  gate.build = lt_openblas.openblas_get_parallel();
  // Being registered after OpenBLAS's own handler, ours runs before it.
  pthread_atfork(empty_and_lock, unlock, reset_in_child);
  gate.is_ready = true;
  return LT_OK;
}

lt_status lt_blas_prepare(void) {
  if (gate.is_ready) return LT_OK;
  pthread_mutex_lock(&gate.lock);
  const lt_status status = load();
  unlock();
  return status;
}

static bool is_capped(void) { return lt_address_limit() < INT64_MAX; }

static int64_t needs_of(const lt_blas_visit *visit) { return LT_OPENBLAS_BUFFER + visit->scratch; }

// A lone visitor reuses the buffer that loading mapped. Each further one may need a new buffer.
static bool may_enter(const lt_blas_visit *visit) {
  if (gate.visitors == 0) return true;
  if (gate.build == OPENBLAS_SEQUENTIAL || gate.threads > 1 || visit->threads > 1) return false;
  return !is_capped() || lt_has_room(gate.needs + needs_of(visit));
}

// Under a cap, OpenBLAS's own threads would take buffers at times that we cannot check.
static bool may_use_threads(void) { return gate.build == OPENBLAS_THREAD && !is_capped(); }

static void set_process_threads(int count) {
  if (gate.build == OPENBLAS_THREAD && lt_openblas.openblas_get_num_threads() != count)
    lt_openblas.openblas_set_num_threads(count);
}

void lt_blas_enter(lt_blas_visit *visit) {
  if (visit->threads > 1 && !may_use_threads()) visit->threads = 1;
  if (gate.build == OPENBLAS_OPENMP) {
    visit->hosts_openmp_threads = lt_openblas.omp_get_max_threads();
    lt_openblas.omp_set_num_threads(1);
  }
  pthread_mutex_lock(&gate.lock);
  while (!may_enter(visit)) pthread_cond_wait(&gate.vacated, &gate.lock);
  if (gate.visitors == 0) {
    gate.hosts_threads = lt_openblas.openblas_get_num_threads();
    gate.threads = visit->threads;
    set_process_threads(gate.threads);
  }
  gate.visitors++;
  gate.needs += needs_of(visit);
  unlock();
}

void lt_blas_leave(const lt_blas_visit *visit) {
  pthread_mutex_lock(&gate.lock);
  gate.visitors--;
  gate.needs -= needs_of(visit);
  if (gate.visitors == 0) set_process_threads(gate.hosts_threads);
  pthread_cond_broadcast(&gate.vacated);
  unlock();
  if (gate.build == OPENBLAS_OPENMP) lt_openblas.omp_set_num_threads(visit->hosts_openmp_threads);
}

const char *lt_blas_kernel(void) {
  if (lt_blas_prepare() != LT_OK) return "none";
  return lt_openblas.openblas_get_corename();
}

bool lt_blas_is_outdated(void) {
  return lt_kernels.isa != LT_ISA_BASELINE && strcasecmp(lt_blas_kernel(), "Prescott") == 0;
}

lt_status lt_check_blas_size(int64_t size) {
  if (size <= LT_BLAS_MAX) return LT_OK;
  return lt_fail("a size of %" PRId64 " is beyond the %d that BLAS can count", size, LT_BLAS_MAX);
}
