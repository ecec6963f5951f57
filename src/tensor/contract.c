// Plans matrix products.
#include "tensor/contract.h"

#include "array/view.h"
#include "compute/algebra/matmul.h"
#include "compute/map.h"
#include "tensor/plan.h"
#include "tensor/products.h"

typedef struct {
  bool a_is_vector, b_is_vector;
  lt_factor a, b;
} matmul_args;

// Turns the last dim into a matrix of one column.
static void make_column(lt_array *x) { lt_add_dim(x, 1, 0); }

// Turns the last dim into a matrix of one row.
static void make_row(lt_array *x) {
  make_column(x);
  *x = lt_transposed(x, x->ndim - 2, x->ndim - 1);
}

static lt_status run_matmul(const void *argument, const lt_array *out, const lt_array *operands) {
  const matmul_args *args = argument;
  lt_array a = operands[0];
  lt_array b = operands[1];
  lt_array product = *out;
  const int vector_count = args->a_is_vector + args->b_is_vector; // each adds a dim to the product
  LT_TRY(lt_check_rank(out->ndim + vector_count));
  if (args->b_is_vector) {
    make_column(&b);
    make_column(&product);
  }
  if (args->a_is_vector) {
    make_row(&a);
    make_row(&product);
  }
  const int64_t columns = a.shape[a.ndim - 1];
  const int64_t rows = b.shape[b.ndim - 2];
  if (columns == rows) return lt_matmul(&product, &a, &b);
  return lt_fail("shapes %s and %s cannot be multiplied: %" PRId64 " columns meet %" PRId64 " rows",
                 lt_shape_text(&operands[0]).chars, lt_shape_text(&operands[1]).chars, columns,
                 rows);
}

static lt_status run_on_examples(const void *argument, const lt_tensor *result, const lt_array *x,
                                 const lt_runs *runs) {
  (void)x;
  (void)runs;
  const matmul_args *args = argument;
  return lt_multiply_examples(result, args->a, args->b);
}

lt_status lt_check_contracted(const lt_tensor *a, int a_dim, const lt_tensor *b, int b_dim) {
  lt_label label = lt_label_of(a, a_dim);
  if (lt_unify(&label, lt_label_of(b, b_dim))) return LT_OK;
  return lt_fail("shapes %s and %s would contract \"%s\" with \"%s\"; use rename or transpose",
                 lt_describe(a).chars, lt_describe(b).chars, label.name,
                 lt_label_of(b, b_dim).name);
}

// The plan's cost for an element that is a sum of this many products.
static int cost_of_sum(int64_t products) {
  enum { PRODUCTS_PER_OPERATION = 8, HIGHEST_COST = 1024 };
  return (int)lt_min(1 + products / PRODUCTS_PER_OPERATION, HIGHEST_COST);
}

lt_status lt_matmul_tensor(lt_tensor *result, const lt_tensor *a, const lt_tensor *b) {
  int a_ndim = lt_ndim(a);
  int b_ndim = lt_ndim(b);
  if (a_ndim == 0 || b_ndim == 0)
    return lt_fail("shapes %s and %s cannot be multiplied; for a scalar, use *",
                   lt_describe(a).chars, lt_describe(b).chars);
  matmul_args args = {.a_is_vector = a_ndim == 1, .b_is_vector = b_ndim == 1};
  LT_TRY(lt_check_contracted(a, a_ndim - 1, b, args.b_is_vector ? 0 : b_ndim - 2));
  lt_plan plan;
  lt_plan_start(&plan, run_matmul, &args, lt_promote(lt_dtype_of(a), lt_dtype_of(b)));
  plan.writes = LT_WRITES_CONTIGUOUS;
  plan.cost = cost_of_sum(lt_sizes_of(a)[a_ndim - 1]);
  args.a = (lt_factor){a, .is_transposed = args.a_is_vector};
  args.b = (lt_factor){b, .is_transposed = false};
  if (lt_can_multiply_examples(args.a, args.b, plan.dtype)) plan.run_many = run_on_examples;
  // When b is the same for every example, each row of a is planned as a vector of its own. The rows
  // are then a loop dim, so examples with different numbers of them join into a single product.
  bool by_rows = a_ndim == 2 && b_ndim <= 2 && lt_is_batch(a) && !lt_is_batch(b);
  if (by_rows) args.a_is_vector = true;
  lt_plan_operand(&plan, a, args.a_is_vector ? 1 : 2);
  lt_plan_operand(&plan, b, args.b_is_vector ? 1 : 2);
  LT_TRY(lt_plan_loop(&plan));
  if (!args.a_is_vector) LT_TRY(lt_plan_keep(&plan, 0, a_ndim - 2));
  if (!args.b_is_vector) LT_TRY(lt_plan_keep(&plan, 1, b_ndim - 1));
  return lt_plan_execute(&plan, result);
}

lt_status lt_dot(lt_tensor *result, const lt_tensor *a, const lt_tensor *b) {
  if (lt_ndim(a) != 1 || lt_ndim(b) != 1)
    return lt_fail("needs two vectors, not shapes %s and %s; for matrices, use matmul",
                   lt_describe(a).chars, lt_describe(b).chars);
  LT_TRY(lt_matmul_tensor(result, a, b));
  result->weak = true;
  return LT_OK;
}

static lt_status run_outer(const void *args, const lt_array *out, const lt_array *operands) {
  (void)args;
  lt_array column = operands[0];
  lt_array row = operands[1];
  make_column(&column);
  make_row(&row);
  lt_array both[] = {lt_broadcast(&column, out->ndim, out->shape),
                     lt_broadcast(&row, out->ndim, out->shape)};
  return lt_map(LT_OP_mul, out->dtype, out, both);
}

// For a plan in which the dim of `a` is a loop dim, and b is the same for all.
static lt_status run_outer_by_rows(const void *args, const lt_array *out,
                                   const lt_array *operands) {
  (void)args;
  lt_array column = operands[0];
  make_column(&column);
  lt_array both[] = {lt_broadcast(&column, out->ndim, out->shape),
                     lt_broadcast(&operands[1], out->ndim, out->shape)};
  return lt_map(LT_OP_mul, out->dtype, out, both);
}

lt_status lt_outer(lt_tensor *result, const lt_tensor *a, const lt_tensor *b) {
  LT_TRY(lt_check_vector(a, "a"));
  LT_TRY(lt_check_vector(b, "b"));
  lt_plan plan;
  const bool by_rows = lt_is_batch(a) && !lt_is_batch(b); // as in a matrix product
  const lt_dtype dtype = lt_promote(lt_dtype_of(a), lt_dtype_of(b));
  lt_plan_start(&plan, by_rows ? run_outer_by_rows : run_outer, NULL, dtype);
  lt_plan_operand(&plan, a, by_rows ? 0 : 1);
  lt_plan_operand(&plan, b, by_rows ? LT_WHOLE : 1);
  LT_TRY(by_rows ? lt_plan_loop(&plan) : lt_plan_keep(&plan, 0, 0));
  LT_TRY(lt_plan_keep(&plan, 1, 0));
  return lt_plan_execute(&plan, result);
}
