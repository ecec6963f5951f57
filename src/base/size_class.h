// Sizes are rounded up by at most an eighth, so that similar requests can share freed blocks.
#pragma once

#include <stdint.h>

enum { LT_CLASSES_PER_DOUBLING = 8 };

typedef struct {
  int number;       // from 0, in order of size
  int64_t capacity; // the largest size in the class
} lt_size_class;

// `size` is more than 8.
static inline lt_size_class lt_classify(int64_t size) {
  const int doubling = 63 - __builtin_clzll(size - 1);
  const int step_bits = doubling - __builtin_ctz(LT_CLASSES_PER_DOUBLING);
  const int64_t steps = ((size - 1) >> step_bits) + 1;
  return (lt_size_class){.number = (doubling - 1) * LT_CLASSES_PER_DOUBLING + (int)steps,
                         .capacity = steps << step_bits};
}
