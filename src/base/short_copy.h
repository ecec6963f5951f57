// Copies and fills of many short runs.
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/cpu.h"

// A memcpy that makes no call for a few bytes, which would take longer than the copy. It suits many
// copies of one size.
static inline void lt_copy_exactly(char *to, const char *from, int64_t bytes) {
  if (bytes == 4) {
    memcpy(to, from, 4);
  } else if (bytes >= 8 && bytes <= 16) {
    memcpy(to, from, 8);
    memcpy(to + bytes - 8, from + bytes - 8, 8);
  } else if (bytes > 16 && bytes <= 32) {
    memcpy(to, from, 16);
    memcpy(to + bytes - 16, from + bytes - 16, 16);
  } else if (bytes > 32 && bytes <= 64) {
    memcpy(to, from, 32);
    memcpy(to + bytes - 32, from + bytes - 32, 32);
  } else {
    memcpy(to, from, bytes);
  }
}

// The rest are for runs whose lengths the processor cannot predict. They write this many bytes
// where they can, and so may run on past their end, though never past `limit`. So the runs must be
// written in rising order, with no gaps.
enum { LT_SHORT_RUN = 96 };

// For a loop that works its way along an array in short runs. Its branches keep the processor from
// looking far enough ahead by itself.
static inline void lt_prefetch_ahead(const char *place) {
  __builtin_prefetch(place + LT_BYTES_AHEAD);
}

// It reads nothing from `source_limit` on.
static inline void lt_copy_short(char *to, const char *limit, const char *from,
                                 const char *source_limit, int64_t bytes) {
  if (bytes <= LT_SHORT_RUN && limit - to >= LT_SHORT_RUN && source_limit - from >= LT_SHORT_RUN)
    memcpy(to, from, LT_SHORT_RUN);
  else
    memcpy(to, from, bytes);
}

// A word that is made of copies of an element of 1, 2, 4 or 8 bytes.
static inline uint64_t lt_repeated_word(const void *element, int64_t size) {
  uint32_t four = 0;
  uint16_t two = 0;
  uint64_t word = 0;
  switch (size) {
  case 1: return *(const uint8_t *)element * 0x0101010101010101U;
  case 2: memcpy(&two, element, sizeof two); return two * 0x0001000100010001U;
  case 4: memcpy(&four, element, sizeof four); return four * 0x0000000100000001U;
  default: memcpy(&word, element, sizeof word); return word;
  }
}

static inline void lt_fill_short(char *to, const char *limit, uint64_t word, int64_t bytes) {
  const uint64_t pair __attribute__((vector_size(16))) = {word, word};
  const char *end = to + bytes;
  if (bytes <= (int64_t)sizeof pair && limit - to >= (int64_t)sizeof pair) {
    memcpy(to, &pair, sizeof pair);
    return;
  }
  while (limit - to >= LT_SHORT_RUN) {
    for (size_t at = 0; at < LT_SHORT_RUN; at += sizeof pair) memcpy(to + at, &pair, sizeof pair);
    to += LT_SHORT_RUN;
    if (to >= end) return;
  }
  for (; end - to >= (int64_t)sizeof word; to += sizeof word) memcpy(to, &word, sizeof word);
  memcpy(to, &word, end - to);
}
