// A formula is a stretch of arithmetic on floats, whose running value stays in the processor's
// registers. Each operation rounds as its own loop would, so the bits are the same.
#pragma once

#include "base/dtype.h"

// What an instruction does to the running value v, given an operand x.
// clang-format off
#define LT_FORMULA_OPERATIONS(X) \
  X(LOAD,          x) \
  X(ADD,           SUM(v, x)) \
  X(ADD_TO,        SUM(x, v)) \
  X(SUBTRACT,      v - x) \
  X(SUBTRACT_FROM, x - v) \
  X(MULTIPLY,      PRODUCT(v, x)) \
  X(MULTIPLY_INTO, PRODUCT(x, v)) \
  X(DIVIDE,        v / x) \
  X(DIVIDE_INTO,   x / v)
// clang-format on

// The operand has an element for each position. In the code that follows each, it has just one.
#define LT_FORMULA_CODES(name, ...) LT_CODE_##name, LT_CODE_##name##_ONE,

typedef enum {
  // clang-format off
  LT_FORMULA_OPERATIONS(LT_FORMULA_CODES)
  // clang-format on
  LT_CODE_NEGATE,
  LT_CODE_SQUARE,
  LT_CODE_STORE,  // v, in the operand
  LT_CODE_FINISH, // stores it too, and ends the formula
} lt_code;

typedef struct {
  uint8_t code;
  uint8_t operand; // its number among the addresses
} lt_instruction;

// A formula starts with a load. It may finish in the very elements that it reads.
typedef void (*lt_formula_loop)(const lt_instruction *formula, const void *const *addresses,
                                int64_t n);

// For float32 and float64. loops/formula.c fills it.
extern lt_formula_loop lt_formula_loops[LT_DTYPE_COUNT];
