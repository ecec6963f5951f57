// Random numbers. Each depends only on the seed and on its place in the sequence, so the count of
// threads makes no difference.
#pragma once

#include "array/array.h"

typedef struct {
  uint64_t key;   // made from the seed
  uint64_t drawn; // how many numbers have been used
} lt_generator;

lt_generator lt_generator_seeded(uint64_t seed);
lt_generator lt_generator_from_entropy(void);

// Each fills a contiguous array. Integers are in low .. low + span, with both ends included.
void lt_random_uniform(lt_generator *generator, const lt_array *out);
void lt_random_normal(lt_generator *generator, const lt_array *out);
void lt_random_integers(lt_generator *generator, const lt_array *out, int64_t low, uint64_t span);
lt_status lt_random_permutation(lt_generator *generator, const lt_array *out);
