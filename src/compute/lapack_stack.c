// Runs a LAPACK routine on each matrix of a stack.
#include "array/view.h"
#include "base/interrupt.h"
#include "base/pool.h"
#include "compute/blas.h"
#include "compute/lapack.h"
#include "compute/map.h"

typedef struct {
  lt_routine routine;
  int leading; // how many dims make up the stack
  int out_count, in_count;
  const lt_array *out, *in;
} matrix_job;

// Views of what each of `count` stacks holds at a row-major index of the leading dims.
static void take_matrices(lt_array *matrices, const lt_array *stacks, int count, int leading,
                          int64_t index) {
  for (int k = 0; k < count; k++) {
    lt_array stack = lt_only_dims(&stacks[k], lt_all_dims(leading));
    matrices[k] = lt_only_dims(&stacks[k], ~lt_all_dims(leading));
    matrices[k].data = lt_element(&stack, lt_offset_of(&stack, index));
  }
}

static lt_status run_matrices(const matrix_job *job, int64_t begin, int64_t end) {
  lt_array out[LT_MOST_FACTORS], in[LT_MOST_FACTORS];
  for (int64_t index = begin; index < end; index++) {
    take_matrices(out, job->out, job->out_count, job->leading, index);
    take_matrices(in, job->in, job->in_count, job->leading, index);
    if (job->routine(out, in) == LT_OK) continue;
    if (job->leading == 0) return LT_ERROR;
    lt_array stack = lt_only_dims(job->in, lt_all_dims(job->leading));
    return lt_fail("matrix %s: %s", lt_position_text(&stack, index).chars, lt_message());
  }
  return LT_OK;
}

// A generous bound on a routine's copies of its inputs, its results and its workspace.
static int64_t scratch_of(const matrix_job *job) {
  enum { COPIES = 10, LEAST_WORKSPACE = 1 << 20 };
  int64_t elements = 0;
  for (int k = 0; k < job->in_count; k++) {
    const lt_array *in = &job->in[k];
    elements += lt_product(in->ndim - job->leading, in->shape + job->leading);
  }
  return LEAST_WORKSPACE + COPIES * elements * (int64_t)sizeof(double);
}

static lt_status run_in_blas(const matrix_job *job, int64_t begin, int64_t end, int threads) {
  lt_blas_visit visit = {.threads = threads, .scratch = scratch_of(job)};
  lt_blas_enter(&visit);
  const lt_status status = run_matrices(job, begin, end);
  lt_blas_leave(&visit);
  return status;
}

static lt_status run_small(const void *job, int64_t begin, int64_t end) {
  return run_in_blas(job, begin, end, 1);
}

static lt_status run_large(const matrix_job *job) {
  return run_in_blas(job, 0, lt_product(job->leading, job->in->shape), lt_threads());
}

// Lays arrays like the results one after another in `memory`, and gives the bytes that they take.
// With NULL, it only measures.
static int64_t lay_out_results(lt_array *results, const matrix_job *job, char *memory) {
  int64_t used = 0;
  for (int k = 0; k < job->out_count; k++) {
    const lt_array *out = &job->out[k];
    results[k] = lt_array_over(memory ? memory + used : NULL, out->dtype, out->ndim, out->shape);
    used += lt_numel(out) * lt_dtype_size(out->dtype);
  }
  return used;
}

static lt_status run_in_child(const void *argument, void *memory) {
  matrix_job job = *(const matrix_job *)argument;
  lt_array results[LT_MOST_FACTORS];
  lay_out_results(results, &job, memory);
  job.out = results;
  return run_large(&job);
}

static lt_status copy_from_child(const void *argument, void *memory) {
  const matrix_job *job = argument;
  lt_array results[LT_MOST_FACTORS];
  lay_out_results(results, job, memory);
  for (int k = 0; k < job->out_count; k++) LT_TRY(lt_copy(&job->out[k], &results[k]));
  return LT_OK;
}

static lt_status run_interruptibly(const matrix_job *job) {
  lt_array results[LT_MOST_FACTORS];
  const lt_killable task = {.work = run_in_child,
                            .deliver = copy_from_child,
                            .job = job,
                            .size = lay_out_results(results, job, NULL)};
  bool ran;
  LT_TRY(lt_run_killable(&task, &ran));
  if (ran) return LT_OK;
  return run_large(job);
}

// Small matrices are shared out on our pool. A large one has OpenBLAS's threads to itself.
lt_status lt_for_each_matrix(lt_routine routine, int leading, const lt_array *out, int out_count,
                             const lt_array *in, int in_count) {
  // These count operations.
  enum {
    LARGE = 1 << 26, // in one matrix
    SLOW = 1 << 30,  // in all: long enough that a user may want to interrupt it
    OVERHEAD = 2048, // of each call
  };
  const matrix_job job = {.routine = routine,
                          .leading = leading,
                          .out_count = out_count,
                          .in_count = in_count,
                          .out = out,
                          .in = in};
  const int64_t count = lt_product(leading, in->shape);
  const int64_t rows = in->shape[leading];
  const int64_t columns = in->shape[leading + 1];
  int64_t work = rows * columns * lt_min(rows, columns);
  if (lt_numel(out) == 0 && work == 0) return LT_OK;
  LT_TRY(lt_blas_prepare());
  if (work < LARGE) return lt_parallel_for(count, lt_grain(work + OVERHEAD), run_small, &job);
  if (lt_capped_mul(count, work) < SLOW) return run_large(&job);
  return run_interruptibly(&job);
}
