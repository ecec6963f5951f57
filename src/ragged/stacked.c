// Each operation makes its result, and then runs on stacks as it would on any leading dim.
#include "ragged/stacked.h"

#include "array/view.h"
#include "base/short_copy.h"
#include "compute/algebra/lapack.h"
#include "compute/count/onehot.h"
#include "compute/join.h"
#include "compute/map.h"
#include "ragged/join.h"
#include "tensor/join.h"
#include "tensor/reduce.h"
#include "tensor/stacks.h"

enum {
  ALGEBRA_COST = 32, // simple operations for each element
  FEW_COPIES = 16,   // in a tiling
};

static lt_status run_on_one(lt_run_stack run, const void *args, const lt_tensor *result,
                            const lt_tensor *x) {
  const lt_stacking stacking = {.run = run,
                                .args = args,
                                .cost = 1,
                                .inputs = &x,
                                .input_count = 1,
                                .outputs = &result,
                                .output_count = 1};
  return lt_run_on_stacks(&stacking);
}

static lt_status run_tile(const void *args, const lt_array *out, const lt_array *stack) {
  (void)args;
  lt_array x;
  lt_start_view(&x, stack);
  lt_add_dim(&x, stack->shape[0], stack->strides[0]);
  for (int d = stack->ndim; d < out->ndim; d++) lt_add_dim(&x, 1, 0);
  lt_add_dims(&x, stack, lt_all_dims(stack->ndim) & ~lt_dim_bit(0));
  return lt_copy_tiled(out, &x);
}

// Holds the sizes of each dim.
typedef struct {
  lt_numbers of[LT_MAX_DIMS];
} dim_numbers;

static void release_dim_numbers(dim_numbers *all) {
  for (int d = 0; d < LT_MAX_DIMS; d++) lt_numbers_release(&all->of[d]);
}

static lt_status multiply_each(lt_numbers *products, lt_each sizes, lt_each counts,
                               int64_t examples) {
  LT_TRY(lt_numbers_new(products, examples, sizes.own || counts.own));
  for (int64_t i = 0; i < products->count; i++)
    products->numbers[i] = lt_capped_mul(lt_each_at(sizes, i), lt_each_at(counts, i));
  return LT_OK;
}

// As along the first dim alone, which is a cat of the same examples.
static bool only_repeats_rows(const lt_tensor *x, const lt_outline *counts) {
  if (counts->ndim != lt_ndim(x) || counts->ndim == 0 || x->weak) return false;
  for (int d = 0; d < counts->ndim; d++) {
    const lt_each count = counts->sizes[d];
    if (count.own || count.same < 1 || count.same > (d == 0 ? FEW_COPIES : 1)) return false;
  }
  return true;
}

// The shorter of the shape and the counts gains leading ones.
lt_status lt_tile_batch(lt_tensor *result, const lt_tensor *x, const lt_outline *counts) {
  if (only_repeats_rows(x, counts)) {
    const lt_tensor *copies[FEW_COPIES];
    for (int k = 0; k < FEW_COPIES; k++) copies[k] = x;
    return lt_cat_batches(result, copies, counts->sizes[0].same, 0, counts->count);
  }
  __attribute__((cleanup(release_dim_numbers))) dim_numbers sizes = {0};
  const lt_each one = lt_same_for_each(1);
  lt_outline outline = {.count = counts->count};
  for (int back = (int)lt_max(lt_ndim(x), counts->ndim); back > 0; back--) {
    const int dim = lt_ndim(x) - back;
    const lt_each count = back <= counts->ndim ? counts->sizes[counts->ndim - back] : one;
    lt_label label = dim >= 0 ? lt_label_of(x, dim) : (lt_label){0};
    if (count.own) label.dynamic = true;
    lt_numbers *size = &sizes.of[outline.ndim];
    LT_TRY(multiply_each(size, dim >= 0 ? lt_size_in_each(x, dim) : one, count, outline.count));
    LT_TRY(lt_outline_add(&outline, lt_each_of(size), label));
  }
  LT_TRY(lt_batch_new(result, lt_dtype_of(x), &outline, NULL));
  return run_on_one(run_tile, NULL, result, x);
}

typedef struct {
  int64_t k;
  bool upper;
} triangle_args;

static lt_status run_triangle(const void *argument, const lt_array *out, const lt_array *x) {
  const triangle_args *args = argument;
  return lt_copy_triangle(out, x, args->k, args->upper);
}

lt_status lt_triangle_batch(lt_tensor *result, const lt_tensor *x, int64_t k, bool upper) {
  if (lt_ndim(x) < 2) return LT_PER_EXAMPLE;
  LT_TRY(lt_tensor_like(result, x, lt_dtype_of(x)));
  const bool has_even_rows = lt_is_batch(x) && lt_ndim(x) == 2 && x->sizes->uneven == lt_dim_bit(0);
  if (has_even_rows && lt_sizes_of(x)[1] > 0)
    return lt_copy_triangles_of_runs(&result->array, &x->array, &x->sizes->runs, lt_sizes_of(x)[1],
                                     k, upper);
  return run_on_one(run_triangle, &(triangle_args){k, upper}, result, x);
}

static lt_status measure_diag(const void *args, lt_shape *shape, const lt_tensor *x) {
  (void)args;
  return lt_shape_of_diag(shape, x);
}

