// Takes a byte at a time, so that a text can come in pieces.
#include "encoder/murmur.h"

static uint32_t rotated(uint32_t x, int by) { return x << by | x >> (32 - by); }
static uint32_t scrambled(uint32_t word) { return rotated(word * 0xcc9e2d51U, 15) * 0x1b873593U; }

void lt_murmur_add(lt_murmur *state, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) {
    state->pending |= (uint32_t)(uint8_t)bytes[i] << state->length % 4 * 8;
    if (++state->length % 4 != 0) continue;
    state->hash = rotated(state->hash ^ scrambled(state->pending), 13) * 5 + 0xe6546b64U;
    state->pending = 0;
  }
}

int32_t lt_murmur_finish(lt_murmur state) {
  uint32_t hash = state.hash ^ scrambled(state.pending) ^ state.length;
  hash = (hash ^ hash >> 16) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
  return (int32_t)(hash ^ hash >> 16);
}
