// The matrix products of short examples, each where it lies. Their shapes are so many that stacks
// of them would be small, and would cost more to make than to multiply.
#pragma once

#include "tensor/tensor.h"

// A batch of matrices or of vectors. A vector is a column, unless it is transposed.
typedef struct {
  const lt_tensor *batch;
  bool is_transposed;
} lt_factor;

// Whether lt_multiply_examples takes these, for a result of this dtype.
bool lt_can_multiply_examples(lt_factor a, lt_factor b, lt_dtype dtype);

// The result has its sizes and its memory.
lt_status lt_multiply_examples(const lt_tensor *result, lt_factor a, lt_factor b);