static lt_status run_diag(const void *args, const lt_array *out, const lt_array *x) {
  (void)args;
  lt_fill(out, LT_BOOL, &(uint8_t){0});
  const lt_array diagonals = lt_diagonal(out);
  return lt_copy(&diagonals, x);
}

typedef struct {
  const lt_tensor *result, *x;
} diagonal_job;

static lt_status copy_diagonals(const void *argument, int64_t begin, int64_t end) {
  const diagonal_job *job = argument;
  const lt_sizes *sizes = job->x->sizes;
  const int64_t size = lt_dtype_size(lt_dtype_of(job->x));
  char *out = lt_element(&job->result->array, lt_example_start(job->result->sizes, begin));
  for (int64_t i = begin; i < end; i++) {
    const char *element = lt_element(&job->x->array, lt_example_start(sizes, i));
    const int64_t step = (lt_example_size(sizes, i, 1) + 1) * size;
    for (int64_t left = lt_example_rows(job->result->sizes, i); left > 0; left--) {
      lt_prefetch_ahead(element);
      lt_copy_exactly(out, element, size);
      element += step;
      out += size;
    }
  }
  return LT_OK;
}

// A matrix's diagonal is too small a part of it to be worth a stack.
lt_status lt_diag_batch(lt_tensor *result, const lt_tensor *x) {
  LT_TRY(lt_batch_measured(result, lt_dtype_of(x), measure_diag, NULL, &x, 1));
  const lt_effort effort = {.per_element = 4, .per_run = 16};
  if (lt_ndim(x) == 2)
    return lt_share_runs(&result->sizes->runs, effort, copy_diagonals, &(diagonal_job){result, x});
  return run_on_one(run_diag, NULL, result, x);
}

typedef struct {
  lt_id_rule rule; // with no count yet
  lt_ink ink;
} one_hot_args;

static lt_status run_one_hot(const void *argument, const lt_array *out, const lt_array *ids) {
  const one_hot_args *args = argument;
  lt_id_rule rule = args->rule;
  rule.count = out->shape[out->ndim - 1];
  return lt_one_hot(out, ids, &rule, args->ink);
}

// `largest` is left with the number of classes of each example.
static lt_status count_classes(lt_tensor *largest, const lt_tensor *ids, int64_t base) {
  LT_SCOPED_TENSOR lt_tensor numbers = {.sizes = lt_retain(ids->sizes)};
  LT_TRY(lt_whole_numbers(&numbers.array, ids));
  const lt_scalar none = lt_integer(-1);
  const lt_reduced_dims all = {.dims = lt_all_dims(lt_ndim(ids)), .whole = true};
  LT_TRY(lt_reduce_tensor(largest, LT_REDUCE_max, &numbers, all,
                          &(lt_reduce_options){.empty = &none}, LT_NOW));
  int64_t *classes = (int64_t *)largest->array.data;
  for (int64_t i = 0; i < ids->sizes->count; i++)
    classes[i] = lt_max(0, lt_capped_add(lt_max(classes[i], -1), 1 - base));
  return LT_OK;
}

lt_status lt_one_hot_batch(lt_tensor *result, const lt_tensor *ids, const lt_each *classes,
                           const lt_hot_options *options, int64_t examples) {
  one_hot_args args = {.rule = {.base = options->base, .skip_unknown = options->skip_unknown}};
  LT_TRY(lt_scalar_store(options->on, options->dtype, &args.ink.on));
  LT_TRY(lt_scalar_store(options->off, options->dtype, &args.ink.off));
  LT_SCOPED_TENSOR lt_tensor counted = {0};
  if (!classes) LT_TRY(count_classes(&counted, ids, options->base));
  const lt_each size = classes ? *classes : lt_own_for_each((const int64_t *)counted.array.data);
  lt_outline outline = lt_outline_of(ids, examples);
  LT_TRY(lt_outline_add(&outline, size, (lt_label){options->name, .dynamic = size.own != NULL}));
  LT_TRY(lt_batch_new(result, options->dtype, &outline, NULL));
  return run_on_one(run_one_hot, &args, result, ids);
}

// One of the results of a factorisation.
typedef struct {
  lt_factorisation which;
  int number;
} factor;

static lt_status measure_factor(const void *argument, lt_shape *shape, const lt_tensor *a) {
  const factor *f = argument;
  return lt_shape_of_factor(shape, f->which, f->number, a);
}

static lt_status run_factorise(const void *which, const lt_array *out, const lt_array *a) {
  return lt_fill_factors(out, *(const lt_factorisation *)which, a);
}

lt_status lt_factorise_batch(lt_tensor *const *results, lt_factorisation which,
                             const lt_tensor *a) {
  const int count = lt_factor_count(which);
  for (int k = 0; k < count; k++) {
    const lt_dtype dtype = lt_real_dtype(lt_dtype_of(a));
    LT_TRY(lt_batch_measured(results[k], dtype, measure_factor, &(factor){which, k}, &a, 1));
    results[k]->weak = lt_ndim(results[k]) == 0;
  }
  const lt_stacking stacking = {.run = run_factorise,
                                .args = &which,
                                .cost = ALGEBRA_COST,
                                .inputs = &a,
                                .input_count = 1,
                                .outputs = (const lt_tensor *const *)results,
                                .output_count = count};
  return lt_run_on_stacks(&stacking);
}
