// SplitMix64, read at any position, and the distributions made from it.
#include "compute/random.h"

#include <math.h>
#include <sys/random.h>
#include <unistd.h>

#include "array/walk.h"
#include "base/clock.h"
#include "base/pool.h"
#include "compute/map.h"

// SplitMix64's step from one state to the next.
#define GOLDEN_GAMMA 0x9e3779b97f4a7c15U

// Even, as draw_normal needs.
enum { CHUNK = 16 * LT_BLOCK };

static uint64_t mix(uint64_t z) {
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
  z = (z ^ z >> 27) * 0x94d049bb133111ebU;
  return z ^ z >> 31;
}

lt_generator lt_generator_seeded(uint64_t seed) { return (lt_generator){.key = mix(seed)}; }

lt_generator lt_generator_from_entropy(void) {
  uint64_t seed;
  if (getentropy(&seed, sizeof seed) != 0) seed = (uint64_t)(lt_seconds() * 1e9) ^ getpid();
  return lt_generator_seeded(seed);
}

static uint64_t bits_at(lt_generator generator, int64_t i) {
  return mix(generator.key + (generator.drawn + i + 1) * GOLDEN_GAMMA);
}

// In 0..span with no bias, by Lemire's multiply and reject.
static uint64_t up_to(uint64_t span, uint64_t bits) {
  if (span == UINT64_MAX) return bits;
  const uint64_t count = span + 1;
  for (;;) {
    const __uint128_t product = (__uint128_t)bits * count;
    const uint64_t low_half = (uint64_t)product;
    // -count % count is 2^64 modulo count. The first test nearly always saves that division.
    if (low_half >= count || low_half >= -count % count) return product >> 64;
    bits = mix(bits + GOLDEN_GAMMA);
  }
}

// In [0, 1), with so few digits that rounding to a narrow dtype cannot reach 1.
static double fraction(uint64_t bits, int digits) {
  return (double)(int64_t)(bits >> (64 - digits)) / (double)((int64_t)1 << digits);
}

typedef struct random_job random_job;
struct random_job {
  void (*draw)(const random_job *job, int64_t at, int64_t n, lt_cell *values);
  lt_dtype drawn_as; // the dtype of those values
  int digits;        // for uniform numbers: the binary digits of the output's dtype
  int64_t low;       // for integers: the lowest
  uint64_t span;     // for integers: the highest less the lowest
  lt_generator generator;
  lt_walk out;
};

static void draw_uniform(const random_job *job, int64_t at, int64_t n, lt_cell *values) {
  for (int64_t i = 0; i < n; i++)
    values[i].f = fraction(bits_at(job->generator, at + i), job->digits);
}

// Box and Muller's pairs. A block starts at an even position, and has room for an odd one's twin.
static void draw_normal(const random_job *job, int64_t at, int64_t n, lt_cell *values) {
  for (int64_t i = 0; i < n; i += 2) {
    double radius = sqrt(-2 * log(1 - fraction(bits_at(job->generator, at + i), 53)));
    double angle = 2 * M_PI * fraction(bits_at(job->generator, at + i + 1), 53);
    values[i].f = radius * cos(angle);
    values[i + 1].f = radius * sin(angle);
  }
}

static void draw_integers(const random_job *job, int64_t at, int64_t n, lt_cell *values) {
  for (int64_t i = 0; i < n; i++)
    values[i].u = job->low + up_to(job->span, bits_at(job->generator, at + i));
}

static lt_status draw_chunk(const void *argument, int64_t begin, int64_t end) {
  const random_job *job = argument;
  lt_block block;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, end - at);
    job->draw(job, at, n, block.cells);
    lt_walk_put(&job->out, at, n, job->drawn_as, &block);
  }
  return LT_OK;
}

static void draw(lt_generator *generator, const lt_array *out, random_job job) {
  int64_t count = lt_numel(out);
  job.generator = *generator;
  lt_walk_init(&job.out, out);
  lt_parallel_run(count, CHUNK, draw_chunk, &job);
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
lt_status lt_random_permutation(lt_generator *generator, const lt_array *out) {
  LT_SCOPED_ARRAY lt_array shuffled = {0};
  LT_TRY(lt_vector_new(&shuffled, LT_INT64, out->shape[0]));
  int64_t *order = shuffled.storage;
  for (int64_t i = 0; i < out->shape[0]; i++) {
    uint64_t other = up_to(i, bits_at(*generator, i));
    order[i] = i + 1; // in case `other` is i
    order[i] = order[other];
    order[other] = i + 1;
  }
  generator->drawn += out->shape[0];
  return lt_copy(out, &shuffled);
}
