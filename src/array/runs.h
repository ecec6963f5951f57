// Consecutive parts of a vector, such as the examples of a batch, and how threads share them.
#pragma once

#include "base/integer.h"
#include "base/pool.h"

// Places and lengths are in elements.
typedef struct {
  int64_t count;
  const int64_t *starts; // one more than there are runs; or NULL, if they are all alike
  int64_t length;        // of each, if they are alike
  int64_t pitch;         // from one of those to the next. With 0, they are all the same run.
} lt_runs;

static inline int64_t lt_run_start(const lt_runs *runs, int64_t k) {
  return runs->starts ? runs->starts[k] : k * runs->pitch;
}

static inline int64_t lt_run_length(const lt_runs *runs, int64_t k) {
  return runs->starts ? runs->starts[k + 1] - runs->starts[k] : runs->length;
}

// What a task does, in simple operations.
typedef struct {
  int64_t per_element, per_run;
} lt_effort;

// As lt_parallel_for over the runs, in chunks of about equal work. A run that is too large for one
// thread's share is a chunk of its own, and the task then finds the pool free to share it out.
LT_MUST_CHECK lt_status lt_share_runs(const lt_runs *runs, lt_effort effort, lt_task task,
                                      const void *job);
