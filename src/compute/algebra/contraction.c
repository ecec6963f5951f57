// Multiplies two terms at a time, and always the pair whose product is smallest. Most pairs go as
// one stack of matrix products.
#include "compute/algebra/contraction.h"

#include <math.h>

#include "array/view.h"
#include "compute/algebra/matmul.h"
#include "compute/map.h"
#include "compute/reduce/reduce.h"

// Bit i stands for index i.
typedef __uint128_t index_set;

static index_set only(int index) { return (index_set)1 << index; }

static int count_of(index_set set) {
  return __builtin_popcountll((uint64_t)set) + __builtin_popcountll((uint64_t)(set >> 64));
}

// Removes the lowest index of a set that is not empty, and gives it.
static int take_lowest(index_set *set) {
  const uint64_t low_half = (uint64_t)*set;
  const uint64_t high_half = (uint64_t)(*set >> 64);
  *set &= *set - 1;
  return low_half ? __builtin_ctzll(low_half) : 64 + __builtin_ctzll(high_half);
}

// Elements that are reached by a stride for each index. The array gives their storage and dtype.
typedef struct {
  lt_array array;
  index_set indices;
  int64_t strides[LT_INDEX_COUNT];
} term;

// A sum of products, part of the way to its result.
typedef struct {
  term *terms;
  int count;            // of terms that are left
  index_set output;     // the indices of the result
  const int64_t *sizes; // of each index
  lt_dtype dtype;       // in which products and sums are taken
  const lt_array *out;
  const lt_indices *out_indices; // one for each of its dims
} contraction;

static void release_terms(contraction *c) {
  for (int k = 0; k < c->count; k++) lt_array_release(&c->terms[k].array);
}

#define SCOPED_CONTRACTION __attribute__((cleanup(release_terms)))

// Adds a dim to the view for each of these indices of the term, in order.
static lt_status add_dims(lt_array *view, const contraction *c, const term *t, index_set indices) {
  while (indices) {
    const int index = take_lowest(&indices);
    LT_TRY(lt_check_rank(view->ndim + 1));
    lt_add_dim(view, c->sizes[index], t->strides[index]);
  }
  return LT_OK;
}

