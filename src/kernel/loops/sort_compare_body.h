// Comparing many keys with one. Included by sort_body.h.
//
// `partition` writes the keys up to the pivot at the start of `to`, and the others at its end. It
// gives the count of the first.

#if VECTOR_BYTES == 64

// Bit i says whether key i of a vector is above the limit.
ALWAYS_INLINE uint32_t TYPED(lanes_above)(const KEY *keys, KEY limit) {
  const __m512i limits = FOR_KEYS(set1_epi)((SIGNED_KEY)limit);
  return PASTE(FOR_KEYS(cmpgt_epu), _mask)(_mm512_loadu_si512(keys), limits);
}

// Moves some lanes to the front. Compressing straight to memory would save a step, but is very slow
// on AMD's processors.
ALWAYS_INLINE words TYPED(compress)(__m512i keys, uint32_t lanes) {
  return (words)FOR_KEYS(mask_compress_epi)(keys, lanes, keys);
}

ALWAYS_INLINE void TYPED(store_lanes)(KEY *to, __m512i keys, uint32_t lanes, int64_t count) {
  store_first(to, count * (int64_t)sizeof(KEY), TYPED(compress)(keys, lanes));
}

static int64_t TYPED(partition)(KEY *to, const KEY *from, int64_t n, KEY pivot) {
  enum { KEYS_AHEAD = 8 * KEY_LANES }; // that are prefetched
  const __m512i pivots = FOR_KEYS(set1_epi)((SIGNED_KEY)pivot);
  KEY *low_end = to;
  KEY *high_start = to + n;
  int64_t i = 0;
  for (; i + KEY_LANES <= n; i += KEY_LANES) {
    const __m512i keys = _mm512_loadu_si512(from + i);
    const uint32_t high_lanes = TYPED(lanes_above)(from + i, pivot);
    const int64_t high_count = __builtin_popcount(high_lanes);
    __builtin_prefetch(low_end + KEYS_AHEAD, 1);
    __builtin_prefetch(high_start - KEYS_AHEAD, 1);
    _mm512_storeu_si512(low_end, (__m512i)TYPED(compress)(keys, ~high_lanes));
    low_end += KEY_LANES - high_count;
    high_start -= high_count;
    TYPED(store_lanes)(high_start, keys, high_lanes, high_count);
  }
  // The zeros that pad the last vector count as low keys, but come after the real ones.
  const __m512i keys = (__m512i)load_first(from + i, (n - i) * (int64_t)sizeof(KEY), (words){0});
  const uint32_t high_lanes = PASTE(FOR_KEYS(cmpgt_epu), _mask)(keys, pivots);
  const int64_t high_count = __builtin_popcount(high_lanes);
  const int64_t low_count = n - i - high_count;
  TYPED(store_lanes)(low_end, keys, ~high_lanes, low_count);
  TYPED(store_lanes)(low_end + low_count, keys, high_lanes, high_count);
  return low_end + low_count - to;
}

#else

// Bit i says whether key i of a vector is above the limit.
ALWAYS_INLINE uint32_t TYPED(lanes_above)(const KEY *keys, KEY limit) {
#if IS_BASELINE
  uint32_t lanes = 0;
  for (int i = 0; i < KEY_LANES; i++) lanes |= (uint32_t)(keys[i] > limit) << i;
  return lanes;
#elif KEY_BITS == 32
  return _mm256_movemask_ps((__m256)(TYPED(load)(keys) > TYPED(spread)(limit)));
#else
  return _mm256_movemask_pd((__m256d)(TYPED(load)(keys) > TYPED(spread)(limit)));
#endif
}

// Every key is stored in both places, and only one of those moves on.
static int64_t TYPED(partition)(KEY *to, const KEY *from, int64_t n, KEY pivot) {
  int64_t low_end = 0;
  int64_t high_start = n;
#if IS_BASELINE
  const int64_t singles = n;
#else
  const int64_t singles = n % KEY_LANES; // go first, to leave a gap of whole vectors in `to`
#endif
  for (int64_t i = 0; i < singles; i++) {
    const KEY key = from[i];
    to[low_end] = key;
    to[high_start - 1] = key;
    low_end += key <= pivot;
    high_start -= key > pivot;
  }
#if !IS_BASELINE
  const VECTOR pivots = TYPED(spread)(pivot);
  LT_UNROLL
  for (int64_t i = singles; i < n; i += KEY_LANES) {
    const int high_lanes = _mm256_movemask_ps((__m256)(TYPED(load)(from + i) > pivots));
    const __m256i keys = move_lanes_last(_mm256_loadu_si256((const void *)(from + i)), high_lanes);
    _mm256_storeu_si256((void *)(to + low_end), keys);
    _mm256_storeu_si256((void *)(to + high_start - KEY_LANES), keys);
    // The lanes here have 32 bits, so a wide key takes two.
    const int64_t high_count = (uint64_t)__builtin_popcountll(high_lanes) / (KEY_BITS / 32);
    low_end += KEY_LANES - high_count;
    high_start -= high_count;
  }
#endif
  return low_end;
}

#endif

// Bit i says whether key i is within the limit. There are from 1 to WORD_BITS keys.
ALWAYS_INLINE uint64_t TYPED(bits_within)(const KEY *keys, int64_t n, KEY limit) {
  uint64_t bits = 0;
  int64_t i = 0;
  for (; i + KEY_LANES <= n; i += KEY_LANES)
    bits |= (uint64_t)TYPED(lanes_above)(keys + i, limit) << i;
  for (; i < n; i++) bits |= (uint64_t)(keys[i] > limit) << i;
  return ~bits & (UINT64_MAX >> (WORD_BITS - n));
}
