// The inner loops that make numbers from their places in a sequence.
#pragma once

#include "base/dtype.h"
#include "base/hash.h"

// SplitMix64's output for a state. Adding LT_GOLDEN_RATIO gives the next state.
static inline uint64_t lt_mix(uint64_t z) {
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
  z = (z ^ z >> 27) * 0x94d049bb133111ebU;
  return z ^ z >> 31;
}

// The loops for the instruction set in use.
typedef struct {
  // In [0, 1), with this many binary digits. The first is the output for `state`.
  void (*fractions)(double *out, int64_t n, uint64_t state, int digits);

  // From `low`, among `count` integers, by Lemire's multiplication. Gives false, with `out`
  // undefined, if an output might have to be rejected, which is rare for so small a count.
  bool (*small_integers)(uint64_t *out, int64_t n, uint64_t state, uint64_t low, uint32_t count);

  // Box and Muller's pairs of normal numbers, from pairs of fractions: for a radius and an angle.
  // The error in each x is at most 2^-43 |x| + 2^-46.
  void (*rough_normals)(double *out, const double *fractions, int64_t pairs);

  // Whether rough normal numbers are sure to round to the same float32 or half as exact ones.
  bool (*round_surely)(const double *rough, int64_t n);

  // from + (first + i) * step, for each i below n.
  void (*steps)(double *out, int32_t n, double from, double step, int64_t first);
  void (*whole_steps)(int64_t *out, int64_t n, int64_t from, int64_t step); // from + i * step
} lt_draw_table;

extern lt_draw_table lt_draw_loops;
