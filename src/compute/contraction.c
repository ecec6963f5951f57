// Multiplies two terms at a time, as one stack of matrix products, and always the pair whose
// product is smallest.
#include "compute/contraction.h"

#include <math.h>

#include "array/view.h"
#include "compute/map.h"
#include "compute/matmul.h"
#include "compute/reduce.h"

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
  int count;
  index_set output;
  const int64_t *sizes;
  lt_dtype dtype;
} contraction;

static void release_terms(contraction *c) {
  for (int k = 0; k < c->count; k++) lt_array_release(&c->terms[k].array);
}

static lt_status add_dims(lt_array *view, const contraction *c, const term *t, index_set indices) {
  for (int index = 0; index < LT_INDEX_COUNT; index++) {
    if (!(indices & only(index))) continue;
    LT_TRY(lt_check_rank(view->ndim + 1));
    lt_add_dim(view, c->sizes[index], t->strides[index]);
  }
  return LT_OK;
}

static double size_of(const contraction *c, index_set indices) {
  double size = 1;
  for (int index = 0; index < LT_INDEX_COUNT; index++)
    if (indices & only(index)) size *= (double)c->sizes[index];
  return size;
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
  for (int g = 0; g < 3; g++) shape[g] = (int64_t)fmin(size_of(c, groups[g]), 0x1p62);
  LT_TRY(lt_array_new(&t->array, c->dtype, 3, shape));
  t->indices = groups[0] | groups[1] | groups[2];
  for (int64_t g = 2, stride = 1; g >= 0; g--) {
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
  term *t = &c->terms[k], summed = {0};
  index_set kept = t->indices & needed_beyond(c, k, k);
  if (kept == t->indices) return LT_OK;
  lt_array view;
  lt_start_view(&view, &t->array);
  LT_TRY(add_dims(&view, c, t, kept));
  int first_summed = view.ndim;
  LT_TRY(add_dims(&view, c, t, t->indices & ~kept));
  LT_TRY(new_term(&summed, c, (index_set[]){kept, 0, 0}));
  lt_status status =
      lt_reduce(LT_REDUCE_sum, &summed.array, &view,
                lt_all_dims(view.ndim) & ~lt_all_dims(first_summed), &(lt_reduce_options){0});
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
    shape[g] = (int64_t)fmin(size_of(c, groups[g]), 0x1p62);
  }
  LT_TRY(lt_check_shape(view.ndim, view.shape));
  return lt_array_reshaped(stack, &view, 3, shape);
}

// Term `a` becomes the product, and the last term takes the place of `b`.
static lt_status multiply(contraction *c, int a, int b) {
  term *left = &c->terms[a], *right = &c->terms[b], product = {0};
  index_set shared = left->indices & right->indices, stacked = shared & needed_beyond(c, a, b);
  index_set rows = left->indices & ~shared, columns = right->indices & ~shared;
  LT_SCOPED_ARRAY lt_array left_stack = {0}, right_stack = {0};
  LT_TRY(as_stack(&left_stack, c, left, (index_set[]){stacked, rows, shared & ~stacked}));
  LT_TRY(as_stack(&right_stack, c, right, (index_set[]){stacked, shared & ~stacked, columns}));
  LT_TRY(new_term(&product, c, (index_set[]){stacked, rows, columns}));
  replace(left, &product);
  replace(right, &c->terms[--c->count]);
  return lt_matmul(&product.array, &left_stack, &right_stack);
}

static lt_status multiply_cheapest(contraction *c) {
  int best_a = 0, best_b = 1;
  double least = INFINITY;
  for (int a = 0; a < c->count; a++) {
    for (int b = a + 1; b < c->count; b++) {
      double size =
          size_of(c, (c->terms[a].indices | c->terms[b].indices) & needed_beyond(c, a, b));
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
    t->strides[indices->of[d]] += operand->shape[d] == 1 ? 0 : operand->strides[d];
  }
}

lt_status lt_sum_of_products(const lt_array *out, const lt_indices *out_indices,
                             const lt_array *const *operands, const lt_indices *indices, int count,
                             const int64_t *sizes) {
  __attribute__((cleanup(release_terms)))
  contraction c = {.sizes = sizes, .dtype = lt_computed_as(out->dtype)};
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
