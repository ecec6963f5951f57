// Moving the lanes of vectors.
#pragma once

#include "kernel/loops/isa.h"

// Lane i of the result is lane picks[i] of `a` followed by `b`. With constant picks, it becomes one
// or two instructions. clang has no builtin that takes them as a vector, but sees through the loop.
#ifdef __clang__
#define SHUFFLE(a, b, picks)                                                                       \
  __extension__({                                                                                  \
    __typeof__((a) + 0) shuffled = {0};                                                            \
    const int count = sizeof shuffled / sizeof shuffled[0];                                        \
    for (int i = 0; i < count; i++)                                                                \
      shuffled[i] = (picks)[i] < count ? (a)[(picks)[i]] : (b)[(picks)[i] - count];                \
    shuffled;                                                                                      \
  })
#else
#define SHUFFLE(a, b, picks) __builtin_shuffle(a, b, picks)
#endif

// A vector of this integer type that holds 0, 1, 2 and so on.
#define LANE_NUMBERS(type)                                                                         \
  __extension__({                                                                                  \
    const __typeof__(((type){0})[0]) numbers[] = {0, 1, 2,  3,  4,  5,  6,  7,                     \
                                                  8, 9, 10, 11, 12, 13, 14, 15};                   \
    type first_numbers;                                                                            \
    __builtin_memcpy(&first_numbers, numbers, sizeof first_numbers);                               \
    first_numbers;                                                                                 \
  })

// For a loop with a small constant count, whose vectors are to stay in registers.
#define UNROLL_FULLY _Pragma("GCC unroll 16")