// How many positions these indices have together. A double cannot overflow as an integer would.
static double size_of(const contraction *c, index_set indices) {
  double size = 1;
  while (indices) size *= (double)c->sizes[take_lowest(&indices)];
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

// Whether a term has just the indices of the output, and would lie in memory as that does.
static bool matches_output(const contraction *c, const term *t) {
  if (t->indices != c->output || c->out->dtype != c->dtype) return false;
  for (int d = 0; d < c->out->ndim; d++)
    if (c->out->shape[d] > 1 && c->out->strides[d] != t->strides[c->out_indices->of[d]])
      return false;
  return true;
}

// Indices, from the outermost to the innermost.
typedef struct {
  int count;
  int of[LT_INDEX_COUNT];
} index_order;

static void append_indices(index_order *order, index_set indices) {
  while (indices) order->of[order->count++] = take_lowest(&indices);
}

// A contiguous term, whose array has this shape. The last one to be made takes the output's own
// memory, if it can.
static lt_status new_term(term *t, const contraction *c, const index_order *order, int ndim,
                          const int64_t *shape, bool is_last) {
  LT_TRY(lt_check_shape(ndim, shape));
  int64_t stride = 1;
  for (int k = order->count - 1; k >= 0; k--) {
    const int index = order->of[k];
    t->indices |= only(index);
    t->strides[index] = stride;
    stride *= lt_max(c->sizes[index], 1);
  }
  if (!is_last || !matches_output(c, t)) return lt_array_new(&t->array, c->dtype, ndim, shape);
  t->array = lt_array_over(c->out->data, c->dtype, ndim, shape);
  return LT_OK;
}

// A stack of matrices. Each of its three dims stands for one group of indices.
static lt_status new_stack(term *t, const contraction *c, const index_set *groups, bool is_last) {
  index_order order = {0};
  int64_t shape[3];
  for (int g = 0; g < 3; g++) {
    append_indices(&order, groups[g]);
    shape[g] = dim_size_of(c, groups[g]);
  }
  return new_term(t, c, &order, 3, shape, is_last);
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
  LT_TRY(new_stack(&summed, c, (index_set[]){kept, 0, 0}, c->count == 1));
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
static void replace_pair(contraction *c, int a, int b, term *product) {
  replace(&c->terms[a], product);
  c->count--;
  replace(&c->terms[b], &c->terms[c->count]);
}

static lt_status multiply_as_matrices(contraction *c, int a, int b) {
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
  LT_TRY(new_stack(&product, c, (index_set[]){stacked, rows, columns}, c->count == 2));
  replace_pair(c, a, b, &product);
  return lt_matmul(&product.array, &left_stack, &right_stack);
}

// Inserts an index so that the term's strides fall from the outermost to the innermost.
static void insert_by_stride(index_order *order, const term *t, int index) {
  const int64_t stride = lt_abs(t->strides[index]);
  int at = order->count;
  while (at > 0 && lt_abs(t->strides[order->of[at - 1]]) < stride) {
    order->of[at] = order->of[at - 1];
    at--;
  }
  order->of[at] = index;
  order->count++;
}

// The order of the output, if these are its indices. Otherwise that of the term's memory.
static index_order order_for(const contraction *c, const term *t, index_set indices) {
  index_order order = {0};
  if (indices == c->output) {
    for (int d = 0; d < c->out_indices->count; d++)
      append_indices(&order, only(c->out_indices->of[d]));
    return order;
  }
  while (indices) insert_by_stride(&order, t, take_lowest(&indices));
  return order;
}

static lt_status multiply_elementwise(contraction *c, int a, int b) {
  const term *factors[] = {&c->terms[a], &c->terms[b]};
  const index_order order = order_for(c, factors[0], factors[0]->indices | factors[1]->indices);
  lt_array views[2];
  for (int k = 0; k < 2; k++) {
    lt_start_view(&views[k], &factors[k]->array);
    for (int d = 0; d < order.count; d++)
      lt_add_dim(&views[k], c->sizes[order.of[d]], factors[k]->strides[order.of[d]]);
  }
  term product = {0};
  LT_TRY(new_term(&product, c, &order, order.count, views[0].shape, c->count == 2));
  const lt_status status = lt_map(LT_OP_mul, c->dtype, &product.array, views);
  replace_pair(c, a, b, &product);
  LT_TRY(status);
  return sum_alone(c, a);
}

static bool has_contiguous_index(const contraction *c, const term *t, index_set indices) {
  while (indices) {
    const int index = take_lowest(&indices);
    if (c->sizes[index] > 1 && t->strides[index] == 1) return true;
  }
  return false;
}

// Matrices would have to be transposed if there is nothing to sum, or if the sums lie side by side.
static bool suits_elementwise(const contraction *c, int a, int b) {
  const term *left = &c->terms[a];
  const term *right = &c->terms[b];
  const index_set all = left->indices | right->indices;
  const index_set kept = all & needed_beyond(c, a, b);
  if (count_of(all) > LT_MAX_DIMS) return false;
  if (kept == all) return true;
  return left->indices == right->indices && has_contiguous_index(c, left, kept) &&
         has_contiguous_index(c, right, kept);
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
  if (suits_elementwise(c, best_a, best_b)) return multiply_elementwise(c, best_a, best_b);
  return multiply_as_matrices(c, best_a, best_b);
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
  if (count < 1) return lt_fail("there is nothing to multiply");
  term terms[LT_MOST_TERMS];
  SCOPED_CONTRACTION contraction c = {.terms = terms,
                                      .sizes = sizes,
                                      .dtype = lt_computed_as(out->dtype),
                                      .out = out,
                                      .out_indices = out_indices};
  for (int d = 0; d < out_indices->count; d++) c.output |= only(out_indices->of[d]);
  for (int k = 0; k < count; k++) add_term(&c, operands[k], &indices[k]);
  for (int k = 0; k < count; k++) LT_TRY(sum_alone(&c, k));
  while (c.count > 1) LT_TRY(multiply_cheapest(&c));
  if (c.terms[0].array.data == out->data) return LT_OK; // it was made in the output
  lt_array result;
  lt_start_view(&result, &c.terms[0].array);
  for (int d = 0; d < out->ndim; d++)
    lt_add_dim(&result, out->shape[d], c.terms[0].strides[out_indices->of[d]]);
  return lt_copy(out, &result);
}
