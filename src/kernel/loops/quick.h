// Inline forms of the maths functions, for the instruction sets that have a fused multiply-add.
//
// A quick form has no branches and no calls, so several vectors can be in flight at once. It covers
// the ordinary operands, and gives NaN for the rest, which the loop then leaves to the library.
#pragma once

#include <float.h>
#include <stdlib.h>

#include "kernel/loops/exp.h"

// The usual approximation of gelu is x (1 + tanh y) / 2, which is x sigmoid(2 y). This is 2 y.
#define GELU_LOGIT(x) ((x) * (T)(M_SQRT2 * M_2_SQRTPI) * (1 + (T)0.044715 * (x) * (x)))

#ifdef FMA_FLOAT32

#include "kernel/loops/terms.h"

#define BY_WIDTH(for_float, for_double) ((T)(sizeof(T) == 4 ? (for_float) : (for_double)))
#define MANTISSA_BITS ((int)BY_WIDTH(23, 52))
#define EXPONENT_BIAS BY_WIDTH(127, 1023)
#define TOP_BIT (8 * (int)sizeof(T) - 1)
#define LEAST_NORMAL BY_WIDTH(FLT_MIN, DBL_MIN)

// Up to here, e ^ x and e ^ -x are normal numbers.
#define EXP_LIMIT BY_WIDTH(87, 708)

// Adding this rounds a small number to a whole one, and leaves that in the low bits.
#define ROUNDER BY_WIDTH(0x1.8p23, 0x1.8p52)

// Short names for the types and the instructions of the dtype.
#define VECTOR TYPED(exp_vector)
#define BITS TYPED(exp_bits)
#define MASK TYPED(exp_mask)
#define ALL TYPED(in_all_lanes)
#define FMA PASTE(FMA_, ID)
#define MIN PASTE(MIN_, ID)
#define MAX PASTE(MAX_, ID)
#define SQRT PASTE(SQRT_, ID)
#define FLOOR PASTE(FLOOR_, ID)
#define POLYNOMIAL(name, x) TYPED(polynomial)(TYPED(name), LT_COUNT_OF(TYPED(name)), x)

// In each lane: `a` where the comparison holds, and otherwise `b`, zero or NaN.
#define CHOOSE TYPED(choose)
#define OR_ZERO(test, a) ((VECTOR)((test) & (MASK)(a)))
#define OR_NAN(test, a) ((VECTOR)(~(test) | (MASK)(a)))

#define ID FLOAT32
#define T float
#include "kernel/loops/quick_body.h"

#define ID FLOAT64
#define T double
#include "kernel/loops/quick_body.h"

#undef BY_WIDTH
#undef MANTISSA_BITS
#undef EXPONENT_BIAS
#undef TOP_BIT
#undef LEAST_NORMAL
#undef EXP_LIMIT
#undef ROUNDER
#undef VECTOR
#undef BITS
#undef MASK
#undef ALL
#undef FMA
#undef MIN
#undef MAX
#undef SQRT
#undef FLOOR
#undef POLYNOMIAL
#undef CHOOSE
#undef OR_ZERO
#undef OR_NAN

#endif
