// SplitMix64, read at any position, and the distributions made from it.
#include "compute/random.h"

#include <float.h>
#include <math.h>
#include <sys/random.h>
#include <unistd.h>

#include "array/walk.h"
#include "base/clock.h"
#include "base/pool.h"
#include "compute/map.h"
#include "kernel/draws.h"

enum {
  SLOW_CHUNK = 256,      // exact normal numbers, that one thread takes at a time
  CHUNK = 4 * LT_BLOCK,  // the same for any others; it is even, since normal numbers come in pairs
  SECTORS = 32,          // of the circle
  CHECKED_TOGETHER = 64, // rough normal numbers, which are made again exactly if one is in doubt
};

lt_generator lt_generator_seeded(uint64_t seed) { return (lt_generator){.key = lt_mix(seed)}; }

lt_generator lt_generator_from_entropy(void) {
  uint64_t seed;
  if (getentropy(&seed, sizeof seed) != 0) seed = (uint64_t)(lt_seconds() * 1e9) ^ getpid();
  return lt_generator_seeded(seed);
}

static uint64_t state_at(lt_generator generator, int64_t i) {
  return generator.key + (generator.drawn + i + 1) * LT_GOLDEN_RATIO;
}

// In 0..span with no bias, by Lemire's multiply and reject.
static inline uint64_t up_to(uint64_t span, uint64_t bits) {
  if (span == UINT64_MAX) return bits;
  const uint64_t count = span + 1;
  for (;;) {
    const __uint128_t product = (__uint128_t)bits * count;
    const uint64_t low_half = (uint64_t)product;
    // -count % count is 2^64 modulo count. The first test nearly always saves that division.
    if (low_half >= count || low_half >= -count % count) return product >> 64;
    bits = lt_mix(bits + LT_GOLDEN_RATIO);
  }
}

// Fills an output with numbers of one distribution.
typedef struct random_job random_job;
struct random_job {
  void (*draw)(const random_job *job, int64_t at, int64_t n, void *values);
  lt_dtype drawn_as; // the dtype of those values
  int digits;        // for uniform numbers: the binary digits of the output's dtype
  int64_t low;       // for integers: the lowest
  uint64_t span;     // for integers: the highest less the lowest
  lt_generator generator;
  const lt_array *out;
};

// With so few digits that rounding to a narrow dtype cannot reach 1.
static void draw_uniform(const random_job *job, int64_t at, int64_t n, void *values) {
  lt_draw_loops.fractions(values, n, state_at(job->generator, at), job->digits);
}

// Box and Muller's pair of normal numbers, from a pair of fractions.
static void make_pair(double *normals, const double *fractions) {
  const double radius = sqrt(-2 * log(1 - fractions[0]));
  const double angle = 2 * M_PI * fractions[1];
  normals[0] = radius * cos(angle);
  normals[1] = radius * sin(angle);
}

// The sector that the angle of pair k lies in.
static int sector_of(const double *fractions, int k) {
  return (int)(fractions[2 * k + 1] * SECTORS);
}

// The C library's sine branches on its angle, so the pairs are made in the order of their sectors.
static void make_pairs(double *normals, const double *fractions, int count) {
  int places[SECTORS + 1] = {0}; // where each sector's next pair goes
  int16_t order[LT_BLOCK / 2];
  for (int k = 0; k < count; k++) places[sector_of(fractions, k) + 1]++;
  for (int sector = 1; sector < SECTORS; sector++) places[sector] += places[sector - 1];
  for (int k = 0; k < count; k++) {
    const int place = places[sector_of(fractions, k)]++;
    order[place] = (int16_t)k;
  }
  for (int k = 0; k < count; k++) make_pair(normals + 2 * order[k], fractions + 2 * order[k]);
}

// For a dtype narrower than float64, rough numbers nearly always round as the exact ones do.
static void make_narrow_pairs(double *normals, const double *fractions, int count) {
  lt_draw_loops.rough_normals(normals, fractions, count);
  for (int at = 0; at < 2 * count; at += CHECKED_TOGETHER) {
    const int n = (int)lt_min(CHECKED_TOGETHER, 2 * count - at);
    if (!lt_draw_loops.round_surely(normals + at, n))
      make_pairs(normals + at, fractions + at, n / 2);
  }
}

