// The shape of each example of a plan's result. Most results share the sizes of an operand, or have
// one shape for all, and then there is no work for each example.
#include "tensor/batch.h"
#include "tensor/plan.h"

static lt_status count_examples(const lt_plan *plan, int64_t *count) {
  *count = -1;
  for (int k = 0; k < plan->count; k++) {
    const lt_sizes *sizes = plan->operands[k]->sizes;
    if (!sizes) continue;
    if (*count >= 0) LT_TRY(lt_check_counts(*count, sizes->count));
    *count = sizes->count;
  }
  return LT_OK;
}

// The sizes of one dim of the result.
typedef struct {
  lt_each sizes;
  int64_t *block; // which holds them, unless they are an operand's
} column;

typedef struct {
  column of[LT_MAX_DIMS];
  int count;
} columns;

static void release_columns(columns *all) {
  for (int d = 0; d < all->count; d++) lt_release(all->of[d].block);
}

static bool is_all_ones(lt_each sizes) { return !sizes.own && sizes.same == 1; }

// Afterwards the column has a block of its own, whose numbers are not set.
static lt_status own_column(column *c, int64_t count) {
  if (!c->block) LT_ALLOC(c->block, count);
  c->sizes = lt_own_for_each(c->block);
  return LT_OK;
}

static lt_status broadcast_with(column *c, lt_each other, int64_t count) {
  const lt_each so_far = c->sizes;
  if (is_all_ones(so_far)) c->sizes = other;
  if (is_all_ones(so_far) || is_all_ones(other) || lt_each_equal(so_far, other, count))
    return LT_OK;
  if (!so_far.own && !other.own) return LT_PER_EXAMPLE;
  LT_TRY(own_column(c, count));
  for (int64_t i = 0; i < count; i++) {
    const int64_t a = lt_each_at(so_far, i);
    const int64_t b = lt_each_at(other, i);
    if (a != b && a != 1 && b != 1) return LT_PER_EXAMPLE;
    c->block[i] = a == 1 ? b : a;
  }
  return LT_OK;
}

static lt_status add_to_column(column *c, int64_t change, int64_t count) {
  const lt_each so_far = c->sizes;
  if (!so_far.own) c->sizes.same = lt_max(0, so_far.same + change);
  if (!so_far.own || change == 0) return LT_OK;
  if (so_far.lengths && so_far.lengths->smallest + so_far.same + change >= 0) {
    c->sizes.same += change;
    return LT_OK;
  }
  LT_TRY(own_column(c, count));
  for (int64_t i = 0; i < count; i++) c->block[i] = lt_max(0, lt_each_at(so_far, i) + change);
  return LT_OK;
}

static lt_status size_dim(column *c, const lt_plan *plan, const lt_plan_dim *dim, int64_t count) {
  bool is_fed = false;
  for (int k = 0; k < plan->count; k++) {
    if (dim->from[k] < 0) continue;
    LT_TRY(broadcast_with(c, lt_size_in_each(plan->operands[k], dim->from[k]), count));
    is_fed = true;
  }
  if (is_fed) return add_to_column(c, dim->size, count);
  c->sizes = lt_same_for_each(dim->size);
  return LT_OK;
}

lt_status lt_plan_sizes(const lt_plan *plan, lt_sizes **sizes) {
  int64_t count;
  LT_TRY(count_examples(plan, &count));
  __attribute__((cleanup(release_columns))) columns all;
  all.count = 0;
  lt_each dims[LT_MAX_DIMS];
  // A scalar has no dims, but the compiler cannot tell that none is read.
  dims[0] = lt_same_for_each(1);
  for (int d = 0; d < plan->ndim; d++) {
    all.of[all.count++] = (column){.sizes = lt_same_for_each(1)};
    LT_TRY(size_dim(&all.of[d], plan, &plan->dims[d], count));
    dims[d] = all.of[d].sizes;
  }
  for (int k = 0; k < plan->count; k++) {
    if (!lt_has_own_sizes(plan->operands[k], plan->ndim, dims)) continue;
    *sizes = lt_retain(plan->operands[k]->sizes);
    return LT_OK;
  }
  return lt_sizes_of_dims(sizes, count, plan->ndim, dims);
}
