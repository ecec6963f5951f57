// Products and linear algebra.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "compute/lapack.h"
#include "tensor/contract.h"
#include "tensor/einsum.h"
#include "tensor/linalg.h"

static int matmul(lt_call *call) {
  const lt_tensor *a = lt_arg_operand(call, 1);
  const lt_tensor *b = lt_arg_operand(call, 2);
  return lt_finish(call, lt_matmul_tensor(lt_push_target(call), a, b));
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

static int einsum(lt_call *call) {
  const char *spec = lt_arg_string(call, 1, NULL);
  const lt_tensor *operands[LT_MOST_TERMS];
  int count = call->count - 1;
  if (count > LT_MOST_TERMS)
    lt_refuse(call, "there are %d operands, and the limit is %d", count, LT_MOST_TERMS);
  for (int k = 0; k < count; k++) operands[k] = lt_arg_tensor(call, k + 2);
  return lt_finish(call, lt_einsum(lt_push_result(call), spec, operands, count));
}

static int contract(lt_call *call) {
  const lt_tensor *a = lt_arg_tensor(call, 1);
  const lt_tensor *b = lt_arg_tensor(call, 2);
  const char *name = lt_arg_string(call, 3, NULL);
  return lt_finish(call, lt_contract(lt_push_result(call), a, b, name));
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
    {"dot", "a, b", "", dot, LT_METHOD, 0},
    {"outer", "a, b", "", outer, LT_METHOD, 0},
    {"einsum", "spec, a, ...", NULL, einsum, 0, 0},
    {"contract", "a, b, name", "", contract, LT_METHOD, 0},
    {"solve", "a, b", "", solve, LT_METHOD, EXACT},
    {"lstsq", "a, b", "", solve, LT_METHOD, LEAST_SQUARES},
    {"inv", "a", "", factorise, LT_METHOD, LT_INV},
    {"det", "a", "", factorise, LT_METHOD, LT_DET},
    {"cholesky", "a", "", factorise, LT_METHOD, LT_CHOLESKY},
    {"qr", "a", "", factorise, LT_METHOD, LT_QR},
    {"svd", "a", "", factorise, LT_METHOD, LT_SVD},
    {"eigh", "a", "", factorise, LT_METHOD, LT_EIGH},
    {0},
};
