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

enum {
  WORKER_STACK = 2 << 20,
  SPINS_BEFORE_YIELDING = 1000,
};

// The chunks that one thread starts with. It gets the same part of every job, whose memory is then
// still in its own cache.
typedef struct {
  _Alignas(64) _Atomic int64_t next; // the first chunk that no thread has claimed
  int64_t end;
} share;

typedef struct {
  lt_task task;
  const void *argument;
  int64_t count, grain;
  int threads;                  // that have a share, the caller included
  _Atomic int64_t failed_chunk; // the first that has failed, or the count of chunks
  lt_status status;             // of that chunk
  char message[512];            // of that chunk
  share shares[LT_MAX_THREADS];
} shared_job;

static struct {
  atomic_int wanted;            // threads, the caller included
  atomic_bool taken;            // by the caller whose job is running
  int started;                  // workers; only the caller that has taken the pool changes it
  atomic_int settled;           // workers that have made their first allocation
  _Atomic(shared_job *) open;   // the job that workers may still join
  atomic_int inside;            // workers that may be using `open`
  atomic_uint generation;       // counts jobs
  atomic_int callers_processor; // when the latest job began, or -1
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

static void record_failure(shared_job *job, int64_t chunk, lt_status status) {
  pthread_mutex_lock(&pool.lock);
  if (chunk < job->failed_chunk) {
    job->failed_chunk = chunk;
    job->status = status;
    snprintf(job->message, sizeof job->message, "%s", lt_message());
  }
  pthread_mutex_unlock(&pool.lock);
}

static void run_chunk(shared_job *job, int64_t chunk) {
  const int64_t begin = chunk * job->grain;
  lt_status status = lt_check_interrupt();
  if (status == LT_OK)
    status = job->task(job->argument, begin, lt_min(begin + job->grain, job->count));
  if (status != LT_OK) record_failure(job, chunk, status);
}

// Finishes the thread's own share, then helps with the others. Chunks after a failure are skipped.
static void work_on(shared_job *job, int thread) {
  for (int k = 0; k < job->threads; k++) {
    share *current = &job->shares[(thread + k) % job->threads];
    for (;;) {
      const int64_t chunk = atomic_fetch_add(&current->next, 1);
      if (chunk >= current->end || chunk >= job->failed_chunk) break;
      run_chunk(job, chunk);
    }
  }
}

// Waits for a generation after `seen`, and gives it. With `linger`, it spins before it sleeps.
static unsigned await_job(unsigned seen, bool linger) {
  const double until = lt_seconds() + LINGER_SECONDS;
  while (linger && lt_seconds() < until) {
    if (pool.generation != seen) return pool.generation;
    relax();
  }
  pthread_mutex_lock(&pool.lock);
  while (pool.generation == seen) pthread_cond_wait(&pool.wake, &pool.lock);
  pthread_mutex_unlock(&pool.lock);
  return pool.generation;
}

static int current_processor(void) {
#ifdef __linux__
  return sched_getcpu();
#else
  return -1;
#endif
}

// Linux often wakes a thread on the processor of its waker, and takes many milliseconds to part two
// that both keep running. Meanwhile they only take turns. So a worker moves itself off.
static void leave_processor(int processor) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(processor, &others);
  if (CPU_COUNT(&others) == 0 || sched_setaffinity(0, sizeof others, &others) != 0) return;
  sched_setaffinity(0, sizeof allowed, &allowed);
#else
  (void)processor;
#endif
}

static void *worker(void *argument) {
  int thread = (int)(intptr_t)argument;
  lt_reserve_message();
  pool.settled++;
  unsigned seen = 0;
  for (;;) {
    seen = await_job(seen, thread < pool.wanted);
    const int processor = current_processor();
    if (processor >= 0 && processor == pool.callers_processor) leave_processor(processor);
    pool.inside++;
    shared_job *job = pool.open;
    if (job && thread < job->threads) work_on(job, thread);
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
  while (pool.started < count) {
    pthread_t id;
    const intptr_t thread = pool.started + 1; // the caller is thread 0
    if (pthread_create(&id, &attributes, worker, (void *)thread) != 0) break;
    pool.started++;
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  // A thread's first allocation maps a heap for it. Under a cap on address space, it must not take
  // room that the caller has just found to be free.
  while (pool.settled < pool.started) sched_yield();
}

static void forget_workers(void) {
  pool.taken = false;
  pool.started = 0;
  pool.settled = 0;
  pool.open = NULL;
  pool.inside = 0;
  pthread_mutex_init(&pool.lock, NULL);
  pthread_cond_init(&pool.wake, NULL);
}

__attribute__((constructor)) static void restart_after_fork(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}

// The caller waits only for workers that joined: one that is slow to wake delays nobody.
static void run_shared(shared_job *job) {
  if (pool.started < job->threads - 1) start_workers(job->threads - 1);
  pool.callers_processor = current_processor();
  pool.open = job;
  pthread_mutex_lock(&pool.lock);
  pool.generation++;
  pthread_cond_broadcast(&pool.wake);
  pthread_mutex_unlock(&pool.lock);
  work_on(job, 0);
  pool.open = NULL;
  for (int spins = 0; pool.inside > 0; spins++) {
    if (spins < SPINS_BEFORE_YIELDING)
      relax();
    else
      sched_yield();
  }
}

static lt_status run_on_pool(int64_t count, int64_t grain, lt_task task, const void *argument) {
  int64_t chunks = lt_ceil_div(count, grain);
  shared_job job = {.task = task, .argument = argument, .count = count, .grain = grain};
  job.threads = (int)lt_min(pool.wanted, chunks);
  job.failed_chunk = chunks;
  for (int t = 0; t < job.threads; t++) {
    job.shares[t].next = chunks * t / job.threads;
    job.shares[t].end = chunks * (t + 1) / job.threads;
  }
  run_shared(&job);
  pool.taken = false;
  if (job.status != LT_OK) lt_set_message("%s", job.message);
  return job.status;
}

static bool try_to_take_pool(void) { return !atomic_exchange(&pool.taken, true); }

lt_status lt_parallel_for(int64_t count, int64_t grain, lt_task task, const void *job) {
  if (count > grain && pool.wanted > 1 && try_to_take_pool())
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