// `at` is even. If n is odd, `values` has room for one more, to finish the last pair.
static void draw_normal(const random_job *job, int64_t at, int64_t n, void *values) {
  const int pairs = (int)lt_ceil_div(n, 2);
  double fractions[LT_BLOCK];
  lt_draw_loops.fractions(fractions, 2 * pairs, state_at(job->generator, at), DBL_MANT_DIG);
  if (job->out->dtype == LT_FLOAT64)
    make_pairs(values, fractions, pairs);
  else
    make_narrow_pairs(values, fractions, pairs);
}

static void draw_integers(const random_job *job, int64_t at, int64_t n, void *values) {
  const uint64_t low = job->low;
  const uint64_t span = job->span;
  uint64_t state = state_at(job->generator, at);
  if (span < UINT32_MAX && lt_draw_loops.small_integers(values, n, state, low, span + 1)) return;
  for (int64_t i = 0; i < n; i++) {
    ((uint64_t *)values)[i] = low + up_to(span, lt_mix(state));
    state += LT_GOLDEN_RATIO;
  }
}

// A block is drawn in its place, unless it needs a cast or room to finish a pair.
static lt_status draw_chunk(const void *argument, int64_t begin, int64_t end) {
  const random_job *job = argument;
  const lt_dtype dtype = job->out->dtype;
  lt_block block;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    void *out = lt_element(job->out, at);
    const bool in_place = dtype == job->drawn_as && n % 2 == 0;
    job->draw(job, at, n, in_place ? out : &block);
    if (!in_place) lt_kernels.cast[job->drawn_as][dtype](out, &block, n);
  }
  return LT_OK;
}

static void draw(lt_generator *generator, const lt_array *out, random_job job) {
  int64_t count = lt_numel(out);
  job.generator = *generator;
  job.out = out;
  const bool is_slow = job.draw == draw_normal && out->dtype == LT_FLOAT64;
  lt_parallel_run(count, is_slow ? SLOW_CHUNK : CHUNK, draw_chunk, &job);
  generator->drawn += count + count % 2; // whole pairs, as draw_normal uses
}

void lt_random_uniform(lt_generator *generator, const lt_array *out) {
  static const int digits[] = {
      [LT_FLOAT16] = 11, [LT_BFLOAT16] = 8, [LT_FLOAT32] = 24, [LT_FLOAT64] = 53};
  draw(generator, out,
       (random_job){.draw = draw_uniform, .drawn_as = LT_FLOAT64, .digits = digits[out->dtype]});
}

void lt_random_normal(lt_generator *generator, const lt_array *out) {
  draw(generator, out, (random_job){.draw = draw_normal, .drawn_as = LT_FLOAT64});
}

void lt_random_integers(lt_generator *generator, const lt_array *out, int64_t low, uint64_t span) {
  lt_dtype drawn_as = lt_widest(out->dtype) == LT_UINT64 ? LT_UINT64 : LT_INT64;
  draw(generator, out,
       (random_job){.draw = draw_integers, .drawn_as = drawn_as, .low = low, .span = span});
}

// Fisher and Yates's shuffle, done while filling: each new number swaps with a random place so far.
// The places of a block are drawn first, so that their memory can be asked for early.
static void shuffle(int64_t *order, int64_t count, lt_generator generator) {
  enum { AT_ONCE = 64 };
  uint64_t others[AT_ONCE];
  for (int64_t at = 0; at < count; at += AT_ONCE) {
    const int64_t n = lt_min(AT_ONCE, count - at);
    for (int64_t k = 0; k < n; k++) {
      others[k] = up_to(at + k, lt_mix(state_at(generator, at + k)));
      __builtin_prefetch(&order[others[k]], 1);
    }
    for (int64_t k = 0; k < n; k++) {
      const int64_t i = at + k;
      order[i] = i + 1; // in case the other is i
      order[i] = order[others[k]];
      order[others[k]] = i + 1;
    }
  }
}

lt_status lt_random_permutation(lt_generator *generator, const lt_array *out) {
  const int64_t count = out->shape[0];
  const bool in_place = out->dtype == LT_INT64;
  LT_SCOPED_ARRAY lt_array wide = {0};
  if (!in_place) LT_TRY(lt_vector_new(&wide, LT_INT64, count));
  shuffle((int64_t *)(in_place ? out->data : wide.data), count, *generator);
  generator->drawn += count;
  return in_place ? LT_OK : lt_copy(out, &wide);
}
