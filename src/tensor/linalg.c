// The shapes and names of what LAPACK gives.
#include "tensor/linalg.h"

#include "compute/algebra/lapack.h"
#include "tensor/contract.h"
#include "tensor/plan.h"

enum { SOLVE_COST = 32 }; // simple operations for each element

static lt_status check_matrix(const lt_tensor *a) {
  int ndim = lt_ndim(a);
  if (ndim < 2) return lt_fail("needs a matrix, not shape %s", lt_describe(a).chars);
  return lt_check_lapack_size(lt_sizes_of(a)[ndim - 2], lt_sizes_of(a)[ndim - 1]);
}

static lt_status check_square(const lt_array *a) {
  if (a->shape[a->ndim - 2] == a->shape[a->ndim - 1]) return LT_OK;
  return lt_fail("needs a square matrix, not shape %s", lt_shape_text(a).chars);
}

// The operands are a and b.
static lt_status solve_each(lt_routine routine, const lt_array *out, const lt_array *operands) {
  const lt_array *a = &operands[0];
  const lt_array *b = &operands[1];
  const int leading = a->ndim - 2;
  if (a->shape[leading] != b->shape[leading])
    return lt_fail("a has %" PRId64 " rows, but b has %" PRId64, a->shape[leading],
                   b->shape[leading]);
  return lt_for_each_matrix(routine, leading, out, 1, operands, 2);
}

static lt_status run_solve(const void *least_squares, const lt_array *out,
                           const lt_array *operands) {
  if (*(const bool *)least_squares) return solve_each(lt_least_squares, out, operands);
  LT_TRY(check_square(&operands[0]));
  return solve_each(lt_solve, out, operands);
}

lt_status lt_solve_tensor(lt_tensor *result, const lt_tensor *a, const lt_tensor *b,
                          bool least_squares) {
  LT_TRY(check_matrix(a));
  const bool b_is_matrix = lt_ndim(b) != 1;
  const int b_core = b_is_matrix ? 2 : 1;
  if (b_is_matrix) LT_TRY(check_matrix(b));
  LT_TRY(lt_check_contracted(a, lt_ndim(a) - 2, b, lt_ndim(b) - b_core));
  lt_plan plan;
  lt_plan_start(&plan, run_solve, &least_squares,
                lt_real_dtype(lt_promote(lt_dtype_of(a), lt_dtype_of(b))));
  plan.cost = SOLVE_COST;
  lt_plan_operand(&plan, a, 2);
  lt_plan_operand(&plan, b, b_core);
  LT_TRY(lt_plan_loop(&plan));
  LT_TRY(lt_plan_keep(&plan, 0, lt_ndim(a) - 1));
  if (b_is_matrix) LT_TRY(lt_plan_keep(&plan, 1, lt_ndim(b) - 1));
  return lt_plan_execute(&plan, result);
}

static const struct {
  lt_routine routine;
  bool square; // the input must be
  // The last dims of each result, a letter for each: R and C are the input's rows and columns, and
  // k is a new dim as large as the smaller of them. 2 makes the numbers complex.
  const char *results[LT_MOST_FACTORS];
} factorisations[] = {
    [LT_INV] = {.routine = lt_invert, .square = true, .results = {"CR"}},
    [LT_DET] = {.routine = lt_determinant, .square = true, .results = {""}},
    [LT_CHOLESKY] = {.routine = lt_cholesky, .square = true, .results = {"RC"}},
    [LT_QR] = {.routine = lt_qr, .results = {"Rk", "kC"}},
    [LT_SVD] = {.routine = lt_svd, .results = {"Rk", "k", "kC"}},
    [LT_EIGH] = {.routine = lt_eigh, .square = true, .results = {"k", "Rk"}},
    [LT_SLOGDET] = {.routine = lt_log_determinant, .square = true, .results = {"", ""}},
    [LT_EIG] = {.routine = lt_eig, .square = true, .results = {"k2", "Rk2"}},
    [LT_SINGULAR_VALUES] = {.routine = lt_singular_values, .results = {"k"}},
    [LT_LOOSE_SVD] = {.routine = lt_loose_svd, .results = {"Rk", "k", "kC"}},
};

int lt_factor_count(lt_factorisation which) {
  int count = 0;
  while (count < LT_MOST_FACTORS && factorisations[which].results[count]) count++;
  return count;
}

static lt_shape factor_shape(const lt_tensor *a, const char *letters) {
  const lt_shape input = lt_shape_of(a);
  const int row_dim = input.ndim - 2;
  const int column_dim = input.ndim - 1;
  lt_shape shape = input;
  shape.ndim = row_dim;
  for (const char *letter = letters; *letter; letter++) {
    const int d = shape.ndim++;
    if (*letter == '2') {
      shape.sizes[d] = 2;
      shape.labels[d] = (lt_label){0};
    } else if (*letter == 'k') {
      bool dynamic = input.labels[row_dim].dynamic || input.labels[column_dim].dynamic;
      shape.sizes[d] = lt_min(input.sizes[row_dim], input.sizes[column_dim]);
      shape.labels[d] = (lt_label){.dynamic = dynamic};
    } else {
      int from = *letter == 'R' ? row_dim : column_dim;
      shape.sizes[d] = input.sizes[from];
      shape.labels[d] = input.labels[from];
    }
  }
  return shape;
}

lt_status lt_shape_of_factor(lt_shape *shape, lt_factorisation which, int factor,
                             const lt_tensor *a) {
  LT_TRY(check_matrix(a));
  if (factorisations[which].square) LT_TRY(check_square(&a->array));
  if (which == LT_EIG) LT_TRY(lt_check_rank(lt_ndim(a) + 1));
  *shape = factor_shape(a, factorisations[which].results[factor]);
  return LT_OK;
}

lt_status lt_fill_factors(const lt_array *out, lt_factorisation which, const lt_array *a) {
  const lt_routine routine = factorisations[which].routine;
  return lt_for_each_matrix(routine, a->ndim - 2, out, lt_factor_count(which), a, 1);
}

lt_status lt_factorise(lt_tensor *const *results, lt_factorisation which, const lt_tensor *a) {
  lt_array out[LT_MOST_FACTORS];
  for (int k = 0; k < lt_factor_count(which); k++) {
    lt_shape shape;
    LT_TRY(lt_shape_of_factor(&shape, which, k, a));
    LT_TRY(lt_tensor_new(results[k], lt_real_dtype(lt_dtype_of(a)), &shape));
    results[k]->weak = shape.ndim == 0;
    out[k] = results[k]->array;
  }
  return lt_fill_factors(out, which, &a->array);
}
