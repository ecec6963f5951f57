// What the layers share for working on one matrix of a stack, a block at a time.
#pragma once

#include "array/view.h"
#include "compute/map.h"
#include "tensor/labels.h"

// The matrix at an index among the leading dims.
static inline lt_array lt_matrix_at(const lt_array *stack, int64_t index) {
  const int leading = stack->ndim - 2;
  const lt_array places = lt_only_dims(stack, lt_all_dims(leading));
  lt_array matrix = lt_only_dims(stack, ~lt_all_dims(leading));
  matrix.data = lt_element(stack, lt_offset_of(&places, index));
  return matrix;
}

static inline lt_array lt_matrix_over(const void *data, lt_dtype dtype, int64_t rows,
                                      int64_t columns) {
  return lt_array_over(data, dtype, 2, (int64_t[]){rows, columns});
}

static inline char *lt_row_of(const lt_array *matrix, int64_t row) {
  return lt_element(matrix, row * matrix->strides[0]);
}

// Dims that are paired must have one name, or a wildcard.
static inline lt_status lt_pair_names(lt_label *label, const lt_tensor *a, const lt_tensor *b,
                                      int b_dim) {
  const lt_label other = {.name = lt_label_of(b, b_dim).name};
  if (lt_unify(label, other)) return LT_OK;
  return lt_fail("shapes %s and %s pair \"%s\" with \"%s\"; use rename", lt_describe(a).chars,
                 lt_describe(b).chars, label->name, other.name);
}
