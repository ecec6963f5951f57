// The dtype that an operation works in, given operands that may stand for Lua values.
#pragma once

#include "kernel/ops.h"
#include "tensor/tensor.h"

static inline bool lt_is_lua_value(const lt_tensor *t) { return t->weak && !lt_is_batch(t); }

typedef struct {
  lt_dtype dtype;                    // that the operation works in
  lt_dtype weak_as[LT_MAX_OPERANDS]; // what each operand becomes, if it is weak
  bool mixed_signs;                  // a comparison of a uint64 with a signed integer
} lt_promotion;

lt_status lt_promote_operands(lt_promotion *promotion, lt_op op, const lt_tensor *const *operands);

// The dtype that holds the values of them all. There is at least one.
lt_dtype lt_common_dtype(const lt_tensor *const *tensors, int64_t count);

// The same, for values that are only to be stored, and so cannot wrap.
lt_dtype lt_dtype_to_store(const lt_tensor *const *tensors, int64_t count);
