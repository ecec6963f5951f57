// Products and linear algebra.
#include "bind/arguments.h"
#include "bind/families.h"
#include "tensor/contract.h"

static int matmul(lt_call *call) {
  const lt_tensor *a = lt_arg_operand(call, 1), *b = lt_arg_operand(call, 2);
  return lt_finish(call, lt_matmul_tensor(lt_push_target(call), a, b));
}

const lt_function lt_algebra_functions[] = {
    {"matmul", "a, b", "out", matmul, LT_METHOD, 0},
    {0},
};
