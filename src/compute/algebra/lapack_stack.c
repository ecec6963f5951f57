// Runs a LAPACK routine on each matrix of a stack.
#include "array/view.h"
#include "base/interrupt.h"
#include "base/pool.h"
#include "compute/algebra/blas.h"
#include "compute/algebra/lapack_tiny.h"
#include "compute/map.h"

typedef struct {
  lt_routine routine;
  lt_array stack; // the leading dims, by which an error names a matrix
  lt_stacks out, in;
  lt_tiny_loop tiny; // or NULL
} matrix_job;

// Lays out `length` matrices of each stack in `memory`, and gives the first of each.
static void place_matrices(lt_matrix *matrices, const lt_stacks *stacks, int64_t length,
                           double *memory) {
  for (int k = 0; k < stacks->count; k++) {
    matrices[k] = (lt_matrix){.data = memory,
                              .rows = (blasint)stacks->of[k].shape[1],
                              .columns = (blasint)stacks->of[k].shape[2]};
    memory += length * lt_matrix_size(matrices[k]);
  }
}

// Some matrices of a stack, as they lie in `memory`: in Fortran's order, and so transposed.
static lt_array by_columns(const lt_array *part, double *memory) {
  const int64_t shape[] = {part->shape[0], part->shape[2], part->shape[1]};
  return lt_array_over(memory, LT_FLOAT64, 3, shape);
}

static lt_status copy_in(double *memory, const lt_array *stack, int64_t begin, int64_t length) {
  const lt_array part = lt_narrowed(stack, 0, begin, length);
  const lt_array copy = by_columns(&part, memory);
  const lt_array source = lt_transposed(&part, 1, 2);
  return lt_copy(&copy, &source);
}

static lt_status copy_out(const lt_array *stack, int64_t begin, int64_t length, double *memory) {
  const lt_array part = lt_narrowed(stack, 0, begin, length);
  const lt_array results = by_columns(&part, memory);
  const lt_array source = lt_transposed(&results, 1, 2);
  return lt_copy(&part, &source);
}

static lt_status run_one(const matrix_job *job, const lt_matrix *out, const lt_matrix *in,
                         lt_workspace *w) {
  for (int k = 0; k < job->in.count; k++) LT_TRY(lt_check_finite(in[k]));
  return job->routine(out, in, w);
}

static void move_to_next(lt_matrix *matrices, int count) {
  for (int k = 0; k < count; k++) matrices[k].data += lt_matrix_size(matrices[k]);
}

// The matrices are copied in and out together, since a small one takes less time than a copy does
// to start.
static lt_status run_matrices(const matrix_job *job, int64_t begin, int64_t end, lt_workspace *w) {
  const int64_t length = end - begin;
  const int64_t in_size = length * lt_elements_in_matrices(&job->in);
  LT_SCOPED double *memory = NULL;
  LT_ALLOC(memory, in_size + length * lt_elements_in_matrices(&job->out));
  lt_matrix out[LT_MOST_FACTORS], in[LT_MOST_FACTORS];
  place_matrices(in, &job->in, length, memory);
  place_matrices(out, &job->out, length, memory + in_size);
  for (int k = 0; k < job->in.count; k++)
    LT_TRY(copy_in(in[k].data, &job->in.of[k], begin, length));

  for (int64_t index = begin; index < end; index++) {
    if (run_one(job, out, in, w) != LT_OK) {
      if (job->stack.ndim == 0) return LT_ERROR;
      return lt_fail("matrix %s: %s", lt_position_text(&job->stack, index).chars, lt_message());
    }
    move_to_next(in, job->in.count);
    move_to_next(out, job->out.count);
  }

  // Back to the first of the results.
  place_matrices(out, &job->out, length, memory + in_size);
  for (int k = 0; k < job->out.count; k++)
    LT_TRY(copy_out(&job->out.of[k], begin, length, out[k].data));
  return LT_OK;
}

// A generous bound on the copies of `length` inputs, their results and the workspace.
static int64_t scratch_of(const matrix_job *job, int64_t length) {
  enum { COPIES = 10, LEAST_WORKSPACE = 1 << 20 };
  const int64_t elements = length * lt_elements_in_matrices(&job->in);
  return LEAST_WORKSPACE + COPIES * elements * (int64_t)sizeof(double);
}

static lt_status run_in_blas(const matrix_job *job, int64_t begin, int64_t end, int threads) {
  lt_workspace w = {.visit = {.threads = threads, .scratch = scratch_of(job, end - begin)}};
  lt_blas_enter(&w.visit);
  const lt_status status = run_matrices(job, begin, end, &w);
  lt_blas_leave(&w.visit);
  lt_release_workspace(&w);
  return status;
}

static lt_status run_small(const void *job, int64_t begin, int64_t end) {
  return run_in_blas(job, begin, end, 1);
}

