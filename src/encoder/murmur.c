// Takes a byte at a time, so that a text can come in pieces. The constants are the algorithm's own.
#include "encoder/murmur.h"

static uint32_t rotated(uint32_t x, int by) { return (x << by) | (x >> (32 - by)); }
static uint32_t scrambled(uint32_t word) { return rotated(word * 0xcc9e2d51U, 15) * 0x1b873593U; }

void lt_murmur_add(lt_murmur *state, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++) {
    const uint32_t byte = (uint8_t)bytes[i];
    const uint32_t place_in_word = state->length % 4;
    state->pending |= byte << (8 * place_in_word);
    state->length++;
    if (place_in_word < 3) continue;
    state->hash = rotated(state->hash ^ scrambled(state->pending), 13) * 5 + 0xe6546b64U;
    state->pending = 0;
  }
}

int32_t lt_murmur_finish(lt_murmur state) {
  uint32_t hash = state.hash ^ scrambled(state.pending) ^ state.length;
  hash = (hash ^ (hash >> 16)) * 0x85ebca6bU;
  hash = (hash ^ (hash >> 13)) * 0xc2b2ae35U;
  return (int32_t)(hash ^ (hash >> 16));
}
