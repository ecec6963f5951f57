// Sums of products over indexed dims, for plain tensors. They are lowered to matrix products.
#pragma once

#include "compute/algebra/contraction.h"
#include "tensor/tensor.h"

// A call of einsum, or of contract.
typedef struct {
  const char *spec; // NumPy's notation, with "..." and with or without "->"; or NULL
  // With no spec, two operands are summed over the dim of this name. Any other name that both have
  // is a dim of the result, once.
  const char *name;
  const lt_tensor *operands[LT_MOST_TERMS];
  int count;
} lt_contraction;

lt_status lt_contract(lt_tensor *result, const lt_contraction *contraction);

// The same, once every dim has its index.
typedef struct {
  lt_indices operands[LT_MOST_TERMS];
  lt_indices output;
  int64_t sizes[LT_INDEX_COUNT];   // of each index
  lt_label labels[LT_INDEX_COUNT]; // of each index
  int uses[LT_INDEX_COUNT];        // how many dims of the operands have each index
  int spare_dims;                  // the most that any "..." stands for
} lt_expression;

lt_status lt_parse_contraction(lt_expression *e, const lt_contraction *contraction);
lt_shape lt_shape_of_expression(const lt_expression *e);
