// Operations that run on stacks of the examples that have one shape. See ragged/outline.h.
#pragma once

#include "ragged/outline.h"
#include "tensor/linalg.h"
#include "tensor/onehot.h"

// The outline has the counts, in place of sizes.
lt_status lt_tile_batch(lt_tensor *result, const lt_tensor *x, const lt_outline *counts);

lt_status lt_triangle_batch(lt_tensor *result, const lt_tensor *x, int64_t k, bool upper);
lt_status lt_diag_batch(lt_tensor *result, const lt_tensor *x);

// `classes` is NULL for as many as each example's largest id needs.
lt_status lt_one_hot_batch(lt_tensor *result, const lt_tensor *ids, const lt_each *classes,
                           const lt_hot_options *options, int64_t examples);

lt_status lt_factorise_batch(lt_tensor *const *results, lt_factorisation which, const lt_tensor *a);
