// One matrix product runs where its examples lie. Any other sum of products runs on stacks.
#include "ragged/contract.h"

#include "array/view.h"
#include "tensor/products.h"
#include "tensor/promote.h"
#include "tensor/stacks.h"

enum { CONTRACTION_COST = 32 }; // simple operations for each element

static lt_status parse_for_examples(lt_expression *e, const lt_contraction *contraction,
                                    const lt_tensor *examples) {
  lt_contraction of_examples = *contraction;
  for (int k = 0; k < contraction->count; k++) of_examples.operands[k] = &examples[k];
  return lt_parse_contraction(e, &of_examples);
}

static lt_status measure_contraction(const void *contraction, lt_shape *shape,
                                     const lt_tensor *examples) {
  lt_expression e;
  LT_TRY(parse_for_examples(&e, contraction, examples));
  *shape = lt_shape_of_expression(&e);
  return LT_OK;
}

static void put_index_first(lt_indices *indices, int index) {
  for (int d = indices->count; d > 0; d--) indices->of[d] = indices->of[d - 1];
  indices->of[0] = (int8_t)index;
  indices->count++;
}

// The dim of the stack gets an index of its own, which the plain operands lack.
static lt_status run_contraction(const void *argument, const lt_array *out,
                                 const lt_array *stacks) {
  const lt_contraction *contraction = argument;
  lt_tensor examples[LT_MOST_TERMS];
  for (int k = 0; k < contraction->count; k++) {
    examples[k] = lt_borrowed_example(contraction->operands[k], 0);
    examples[k].array = lt_selected(&stacks[k], 0, 0);
  }
  lt_expression e;
  LT_TRY(parse_for_examples(&e, contraction, examples));
  int index = 0;
  while (index < LT_INDEX_COUNT && e.uses[index] > 0) index++;
  if (index == LT_INDEX_COUNT) return LT_PER_EXAMPLE;
  e.sizes[index] = out->shape[0];
  put_index_first(&e.output, index);
  const lt_array *arrays[LT_MOST_TERMS];
  for (int k = 0; k < contraction->count; k++) {
    const bool is_stack = lt_is_batch(contraction->operands[k]);
    arrays[k] = is_stack ? &stacks[k] : &examples[k].array;
    if (is_stack) put_index_first(&e.operands[k], index);
  }
  return lt_sum_of_products(out, &e.output, arrays, e.operands, contraction->count, e.sizes);
}

// Whether it is one matrix product. If so, `factors` gets the two in their order.
static bool is_matrix_product(lt_factor *factors, const lt_contraction *contraction) {
  if (contraction->count != 2) return false;
  const lt_tensor *const *operands = contraction->operands;
  const lt_tensor examples[] = {lt_borrowed_example(operands[0], 0),
                                lt_borrowed_example(operands[1], 0)};
  lt_expression e;
  if (parse_for_examples(&e, contraction, examples) != LT_OK) return false;
  if (e.output.count != 2 || e.operands[0].count != 2 || e.operands[1].count != 2) return false;
  const int8_t row = e.output.of[0], column = e.output.of[1];
  if (e.uses[row] != 1 || e.uses[column] != 1) return false;
  const int left = e.operands[0].of[0] == row || e.operands[0].of[1] == row ? 0 : 1;
  const int8_t *of_left = e.operands[left].of, *of_right = e.operands[1 - left].of;
  factors[0] = (lt_factor){operands[left], .is_transposed = of_left[1] == row};
  factors[1] = (lt_factor){operands[1 - left], .is_transposed = of_right[0] == column};
  const int8_t summed = of_left[factors[0].is_transposed ? 0 : 1];
  return summed != column && summed == of_right[factors[1].is_transposed ? 1 : 0] &&
         column == of_right[factors[1].is_transposed ? 0 : 1];
}

lt_status lt_contract_batches(lt_tensor *result, const lt_contraction *contraction) {
  _Static_assert((int)LT_MOST_TERMS <= LT_MOST_STACKED_INPUTS, "every operand can be stacked");
  const lt_tensor *const *operands = contraction->operands;
  const lt_dtype dtype = lt_dtype_to_store(operands, contraction->count);
  LT_TRY(lt_batch_measured(result, dtype, measure_contraction, contraction, operands,
                           contraction->count));
  lt_factor factors[2];
  if (is_matrix_product(factors, contraction) &&
      lt_can_multiply_examples(factors[0], factors[1], dtype))
    return lt_multiply_examples(result, factors[0], factors[1]);
  const lt_stacking stacking = {.run = run_contraction,
                                .args = contraction,
                                .cost = CONTRACTION_COST,
                                .inputs = operands,
                                .input_count = contraction->count,
                                .outputs = &(const lt_tensor *){result},
                                .output_count = 1};
  return lt_run_on_stacks(&stacking);
}