// The routine gets each run of matrices that the tiny loop has left.
static lt_status run_tiny(const void *argument, int64_t begin, int64_t end) {
  const matrix_job *job = argument;
  LT_SCOPED bool *is_done = NULL;
  LT_ALLOC(is_done, end - begin);
  LT_TRY(lt_run_tiny(is_done, job->tiny, &job->out, &job->in, begin, end - begin));
  for (int64_t first = begin; first < end; first++) {
    if (is_done[first - begin]) continue;
    int64_t last = first;
    while (last + 1 < end && !is_done[last + 1 - begin]) last++;
    LT_TRY(run_small(job, first, last + 1));
    first = last;
  }
  return LT_OK;
}

// The other routines share a matrix out on our pool.
static bool needs_openblas_threads(const matrix_job *job) {
  const bool is_wide = job->in.of->shape[1] < job->in.of->shape[2];
  return job->routine == lt_svd || job->routine == lt_loose_svd ||
         job->routine == lt_singular_values || job->routine == lt_eigh || job->routine == lt_eig ||
         (job->routine == lt_least_squares && is_wide);
}

static lt_status run_large(const matrix_job *job) {
  const int threads = needs_openblas_threads(job) ? lt_threads() : 1;
  for (int64_t index = 0; index < job->in.of->shape[0]; index++)
    LT_TRY(run_in_blas(job, index, index + 1, threads));
  return LT_OK;
}

// Lays arrays like the results one after another in `memory`, and gives the bytes that they take.
// With NULL, it only measures.
static int64_t lay_out_results(lt_array *results, const matrix_job *job, char *memory) {
  int64_t used = 0;
  for (int k = 0; k < job->out.count; k++) {
    const lt_array *out = &job->out.of[k];
    results[k] = lt_array_over(memory ? memory + used : NULL, out->dtype, out->ndim, out->shape);
    used += lt_numel(out) * lt_dtype_size(out->dtype);
  }
  return used;
}

static lt_status run_in_child(const void *argument, void *memory) {
  matrix_job job = *(const matrix_job *)argument;
  lay_out_results(job.out.of, argument, memory);
  return run_large(&job);
}

static lt_status copy_from_child(const void *argument, void *memory) {
  const matrix_job *job = argument;
  lt_array results[LT_MOST_FACTORS];
  lay_out_results(results, job, memory);
  for (int k = 0; k < job->out.count; k++) LT_TRY(lt_copy(&job->out.of[k], &results[k]));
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

// Small matrices each go to one thread. A large one has all the threads to itself.
static lt_status run_stack(const matrix_job *job) {
  // These count operations.
  enum {
    SLOW = 1 << 30,  // in all: long enough that a user may want to interrupt it
    LARGE = 1 << 26, // in one matrix
    OVERHEAD = 256,  // of each call
  };
  const int64_t count = job->in.of->shape[0];
  const int64_t shorter_side = lt_min(job->in.of->shape[1], job->in.of->shape[2]);
  const int64_t work = lt_elements_in_matrices(&job->in) * shorter_side;
  if (lt_numel(job->out.of) == 0 && work == 0) return LT_OK;
  LT_TRY(lt_blas_prepare());
  const int64_t results = lt_elements_in_matrices(&job->out);
  if (job->tiny) return lt_parallel_for(count, lt_grain(work + results), run_tiny, job);
  if (work < LARGE)
    return lt_parallel_for(count, lt_grain(work + results + OVERHEAD), run_small, job);
  if (lt_capped_mul(count, work) < SLOW) return run_large(job);
  return run_interruptibly(job);
}

// A vector becomes a column, and a number a matrix of one element. A complex matrix has twice the
// columns.
static lt_status as_stack(lt_array *stack, const lt_array *x, int leading) {
  int64_t shape[] = {lt_product(leading, x->shape), 1, 1};
  for (int d = leading; d < x->ndim; d++) shape[lt_min(2, 1 + d - leading)] *= x->shape[d];
  return lt_array_reshaped(stack, x, 3, shape);
}

static void release_stacks(matrix_job *job) {
  for (int k = 0; k < job->out.count; k++) lt_array_release(&job->out.of[k]);
  for (int k = 0; k < job->in.count; k++) lt_array_release(&job->in.of[k]);
}

lt_status lt_for_each_matrix(lt_routine routine, int leading, const lt_array *out, int out_count,
                             const lt_array *in, int in_count) {
  __attribute__((cleanup(release_stacks)))
  matrix_job job = {.routine = routine,
                    .stack = lt_only_dims(in, lt_all_dims(leading)),
                    .out.count = out_count,
                    .in.count = in_count};
  for (int k = 0; k < out_count; k++) LT_TRY(as_stack(&job.out.of[k], &out[k], leading));
  for (int k = 0; k < in_count; k++) LT_TRY(as_stack(&job.in.of[k], &in[k], leading));
  job.tiny = lt_tiny_loop_for(routine, &job.in);
  return run_stack(&job);
}
