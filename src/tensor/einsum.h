// Sums of products over indexed dims, for plain tensors. They are lowered to matrix products.
#pragma once

#include "compute/contraction.h"
#include "tensor/tensor.h"

// NumPy's notation, with "..." and with or without "->".
lt_status lt_einsum(lt_tensor *result, const char *spec, const lt_tensor *const *operands,
                    int count);

// Sums over the dim of this name. Any other name that both have is a dim of the result, once.
lt_status lt_contract(lt_tensor *result, const lt_tensor *a, const lt_tensor *b, const char *name);
