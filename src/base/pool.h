// The thread pool. It starts on first use, and again in the child of a fork.
#pragma once

#include <stdint.h>

#include "base/status.h"

enum {
  LT_MAX_THREADS = 64,
  LT_CHUNK_WORK = 1 << 16, // simple element operations that are worth handing to another thread
  LT_MULTIPLIES_PER_OPERATION = 16, // of a matrix product, that take as long as one of those
};

// Does the items from `begin` up to, but not including, `end`.
typedef lt_status (*lt_task)(const void *job, int64_t begin, int64_t end);

// Runs `task` on 0..count in chunks of `grain`, which are the same on any number of threads.
// If chunks fail, the status and message are those of the first in order. While the pool is taken,
// by an enclosing call or by another thread, the caller runs the chunks itself.
// An interrupt fails it between chunks.
LT_MUST_CHECK lt_status lt_parallel_for(int64_t count, int64_t grain, lt_task task,
                                        const void *job);

// The same for a task that cannot fail, and is then not interrupted either.
void lt_parallel_run(int64_t count, int64_t grain, lt_task task, const void *job);

// The grain for items that each take `work` simple element operations.
static inline int64_t lt_grain(int64_t work) {
  if (work >= LT_CHUNK_WORK) return 1;
  if (work <= 0) return LT_CHUNK_WORK;
  return LT_CHUNK_WORK / work;
}

int lt_threads(void);
void lt_set_threads(int count);
