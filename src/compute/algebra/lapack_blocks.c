// Each thread makes its own visit to OpenBLAS, so this is safe with every build of that.
#include "compute/algebra/lapack_blocks.h"

#include "base/pool.h"

// Wider blocks multiply faster, and narrower ones leave less to do for one thread alone.
blasint lt_block_width(int64_t columns) {
  if (columns <= 512) return 32;
  return columns <= 1536 ? 64 : 128;
}

// A task on columns, for the pool to run.
typedef struct {
  lt_column_task task;
  const void *job;
} shared_task;

static lt_status run_visiting(const void *argument, int64_t begin, int64_t end) {
  const shared_task *shared = argument;
  lt_blas_visit visit = {.threads = 1};
  lt_blas_enter(&visit);
  shared->task(shared->job, (blasint)begin, (blasint)end);
  lt_blas_leave(&visit);
  return LT_OK;
}

void lt_share_columns(lt_blas_visit *visit, blasint columns, blasint width, lt_column_task task,
                      const void *job) {
  if (columns <= width) {
    if (columns > 0) task(job, 0, columns);
    return;
  }
  const shared_task shared = {.task = task, .job = job};
  lt_blas_leave(visit);
  lt_parallel_run(columns, width, run_visiting, &shared);
  lt_blas_enter(visit);
}

// Applies the block that was last factored to all the columns after it.
typedef struct {
  const lt_factoring *factoring;
  blasint at, after; // where that block starts and ends
} step;

static blasint end_of_block(const lt_factoring *f, blasint at) {
  return (blasint)lt_min((int64_t)at + f->width, f->factored);
}

// The next block is factored as soon as it is ready, while other threads are still applying.
// `first` and `end` count from the end of the factored block.
static void apply_and_look_ahead(const void *argument, blasint first, blasint end) {
  const step *s = argument;
  const lt_factoring *f = s->factoring;
  f->apply(f->job, s->at, s->after, s->after + first, s->after + end);
  if (first == 0 && s->after < f->factored) f->factor(f->job, s->after, end_of_block(f, s->after));
}

void lt_factor_in_blocks(lt_blas_visit *visit, const lt_factoring *f) {
  f->factor(f->job, 0, end_of_block(f, 0));
  for (step s = {.factoring = f}; s.at < f->factored; s.at = s.after) {
    s.after = end_of_block(f, s.at);
    lt_share_columns(visit, f->columns - s.after, f->width, apply_and_look_ahead, &s);
  }
}
