// Positions that are drawn in proportion to weights.
#pragma once

#include "tensor/tensor.h"

// For each of some uniform numbers from 0 up to 1, the position from 1 at which that share of its
// row's weights is reached. Both have the same leading dims, and every row of weights has a
// positive one.
lt_status lt_pick_by_weight(lt_tensor *result, const lt_tensor *weights, const lt_tensor *shares);
