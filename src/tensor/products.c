// Calls the loops of kernel/algebra.h on one example after another.
#include "tensor/products.h"

#include <string.h>

#include "base/cpu.h"
#include "compute/reduce/reduce.h"
#include "kernel/algebra.h"
#include "tensor/batch.h"

enum {
  LARGEST_EXAMPLE = 4096, // elements; a larger one may be worth BLAS, or several threads
};

// Of the matrix that is multiplied: dim 0 is its rows, and dim 1 its columns.
static lt_each size_of(lt_factor x, int dim) {
  const int own = x.is_transposed ? 1 - dim : dim;
  return own < lt_ndim(x.batch) ? lt_size_in_each(x.batch, own) : lt_same_for_each(1);
}

static bool suits(const lt_tensor *x, lt_dtype dtype) {
  if (!lt_is_batch(x) || !x->sizes->uneven || lt_ndim(x) > 2 || lt_dtype_of(x) != dtype)
    return false;
  return lt_product(lt_ndim(x), lt_sizes_of(x)) <= LARGEST_EXAMPLE;
}

bool lt_can_multiply_examples(lt_factor a, lt_factor b, lt_dtype dtype) {
  if (!lt_algebra_loops.choose[dtype] || !suits(a.batch, dtype) || !suits(b.batch, dtype))
    return false;
  const int64_t count = a.batch->sizes->count;
  return count == b.batch->sizes->count && lt_each_equal(size_of(a, 1), size_of(b, 0), count);
}

typedef struct {
  const lt_tensor *result;
  lt_factor a, b;
  lt_each m, n, k;
} products_job;

static inline void find_matrix(lt_matrices *found, lt_factor x, int64_t example, int64_t rows,
                               int64_t columns) {
  const bool is_by_columns = x.is_transposed && rows > 1;
  found->data = lt_element(&x.batch->array, lt_example_start(x.batch->sizes, example));
  found->row_stride = is_by_columns ? 1 : columns;
  found->column_stride = is_by_columns ? rows : 1;
  found->stack_stride = 0;
}

static void list_products(lt_products *list, const products_job *given, int64_t first,
                          int64_t count) {
  const products_job job = *given;
  for (int64_t done = 0; done < count; done++, list++) {
    const int64_t i = first + done;
    list->m = lt_each_at(job.m, i);
    list->n = lt_each_at(job.n, i);
    list->k = lt_each_at(job.k, i);
    list->count = 1;
    find_matrix(&list->a, job.a, i, list->m, list->k);
    find_matrix(&list->b, job.b, i, list->k, list->n);
    find_matrix(&list->c, (lt_factor){.batch = job.result}, i, list->m, list->n);
  }
}

// Fetching as much for every example leaves no branch to mispredict.
static int64_t mean_bytes(const lt_tensor *batch) {
  return lt_ceil_div(batch->array.shape[0] * lt_dtype_size(lt_dtype_of(batch)),
                     batch->sizes->count);
}

static lt_status multiply_some(const void *argument, int64_t begin, int64_t end) {
  enum { AT_ONCE = 32 };
  const products_job *job = argument;
  const lt_dtype dtype = lt_dtype_of(job->result);
  const int64_t a_bytes = mean_bytes(job->a.batch), b_bytes = mean_bytes(job->b.batch);
  const int64_t c_bytes = mean_bytes(job->result);
  lt_products list[AT_ONCE];
  for (int64_t first = begin; first < end; first += AT_ONCE) {
    const int64_t count = lt_min(AT_ONCE, end - first);
    list_products(list, job, first, count);
    for (int64_t i = 0; i < count; i++) {
      const lt_products *p = &list[i];
      lt_prefetch(p->a.data + LT_BYTES_AHEAD, a_bytes);
      lt_prefetch(p->b.data + LT_BYTES_AHEAD, b_bytes);
      lt_prefetch(p->c.data + LT_BYTES_AHEAD, c_bytes);
      if (p->m * p->n * p->k == 0)
        memset(p->c.data, 0, p->m * p->n * lt_dtype_size(dtype));
      else
        lt_algebra_loops.choose[dtype](p)(p);
    }
  }
  return LT_OK;
}

// A reduction takes many short examples at a time, which no loop of a product can.
static lt_status add_up_products(const lt_tensor *result, const lt_tensor *a, const lt_tensor *b) {
  const lt_dtype dtype = lt_dtype_of(result);
  lt_chain chain;
  lt_chain_start(&chain);
  const int factors[] = {lt_chain_input(&chain, &a->array, dtype),
                         lt_chain_input(&chain, &b->array, dtype)};
  lt_chain_map(&chain, LT_OP_mul, dtype, factors);
  return lt_reduce_runs(LT_REDUCE_sum, &result->array, &chain, &a->array, &a->sizes->runs,
                        &(lt_reduce_options){0});
}

lt_status lt_multiply_examples(const lt_tensor *result, lt_factor a, lt_factor b) {
  enum { COST_OF_AN_EXAMPLE = 32 };
  LT_TRY(lt_realise_tensor(a.batch));
  LT_TRY(lt_realise_tensor(b.batch));
  if (lt_ndim(result) == 0) return add_up_products(result, a.batch, b.batch);
  const products_job job = {
      result, a, b, .m = size_of(a, 0), .n = size_of(b, 1), .k = size_of(a, 1)};
  const lt_tensor *const operands[] = {a.batch, b.batch};
  const lt_effort effort = {.per_element = 2, .per_run = COST_OF_AN_EXAMPLE};
  return lt_share_runs(&lt_largest_sizes(result->sizes, operands, 2)->runs, effort, multiply_some,
                       &job);
}
