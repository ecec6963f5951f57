// The fewest decimal digits that read back as a float. They come from Dragonbox, which is C++, but
// needs no runtime.
#pragma once

#include <stdint.h>

// digits * 10^exponent. The digits do not end in a zero.
typedef struct {
  uint64_t digits;
  int exponent;
} lt_decimal;

// For a finite number above zero.
lt_decimal lt_shortest_of_double(double x);
lt_decimal lt_shortest_of_float(float x);
