// Reading and writing a line of float32 or of float64, as doubles. A loop that is inlined with a
// constant `is_double` is as quick as one that was written for that type.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LT_INLINED static inline __attribute__((always_inline))

typedef struct {
  const void *in;
  void *out;
  bool is_double;
} lt_real_line;

LT_INLINED double lt_read_real(lt_real_line line, int64_t i) {
  return line.is_double ? ((const double *)line.in)[i] : ((const float *)line.in)[i];
}

LT_INLINED void lt_write_real(lt_real_line line, int64_t i, double value) {
  if (line.is_double)
    ((double *)line.out)[i] = value;
  else
    ((float *)line.out)[i] = (float)value;
}

// The line that starts `offset` elements further on.
LT_INLINED lt_real_line lt_real_line_at(const void *in, void *out, int64_t offset, bool is_double) {
  const int64_t bytes = offset * (is_double ? 8 : 4);
  return (lt_real_line){(const char *)in + bytes, (char *)out + bytes, is_double};
}
