// Copies of runs of bytes, with no call for each. Included by pick.c.
#pragma once

#include <string.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"

enum {
  WORTH_ALIGNING = 512,                // bytes in a copy, from which its stores are aligned
  ROWS_AHEAD = 4,                      // that are prefetched
  MOST_PREFETCHED = 8 * LT_CACHE_LINE, // bytes of one run
};

// Covers from `unit` to twice as many bytes, with two moves that may overlap.
ALWAYS_INLINE void copy_ends(char *to, const char *from, int64_t size, int64_t unit) {
  memcpy(to, from, unit);
  memcpy(to + size - unit, from + size - unit, unit);
}

// 32 bytes at any address.
typedef char piece __attribute__((vector_size(32), aligned(1), may_alias));

// For more than one piece. The first and the last may overlap those between them.
ALWAYS_INLINE void copy_pieces(char *to, const char *from, int64_t size) {
  const int64_t unit = sizeof(piece);
  const int64_t last = size - unit;
  *(piece *)to = *(const piece *)from;
  int64_t at = size < WORTH_ALIGNING ? unit : unit - (int64_t)((uintptr_t)to % unit);
  for (; at + unit < last; at += 2 * unit) {
    const piece first = *(const piece *)(from + at);
    const piece second = *(const piece *)(from + at + unit);
    *(piece *)(to + at) = first;
    *(piece *)(to + at + unit) = second;
  }
  if (at < last) *(piece *)(to + at) = *(const piece *)(from + at);
  *(piece *)(to + last) = *(const piece *)(from + last);
}

// Copies at least one byte. A call of memcpy would cost more than a short run does. And on some
// processors it is ten times slower for a long run that moves a few bytes on within its page, as in
// a roll or a pad.
ALWAYS_INLINE void copy_run(char *to, const char *from, int64_t size) {
  if (size > 32)
    copy_pieces(to, from, size);
  else if (size > 16)
    copy_ends(to, from, size, 16);
  else if (size >= 8)
    copy_ends(to, from, size, 8);
  else if (size >= 4)
    copy_ends(to, from, size, 4);
  else if (size >= 2)
    copy_ends(to, from, size, 2);
  else
    *to = *from;
}

ALWAYS_INLINE void copy_short_rows(char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                                   int64_t rows, int64_t size, int64_t unit) {
  for (int64_t row = 0; row < rows; row++)
    copy_ends(to + row * to_pitch, from + row * from_pitch, size, unit);
}

// The processor does not foresee stores that skip from row to row, so they are prefetched.
static void copy_long_rows(char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                           int64_t rows, int64_t size) {
  for (int64_t row = 0; row < rows; row++) {
    lt_prefetch(to + (row + ROWS_AHEAD) * to_pitch, lt_min(size, MOST_PREFETCHED));
    copy_pieces(to + row * to_pitch, from + row * from_pitch, size);
  }
}

static void copy_rows(char *to, int64_t to_pitch, const char *from, int64_t from_pitch,
                      int64_t rows, int64_t size) {
  if (size > 32)
    copy_long_rows(to, to_pitch, from, from_pitch, rows, size);
  else if (size >= 16)
    copy_short_rows(to, to_pitch, from, from_pitch, rows, size, 16);
  else if (size >= 8)
    copy_short_rows(to, to_pitch, from, from_pitch, rows, size, 8);
  else if (size >= 4)
    copy_short_rows(to, to_pitch, from, from_pitch, rows, size, 4);
  else if (size >= 2)
    copy_short_rows(to, to_pitch, from, from_pitch, rows, size, 2);
  else
    copy_short_rows(to, to_pitch, from, from_pitch, rows, size, 1);
}
