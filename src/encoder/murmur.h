// MurmurHash3, in its 32-bit form with seed 0: the hash of scikit-learn's FeatureHasher.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Initialise to {0}. A copy goes on from the same prefix.
typedef struct {
  uint32_t hash;    // of the whole words so far
  uint32_t pending; // the bytes after them, with the first lowest
  uint32_t length;  // in bytes
} lt_murmur;

void lt_murmur_add(lt_murmur *state, const char *bytes, size_t length);
int32_t lt_murmur_finish(lt_murmur state);
