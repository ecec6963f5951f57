// Workers that share one job at a time with its caller.
#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/integer.h"
#include "base/interrupt.h"

// How long a worker waits for the next job before it sleeps. Waking it is slow, so this outlasts
// the collection of a small heap between two calls.
#define LINGER_SECONDS 400e-6

enum { WORKER_STACK = 2 << 20 };

// Each thread starts on the same part of every job, which is then still in its own cache.
typedef struct {
  _Alignas(64) _Atomic int64_t next;
  int64_t end;
} share;

typedef struct {
  lt_task task;
  const void *argument;
  int64_t count, grain;
  int threads;
  _Atomic int64_t failed_chunk;
  lt_status status;
  char message[512];
  share shares[LT_MAX_THREADS];
} job;

static struct {
  atomic_int wanted;      // threads, the caller included
  atomic_bool taken;      // by the caller whose job is running
  int started;            // workers; only the caller that has taken the pool changes it
  _Atomic(job *) open;    // the job that workers may still join
  atomic_int inside;      // workers that may be using `open`
  atomic_uint generation; // counts jobs
  pthread_mutex_t lock;
  pthread_cond_t wake;
} pool = {.wanted = 1, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

static void relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

static void record_failure(job *j, int64_t chunk, lt_status status) {
  pthread_mutex_lock(&pool.lock);
  if (chunk < j->failed_chunk) {
    j->failed_chunk = chunk;
    j->status = status;
    snprintf(j->message, sizeof j->message, "%s", lt_message());
  }
  pthread_mutex_unlock(&pool.lock);
}

// Finishes the thread's own share, then helps with the others.
static void work_on(job *j, int thread) {
  for (int k = 0; k < j->threads; k++) {
    share *s = &j->shares[(thread + k) % j->threads];
    for (int64_t chunk; (chunk = s->next++) < s->end && chunk < j->failed_chunk;) {
      int64_t begin = chunk * j->grain;
      lt_status status = lt_check_interrupt();
      if (status == LT_OK) status = j->task(j->argument, begin, lt_min(begin + j->grain, j->count));
      if (status != LT_OK) record_failure(j, chunk, status);
    }
  }
}

static unsigned await_job(unsigned seen, bool linger) {
  for (double until = lt_seconds() + LINGER_SECONDS; linger && lt_seconds() < until; relax())
    if (pool.generation != seen) return pool.generation;
  pthread_mutex_lock(&pool.lock);
  while (pool.generation == seen) pthread_cond_wait(&pool.wake, &pool.lock);
  pthread_mutex_unlock(&pool.lock);
  return pool.generation;
}

static void *worker(void *argument) {
  int thread = (int)(intptr_t)argument;
  lt_reserve_message();
  for (unsigned seen = 0;;) {
    seen = await_job(seen, thread < pool.wanted);
    pool.inside++;
    job *j = pool.open;
    if (j && thread < j->threads) work_on(j, thread);
    pool.inside--;
  }
  return NULL;
}

// Workers take no signals: those are the host's. If one cannot start, the rest do its share.
static void start_workers(int count) {
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  for (pthread_t id; pool.started < count; pool.started++)
    if (pthread_create(&id, &attributes, worker, (void *)(intptr_t)(pool.started + 1)) != 0) break;
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static void forget_workers(void) {
  pool.taken = false;
  pool.started = 0;
  pool.open = NULL;
  pool.inside = 0;
  pthread_mutex_init(&pool.lock, NULL);
  pthread_cond_init(&pool.wake, NULL);
}

__attribute__((constructor)) static void restart_after_fork(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}

// The caller waits only for workers that joined: one that is slow to wake delays nobody.
static void run_shared(job *j) {
  if (pool.started < j->threads - 1) start_workers(j->threads - 1);
  pool.open = j;
  pthread_mutex_lock(&pool.lock);
  pool.generation++;
  pthread_cond_broadcast(&pool.wake);
  pthread_mutex_unlock(&pool.lock);
  work_on(j, 0);
  pool.open = NULL;
  for (int spins = 0; pool.inside > 0; spins++) spins < 1000 ? relax() : (void)sched_yield();
}

static lt_status run_on_pool(int64_t count, int64_t grain, lt_task task, const void *argument) {
  int64_t chunks = lt_ceil_div(count, grain);
  job j = {.task = task, .argument = argument, .count = count, .grain = grain};
  j.threads = (int)lt_min(pool.wanted, chunks);
  j.failed_chunk = chunks;
  for (int t = 0; t < j.threads; t++) {
    j.shares[t].next = chunks * t / j.threads;
    j.shares[t].end = chunks * (t + 1) / j.threads;
  }
  run_shared(&j);
  pool.taken = false;
  if (j.status != LT_OK) lt_set_message("%s", j.message);
  return j.status;
}

lt_status lt_parallel_for(int64_t count, int64_t grain, lt_task task, const void *job) {
  if (count > grain && pool.wanted > 1 && !atomic_exchange(&pool.taken, true))
    return run_on_pool(count, grain, task, job);
  for (int64_t begin = 0; begin < count; begin += grain) {
    if (begin > 0) LT_TRY(lt_check_interrupt());
    LT_TRY(task(job, begin, lt_min(begin + grain, count)));
  }
  return LT_OK;
}

void lt_parallel_run(int64_t count, int64_t grain, lt_task task, const void *job) {
  LT_UNINTERRUPTED;
  lt_status cannot_fail = lt_parallel_for(count, grain, task, job);
  (void)cannot_fail;
}

int lt_threads(void) { return pool.wanted; }

void lt_set_threads(int count) { pool.wanted = (int)lt_min(count, LT_MAX_THREADS); }
