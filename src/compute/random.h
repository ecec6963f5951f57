// Random numbers. Each is a function of the seed and its own number, so threads cannot reorder
// them.
#pragma once

#include "array/array.h"

typedef struct {
  uint64_t key, drawn;
} lt_generator;

lt_generator lt_generator_seeded(uint64_t seed);
lt_generator lt_generator_from_entropy(void);

// Each fills a contiguous array.
void lt_random_uniform(lt_generator *generator, const lt_array *out);
void lt_random_normal(lt_generator *generator, const lt_array *out);
void lt_random_integers(lt_generator *generator, const lt_array *out, int64_t low, uint64_t span);
lt_status lt_random_permutation(lt_generator *generator, const lt_array *out);
