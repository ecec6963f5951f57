// The work of all the runs is laid along a line, which is cut at even intervals. A run belongs to
// the chunk in which it starts, so a large one is always the last of its chunk.
#include "array/runs.h"

#include "base/interrupt.h"

typedef struct {
  const lt_runs *runs;
  lt_effort effort;
  lt_task task;
  const void *job;
  double most_for_a_thread; // work in one run
} sharing;

// As a double, which cannot overflow.
static double work_before(const sharing *s, int64_t run) {
  const double elements = (double)lt_run_start(s->runs, run);
  return elements * (double)s->effort.per_element + (double)run * (double)s->effort.per_run;
}

static int64_t first_run_of(const sharing *s, int64_t chunk) {
  const double work = (double)chunk * LT_CHUNK_WORK;
  int64_t low = 0;
  int64_t high = s->runs->count;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (work_before(s, middle) < work)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool is_huge(const sharing *s, int64_t run) {
  return work_before(s, run + 1) - work_before(s, run) > s->most_for_a_thread;
}

static lt_status run_all_but_huge(const void *argument, int64_t chunk, int64_t end_chunk) {
  const sharing *s = argument;
  const int64_t begin = first_run_of(s, chunk);
  int64_t end = first_run_of(s, end_chunk);
  if (end > begin && is_huge(s, end - 1)) end--;
  return end > begin ? s->task(s->job, begin, end) : LT_OK;
}

// A huge run is longer than the interval between these probes, so none is missed.
static lt_status run_huge(const sharing *s, int64_t chunks) {
  const int64_t interval = lt_max(1, (int64_t)(s->most_for_a_thread / LT_CHUNK_WORK));
  int64_t done = -1; // the latest huge run
  for (int64_t chunk = interval; chunk < chunks + interval; chunk += interval) {
    const int64_t run = first_run_of(s, chunk) - 1;
    if (run == done || !is_huge(s, run)) continue;
    LT_TRY(lt_check_interrupt());
    LT_TRY(s->task(s->job, run, run + 1));
    done = run;
  }
  return LT_OK;
}

lt_status lt_share_runs(const lt_runs *runs, lt_effort effort, lt_task task, const void *job) {
  enum { WORTH_SPLITTING = 8 * LT_CHUNK_WORK };
  if (runs->count == 0) return LT_OK;
  sharing s = {.runs = runs, .effort = effort, .task = task, .job = job};
  const double total = work_before(&s, runs->count);
  if (total <= LT_CHUNK_WORK || runs->count == 1) return task(job, 0, runs->count);
  // Not every task can split a run, so one that is only a little over its share stays whole.
  s.most_for_a_thread = 1.25 * total / lt_threads();
  if (s.most_for_a_thread < WORTH_SPLITTING) s.most_for_a_thread = WORTH_SPLITTING;
  const int64_t chunks = (int64_t)(total / LT_CHUNK_WORK) + 1;
  LT_TRY(lt_parallel_for(chunks, 1, run_all_but_huge, &s));
  return run_huge(&s, chunks);
}
