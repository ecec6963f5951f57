// Multiplies two terms at a time, as one stack of matrix products, and always the pair whose
// product is smallest.
#include "compute/contraction.h"

#include <math.h>

#include "array/view.h"
#include "compute/map.h"
#include "compute/matmul.h"
#include "compute/reduce.h"

// Bit i stands for index i.
typedef __uint128_t index_set;

static index_set only(int index) { return (index_set)1 << index; }

// Elements that are reached by a stride for each index. The array gives their storage and dtype.
typedef struct {
  lt_array array;
  index_set indices;
  int64_t strides[LT_INDEX_COUNT];
} term;

typedef struct {
  term terms[LT_MOST_TERMS];
  int count;            // of terms that are left
  index_set output;     // the indices of the result
  const int64_t *sizes; // of each index
  lt_dtype dtype;       // in which products and sums are taken
} contraction;

static void release_terms(contraction *c) {
  for (int k = 0; k < c->count; k++) lt_array_release(&c->terms[k].array);
}

#define SCOPED_CONTRACTION __attribute__((cleanup(release_terms)))

// Adds a dim to the view for each of these indices of the term, in order.
static lt_status add_dims(lt_array *view, const contraction *c, const term *t, index_set indices) {
  for (int index = 0; index < LT_INDEX_COUNT; index++) {
    if (!(indices & only(index))) continue;
    LT_TRY(lt_check_rank(view->ndim + 1));
    lt_add_dim(view, c->sizes[index], t->strides[index]);
  }
  return LT_OK;
}

// How many positions these indices have together. A double cannot overflow as an integer would.
static double size_of(const contraction *c, index_set indices) {
  double size = 1;
  for (int index = 0; index < LT_INDEX_COUNT; index++)
    if (indices & only(index)) size *= (double)c->sizes[index];
  return size;
}

// The same, as the size of a dim. One that is too large stops at a size that no shape accepts.
static int64_t dim_size_of(const contraction *c, index_set indices) {
  return (int64_t)fmin(size_of(c, indices), 0x1p62);
}

// The indices that the output needs, or any term but these two.
static index_set needed_beyond(const contraction *c, int a, int b) {
  index_set needed = c->output;
  for (int k = 0; k < c->count; k++)
    if (k != a && k != b) needed |= c->terms[k].indices;
  return needed;
}

// A contiguous term, whose dims are three groups of indices one after another.
static lt_status new_term(term *t, const contraction *c, const index_set *groups) {
  int64_t shape[3];
  for (int g = 0; g < 3; g++) shape[g] = dim_size_of(c, groups[g]);
  LT_TRY(lt_array_new(&t->array, c->dtype, 3, shape));
  t->indices = groups[0] | groups[1] | groups[2];
  int64_t stride = 1;
  for (int g = 2; g >= 0; g--) {
    for (int index = LT_INDEX_COUNT - 1; index >= 0; index--) {
      if (!(groups[g] & only(index))) continue;
      t->strides[index] = stride;
      stride *= lt_max(c->sizes[index], 1);
    }
  }
  return LT_OK;
}

static void replace(term *t, term *by) {
  lt_array_release(&t->array);
  *t = *by;
}

// Sums over the indices that nothing else needs.
static lt_status sum_alone(contraction *c, int k) {
  term *t = &c->terms[k];
  term summed = {0};
  index_set kept = t->indices & needed_beyond(c, k, k);
  if (kept == t->indices) return LT_OK;
  lt_array view;
  lt_start_view(&view, &t->array);
  LT_TRY(add_dims(&view, c, t, kept));
  int first_summed = view.ndim;
  LT_TRY(add_dims(&view, c, t, t->indices & ~kept));
  LT_TRY(new_term(&summed, c, (index_set[]){kept, 0, 0}));
  const lt_dim_set dims = lt_all_dims(view.ndim) & ~lt_all_dims(first_summed);
  lt_status status = lt_reduce(LT_REDUCE_sum, &summed.array, &view, dims, &(lt_reduce_options){0});
  replace(t, &summed);
  return status;
}

// The term as a stack of matrices, copied only if strides cannot express that.
static lt_status as_stack(lt_array *stack, const contraction *c, const term *t,
                          const index_set *groups) {
  lt_array view;
  int64_t shape[3];
  lt_start_view(&view, &t->array);
  for (int g = 0; g < 3; g++) {
    LT_TRY(add_dims(&view, c, t, groups[g]));
    shape[g] = dim_size_of(c, groups[g]);
  }
  LT_TRY(lt_check_shape(view.ndim, view.shape));
  return lt_array_reshaped(stack, &view, 3, shape);
}

// Term `a` becomes the product, and the last term takes the place of `b`.
static lt_status multiply(contraction *c, int a, int b) {
  term *left = &c->terms[a];
  term *right = &c->terms[b];
  const index_set shared = left->indices & right->indices;
  const index_set stacked = shared & needed_beyond(c, a, b);
  const index_set summed = shared & ~stacked;
  const index_set rows = left->indices & ~shared;
  const index_set columns = right->indices & ~shared;
  LT_SCOPED_ARRAY lt_array left_stack = {0}, right_stack = {0};
  LT_TRY(as_stack(&left_stack, c, left, (index_set[]){stacked, rows, summed}));
  LT_TRY(as_stack(&right_stack, c, right, (index_set[]){stacked, summed, columns}));
  term product = {0};
  LT_TRY(new_term(&product, c, (index_set[]){stacked, rows, columns}));
  replace(left, &product);
  c->count--;
  replace(right, &c->terms[c->count]);
  return lt_matmul(&product.array, &left_stack, &right_stack);
}

static lt_status multiply_cheapest(contraction *c) {
  int best_a = 0;
  int best_b = 1;
  double least = INFINITY;
  for (int a = 0; a < c->count; a++) {
    for (int b = a + 1; b < c->count; b++) {
      const index_set in_either = c->terms[a].indices | c->terms[b].indices;
      const double size = size_of(c, in_either & needed_beyond(c, a, b));
      if (size >= least) continue;
      least = size;
      best_a = a;
      best_b = b;
    }
  }
  return multiply(c, best_a, best_b);
}

static void add_term(contraction *c, const lt_array *operand, const lt_indices *indices) {
  term *t = &c->terms[c->count++];
  *t = (term){0};
  lt_array_share(&t->array, operand);
  for (int d = 0; d < indices->count; d++) {
    t->indices |= only(indices->of[d]);
    // The strides of a repeated index add up, which takes the diagonal. A size of 1 is broadcast.
    if (operand->shape[d] != 1) t->strides[indices->of[d]] += operand->strides[d];
  }
}

lt_status lt_sum_of_products(const lt_array *out, const lt_indices *out_indices,
                             const lt_array *const *operands, const lt_indices *indices, int count,
                             const int64_t *sizes) {
  SCOPED_CONTRACTION contraction c = {.sizes = sizes, .dtype = lt_computed_as(out->dtype)};
  for (int d = 0; d < out_indices->count; d++) c.output |= only(out_indices->of[d]);
  for (int k = 0; k < count; k++) add_term(&c, operands[k], &indices[k]);
  for (int k = 0; k < count; k++) LT_TRY(sum_alone(&c, k));
  while (c.count > 1) LT_TRY(multiply_cheapest(&c));
  lt_array result;
  lt_start_view(&result, &c.terms[0].array);
  for (int d = 0; d < out->ndim; d++)
    lt_add_dim(&result, out->shape[d], c.terms[0].strides[out_indices->of[d]]);
  return lt_copy(out, &result);
}
