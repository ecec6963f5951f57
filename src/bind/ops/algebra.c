// Products and linear algebra.
#include "bind/args/arguments.h"
#include "bind/args/ragged.h"
#include "bind/call/binding.h"
#include "compute/algebra/lapack.h"
#include "compute/algebra/sparse.h"
#include "compute/map.h"
#include "ragged/contract.h"
#include "ragged/stacked.h"
#include "tensor/contract.h"
#include "tensor/einsum.h"
#include "tensor/linalg.h"

static int matmul(lt_call *call) {
  const lt_tensor *a = lt_arg_operand(call, 1);
  const lt_tensor *b = lt_arg_operand(call, 2);
  return lt_finish(call, lt_matmul_tensor(lt_push_target(call), a, b));
}

static lt_array *arg_packed(lt_call *call, int index, lt_dtype dtype, int ndim) {
  const lt_array *given = &lt_arg_tensor(call, index)->array;
  if (given->ndim != ndim) lt_refuse_value(call, index, ndim == 1 ? "a vector" : "a matrix");
  lt_array *packed = &lt_temporary(call)->array;
  lt_check(call, lt_array_packed(packed, given, dtype));
  return packed;
}

// Given the count of their columns, it transposes the sparse rows first.
static int multiply_sparse(lt_call *call) {
  const lt_dtype dtype = lt_arg_dtype(call, 5) == LT_FLOAT32 ? LT_FLOAT32 : LT_FLOAT64;
  lt_sparse_rows rows;
  rows.starts = arg_packed(call, 1, LT_INT64, 1);
  rows.indices = arg_packed(call, 2, LT_INT64, 1);
  rows.values = arg_packed(call, 3, dtype, 1);
  const lt_array *matrix = arg_packed(call, 4, dtype, 2);
  if (rows.starts->shape[0] == 0 || rows.indices->shape[0] != rows.values->shape[0])
    lt_refuse(call, "the parts of the sparse rows do not fit");
  lt_array *result = &lt_push_result(call)->array;
  const bool is_transposed = lt_has_arg(call, 6);
  const int64_t count = rows.starts->shape[0] - 1;
  const int64_t shape[] = {is_transposed ? lt_arg_extent(call, 6).size : count, matrix->shape[1]};
  if (is_transposed && matrix->shape[0] != count) lt_refuse(call, "the matrix does not fit");
  lt_check(call, lt_array_new(result, dtype, 2, shape));
  if (is_transposed) return lt_finish(call, lt_multiply_sparse_transposed(result, rows, matrix));
  return lt_finish(call, lt_multiply_sparse(result, rows, matrix));
}

static int dot(lt_call *call) {
  const lt_tensor *a = lt_arg_operand(call, 1);
  const lt_tensor *b = lt_arg_operand(call, 2);
  return lt_finish(call, lt_dot(lt_push_target(call), a, b));
}

static int outer(lt_call *call) {
  const lt_tensor *a = lt_arg_operand(call, 1);
  const lt_tensor *b = lt_arg_operand(call, 2);
  return lt_finish(call, lt_outer(lt_push_target(call), a, b));
}

enum { BY_SPEC, BY_NAME };

static void read_contraction(lt_call *call, lt_contraction *contraction, lt_tensor_reader read) {
  const bool has_spec = call->variant == BY_SPEC;
  contraction->spec = has_spec ? lt_arg_string(call, 1, NULL) : NULL;
  contraction->count = has_spec ? call->count - 1 : 2;
  if (contraction->count > LT_MOST_TERMS)
    lt_refuse(call, "there are %d operands, and the limit is %d", contraction->count,
              LT_MOST_TERMS);
  const int first = has_spec ? 2 : 1;
  for (int k = 0; k < contraction->count; k++) contraction->operands[k] = read(call, first + k);
  contraction->name = has_spec ? NULL : lt_arg_string(call, 3, NULL);
}

static int contract(lt_call *call) {
  lt_contraction contraction;
  read_contraction(call, &contraction, lt_arg_tensor);
  return lt_finish(call, lt_contract(lt_push_result(call), &contraction));
}

enum { EXACT, LEAST_SQUARES };

static int solve(lt_call *call) {
  const lt_tensor *a = lt_arg_operand(call, 1);
  const lt_tensor *b = lt_arg_operand(call, 2);
  const bool least_squares = call->variant == LEAST_SQUARES;
  return lt_finish(call, lt_solve_tensor(lt_push_result(call), a, b, least_squares));
}

static int factorise(lt_call *call) {
  const lt_tensor *a = lt_arg_tensor(call, 1);
  lt_tensor *results[LT_MOST_FACTORS];
  int count = lt_factor_count(call->variant);
  for (int k = 0; k < count; k++) results[k] = lt_push_result(call);
  lt_check(call, lt_factorise(results, call->variant, a));
  return count;
}

const lt_function lt_algebra_functions[] = {
    {"matmul", "a, b", "out", matmul, LT_METHOD, 0},
    {"multiply_sparse:matmul", "indptr, indices, data, w, dtype, [columns]", NULL, multiply_sparse,
     LT_PRIVATE, 0},
    {"dot", "a, b", "", dot, LT_METHOD, 0},
    {"outer", "a, b", "", outer, LT_METHOD, 0},
    {"einsum", "spec, a, ...", NULL, contract, 0, BY_SPEC},
    {"contract", "a, b, name", "", contract, LT_METHOD, BY_NAME},
    {"solve", "a, b", "", solve, LT_METHOD, EXACT},
    {"lstsq", "a, b", "", solve, LT_METHOD, LEAST_SQUARES},
    {"inv", "a", "", factorise, LT_METHOD, LT_INV},
    {"det", "a", "", factorise, LT_METHOD, LT_DET},
    {"cholesky", "a", "", factorise, LT_METHOD, LT_CHOLESKY},
    {"qr", "a", "", factorise, LT_METHOD, LT_QR},
    {"svd", "a", "", factorise, LT_METHOD, LT_SVD},
    {"eigh", "a", "", factorise, LT_METHOD, LT_EIGH},
    {"eig", "a", "", factorise, LT_METHOD, LT_EIG},
    {"slogdet", "a", "", factorise, LT_METHOD, LT_SLOGDET},
    {"singular_values", "a", "", factorise, LT_INNER, LT_SINGULAR_VALUES},
    {"loose_svd", "a", "", factorise, LT_INNER, LT_LOOSE_SVD},
    {0},
};

static int contract_batches(lt_call *call) {
  lt_contraction contraction;
  read_contraction(call, &contraction, lt_arg_ragged);
  return lt_finish(call, lt_contract_batches(lt_push_result(call), &contraction));
}

static int factorise_batches(lt_call *call) {
  const lt_tensor *a = lt_arg_ragged(call, 1);
  lt_tensor *results[LT_MOST_FACTORS];
  const int count = lt_factor_count(call->variant);
  for (int k = 0; k < count; k++) results[k] = lt_push_result(call);
  lt_check(call, lt_factorise_batch(results, call->variant, a));
  return count;
}

const lt_batch_function lt_algebra_batch_functions[] = {
    {"einsum", contract_batches},
    {"contract", contract_batches},
    {"inv", factorise_batches},
    {"det", factorise_batches},
    {"cholesky", factorise_batches},
    {"qr", factorise_batches},
    {"svd", factorise_batches},
    {"eigh", factorise_batches},
    {"eig", factorise_batches},
    {"slogdet", factorise_batches},
    {"singular_values", factorise_batches},
    {"loose_svd", factorise_batches},
    {0},
};
