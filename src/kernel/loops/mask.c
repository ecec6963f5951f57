// Loops over masks that are packed as bits. A word with few bits set is taken bit by bit, and any
// other byte by byte, so there is no branch for each element to mispredict.
#include <string.h>

#include "kernel/loops/isa.h"
#include "kernel/picks.h"

enum { WORD_BITS = 64 };

// For each byte, the places of the bits that are set, from the lowest.
static uint8_t places_in[256][8];

static void list_places(void) {
  for (int byte = 0; byte < 256; byte++) {
    int count = 0;
    for (int rest = byte; rest != 0; rest &= rest - 1)
      places_in[byte][count++] = __builtin_ctz(rest);
  }
}

static inline int count_bits(uint64_t word) { return __builtin_popcountll(word); }

// From this many set bits in a word, going byte by byte is quicker.
#if IS_BASELINE
enum { MANY_BITS = 48 };
#else
enum { MANY_BITS = 10 };
#endif

// Going byte by byte touches all 64 elements, and writes up to 8 results too many. So later words
// must have 8 set bits, whose results replace those. `left` counts the set bits from this word on.
static inline bool goes_by_bytes(uint64_t word, int64_t left) {
  return count_bits(word) >= MANY_BITS && left - count_bits(word) >= 8;
}

#if IS_BASELINE

// A bit for each of 8 flags.
static inline uint64_t pack_eight(const uint8_t *flags) {
  const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
  uint64_t bytes;
  memcpy(&bytes, flags, sizeof bytes);
  // Adding carries into the top bit of each byte that has any lower bit set.
  const uint64_t top_bits = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits;
  return top_bits * 0x0002040810204081 >> 56; // the product lines them up in its highest byte
}

static inline uint64_t pack_word(const uint8_t *flags) {
  uint64_t word = 0;
  for (int at = 0; at < WORD_BITS; at += 8) word |= pack_eight(flags + at) << at;
  return word;
}

// Of 8 lanes of `size` bytes, moves those whose bits are set to the front.
ALWAYS_INLINE void squeeze(char *out, const char *lanes, uint8_t bits, int size) {
  for (int k = 0; k < 8; k++) memcpy(out + k * size, lanes + places_in[bits][k] * size, size);
}

#else

static inline uint64_t pack_word(const uint8_t *flags) {
  uint64_t zeros = 0;
  for (int at = 0; at < WORD_BITS; at += 32) {
    const __m256i part = _mm256_loadu_si256((const void *)(flags + at));
    const uint32_t bits = _mm256_movemask_epi8(_mm256_cmpeq_epi8(part, _mm256_setzero_si256()));
    zeros |= (uint64_t)bits << at;
  }
  return ~zeros;
}

// Of 8 lanes of `size` bytes, which is 1 or 4, moves those whose bits are set to the front.
ALWAYS_INLINE void squeeze(char *out, const char *lanes, uint8_t bits, int size) {
  const __m128i places = _mm_loadl_epi64((const void *)places_in[bits]);
  if (size == 1) {
    _mm_storel_epi64((void *)out, _mm_shuffle_epi8(_mm_loadl_epi64((const void *)lanes), places));
  } else {
    const __m256i all = _mm256_loadu_si256((const void *)lanes);
    _mm256_storeu_si256((void *)out,
                        _mm256_permutevar8x32_epi32(all, _mm256_cvtepu8_epi32(places)));
  }
}

#endif

// Compresses the 64 contiguous elements of a word. An element of 2 or 8 bytes is moved as a pair of
// lanes, for which its bit is doubled.
ALWAYS_INLINE void squeeze_word(char *out, const char *x, uint64_t word, int size) {
  static const uint8_t each_bit_twice[16] = {0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f,
                                             0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff};
  const int lane_size = size < 4 ? 1 : 4;
  const bool in_pairs = size > lane_size;
  const int at_once = in_pairs ? 4 : 8;
  for (int at = 0; at < WORD_BITS; at += at_once) {
    const uint8_t bits = in_pairs ? each_bit_twice[(word >> at) & 15] : (uint8_t)(word >> at);
    squeeze(out, x + at * size, bits, lane_size);
    out += count_bits(bits) * lane_size;
  }
}

static int64_t pack_flags(uint64_t *words, const uint8_t *flags, int64_t n) {
  const int64_t whole = n / WORD_BITS;
  int64_t count = 0;
  for (int64_t w = 0; w < whole; w++) {
    words[w] = pack_word(flags + w * WORD_BITS);
    count += count_bits(words[w]);
  }
  if (n % WORD_BITS == 0) return count;
  uint8_t rest[WORD_BITS] = {0};
  memcpy(rest, flags + whole * WORD_BITS, n % WORD_BITS);
  words[whole] = pack_word(rest);
  return count + count_bits(words[whole]);
}

static inline void list_by_bytes(int64_t *restrict positions, int64_t first, uint64_t word) {
  for (int at = 0; at < WORD_BITS; at += 8) {
    const uint8_t bits = word >> at;
#if IS_BASELINE
    for (int k = 0; k < 8; k++) positions[k] = first + at + places_in[bits][k];
#else
    for (int k = 0; k < 8; k += 4) {
      const __m256i places = _mm256_cvtepu8_epi64(_mm_loadu_si32(&places_in[bits][k]));
      _mm256_storeu_si256((void *)(positions + k), places + (first + at));
    }
#endif
    positions += count_bits(bits);
  }
}

static void list_bits(int64_t *positions, int64_t first, lt_bits bits) {
  const int64_t *end = positions + bits.count;
  for (int64_t w = 0; positions < end; w++) {
    uint64_t word = bits.words[w];
    const int64_t start = first + w * WORD_BITS;
    if (goes_by_bytes(word, end - positions)) {
      list_by_bytes(positions, start, word);
      positions += count_bits(word);
    } else {
      for (; word != 0; word &= word - 1) *positions++ = start + __builtin_ctzll(word);
    }
  }
}

#define ID 8
#define BITS uint8_t
#include "kernel/loops/mask_body.h"

#define ID 16
#define BITS uint16_t
#include "kernel/loops/mask_body.h"

#define ID 32
#define BITS uint32_t
#include "kernel/loops/mask_body.h"

#define ID 64
#define BITS uint64_t
#include "kernel/loops/mask_body.h"

INSTALLER(mask) {
  (void)table;
  list_places();
  // Both are indexed by the size of an element.
  const lt_compress_loop compresses[] = {
      [1] = compress_8, [2] = compress_16, [4] = compress_32, [8] = compress_64};
  const lt_expand_loop expands[] = {
      [1] = expand_8, [2] = expand_16, [4] = expand_32, [8] = expand_64};
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++) {
    lt_picks.compress[dtype] = compresses[lt_dtype_size(dtype)];
    lt_picks.expand[dtype] = expands[lt_dtype_size(dtype)];
  }
  lt_picks.pack_flags = pack_flags;
  lt_picks.list_bits = list_bits;
}
