// A recipe may have come from a file, so no instruction is trusted to have the right operands.
#include "encoder/recipe/recipe.h"

const lt_operation *lt_operation_named(const char *name) {
  static const lt_operation *const lists[] = {lt_input_operations, lt_number_operations,
                                              lt_text_operations, lt_time_operations};
  for (int k = 0; k < LT_COUNT_OF(lists); k++)
    for (const lt_operation *operation = lists[k]; operation->name; operation++)
      if (strcmp(operation->name, name) == 0) return operation;
  return NULL;
}

bool lt_last_instruction_fits(const lt_derivation *recipe) {
  const int64_t last = recipe->count - 1;
  const lt_instruction *instruction = &recipe->instructions[last];
  const char *letter = instruction->operation->signature;
  for (int64_t k = 0; k < instruction->operand_count; k++) {
    const int64_t operand = instruction->operands[k];
    const char *wanted = *letter == '*' ? letter - 1 : letter++;
    if (operand < 0 || operand >= last || recipe->instructions[operand].type != *wanted)
      return false;
  }
  return *letter == '*' || *letter == '>';
}

void lt_derivation_release(lt_derivation *recipe) {
  for (int64_t k = 0; k < recipe->count; k++) {
    lt_instruction *instruction = &recipe->instructions[k];
    lt_release(instruction->operands);
    lt_release((void *)instruction->text.bytes);
    lt_array_release(&instruction->numbers);
    lt_index_release(&instruction->keys);
    lt_strings_release(&instruction->strings);
    lt_pattern_release(&instruction->pattern);
    lt_release((void *)instruction->format.text);
    lt_time_format_close(&instruction->format);
  }
  lt_release(recipe->instructions);
  lt_missing_release(&recipe->missing);
}
