// Looking at text sixteen bytes at a time, on any processor.
#pragma once

#include <stdint.h>
#include <string.h>

enum { LT_CHARS = 16 };
typedef signed char lt_chars __attribute__((vector_size(LT_CHARS)));

static inline lt_chars lt_chars_at(const char *bytes) {
  lt_chars chars;
  memcpy(&chars, bytes, sizeof chars);
  return chars;
}

// A bit for each of sixteen comparisons.
static inline uint64_t lt_bits_of(lt_chars flags) {
#ifdef __SSE2__
  return (uint16_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(LT_CHARS))))flags);
#else
  // The multiplication gathers the low bit of each byte into the top byte.
  const uint64_t low_bits = 0x0101010101010101U;
  const uint64_t gather = 0x0102040810204080U;
  uint64_t halves[2];
  memcpy(halves, &flags, sizeof halves);
  const uint64_t first = ((halves[0] & low_bits) * gather) >> 56;
  const uint64_t second = ((halves[1] & low_bits) * gather) >> 56;
  return first | (second << 8);
#endif
}
