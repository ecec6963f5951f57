// The loops for keys of one size. Included by sort.c, which defines their ID and KEY_BITS, the
// types KEY, SIGNED_KEY and REAL of that size, and how many keys are WORTH_BINS.

#include "kernel/loops/sort_keys_body.h"
#include "kernel/loops/sort_network_body.h"

// Writes the keys up to the pivot at the start of `to`, and the others at its end. Gives the count
// of the first. Every key is stored in both places, and only one of those moves on.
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
    const int64_t high_count = (uint64_t)__builtin_popcountll(high_lanes) / (KEY_BITS / 32);
    low_end += KEY_LANES - high_count;
    high_start -= high_count;
  }
#endif
  return low_end;
}

ALWAYS_INLINE KEY TYPED(median_of_three)(KEY a, KEY b, KEY c) {
  const KEY low = a < b ? a : b;
  const KEY high = a < b ? b : a;
  const KEY capped = c < high ? c : high;
  return capped > low ? capped : low;
}

// The middle of the range halves the range, so no order of keys can make a sort quadratic.
static KEY TYPED(choose_pivot)(const lt_unsorted *part) {
  if (part->splits >= MOST_SAMPLED_SPLITS) {
    const lt_key_range range = TYPED(range)(part->keys, part->n);
    return (KEY)(range.lowest + (range.highest - range.lowest) / 2);
  }
  const int64_t step = part->n / 9;
  KEY medians[3];
  for (int k = 0; k < 3; k++) {
    const KEY *sample = (const KEY *)part->keys + step / 2 + k * step;
    medians[k] = TYPED(median_of_three)(sample[0], sample[3 * step], sample[6 * step]);
  }
  return TYPED(median_of_three)(medians[0], medians[1], medians[2]);
}

static bool TYPED(sort_monotonic)(void *given, int64_t n) {
  enum { GROWTH = 9 };
  KEY *keys = given;
  KEY rises = 0;
  KEY falls = 0;
  // Most keys are found out at once. The others are looked at in ever longer runs.
  for (int64_t at = 1; at < n; at *= GROWTH) {
    const int64_t end = lt_min(n, at * GROWTH);
    for (int64_t i = at; i < end; i++) {
      rises |= keys[i] > keys[i - 1];
      falls |= keys[i] < keys[i - 1];
    }
    if (rises && falls) return false;
  }
  if (!falls) return true;
  for (int64_t i = 0; i < n / 2; i++) {
    const KEY key = keys[i];
    keys[i] = keys[n - 1 - i];
    keys[n - 1 - i] = key;
  }
  return true;
}

static void TYPED(sort)(const lt_unsorted *part);

// Sorts `n` of the keys from `start`, which have just moved to the spare array, if any is wanted.
static inline void TYPED(sort_moved)(const lt_unsorted *whole, int64_t start, int64_t n) {
  if (n == 0 || whole->first >= start + n || whole->end <= start) return;
  TYPED(sort)
  (&(lt_unsorted){.keys = (KEY *)whole->spare + start,
                  .spare = (KEY *)whole->keys + start,
                  .home = (KEY *)whole->home + start,
                  .n = n,
                  .first = whole->first - start,
                  .end = whole->end - start,
                  .splits = whole->splits + 1});
}

static void TYPED(fill)(KEY *keys, int64_t n, KEY key) {
  for (int64_t i = 0; i < n; i++) keys[i] = key;
}

// A step of quicksort.
static void TYPED(sort_halves)(const lt_unsorted *part) {
  const KEY pivot = TYPED(choose_pivot)(part);
  int64_t low_count = TYPED(partition)(part->spare, part->keys, part->n, pivot);
  if (low_count < part->n) {
    TYPED(sort_moved)(part, low_count, part->n - low_count);
  } else {
    // The pivot is the highest key. Those that equal it are split off, and need no more sorting.
    low_count = pivot == 0 ? 0 : TYPED(partition)(part->spare, part->keys, part->n, pivot - 1);
    TYPED(fill)((KEY *)part->home + low_count, part->n - low_count, pivot);
  }
  TYPED(sort_moved)(part, 0, low_count);
}

// Sorts the bins that keys have moved to, given where each ends. Small ones fill a network
// together.
static void TYPED(sort_each_bin)(const lt_unsorted *part, const uint32_t *ends, int64_t bins) {
  int64_t start = 0;
  for (int64_t bin = 0; bin < bins; bin++) {
    if (bin + 1 < bins && ends[bin + 1] - start <= NETWORK_KEYS) continue;
    TYPED(sort_moved)(part, start, ends[bin] - start);
    start = ends[bin];
  }
}

// A step of radix sort, which cuts the range of the keys into equal bins.
static void TYPED(sort_by_bins)(const lt_unsorted *part) {
  const KEY *keys = part->keys;
  const int64_t n = part->n;
  const lt_key_range range = TYPED(range)(keys, n);
  const KEY lowest = (KEY)range.lowest;
  const int bin_bits = lt_bit_length(lt_min(n / KEYS_PER_BIN, LT_COUNTED_RANGE - 1));
  const int shift = (int)lt_max(0, lt_bit_length(range.highest - lowest) - bin_bits);
  const int64_t bins = (int64_t)((range.highest - lowest) >> shift) + 1;
  uint32_t places[LT_COUNTED_RANGE]; // first the count of each bin; then where its next key goes
  memset(places, 0, bins * sizeof *places);
  LT_UNROLL
  for (int64_t i = 0; i < n; i++) places[(keys[i] - lowest) >> shift]++;

  uint32_t start = 0;
  for (int64_t bin = 0; bin < bins; bin++) {
    const uint32_t count = places[bin];
    // If each bin has one value, the counts say all.
    if (shift == 0) TYPED(fill)((KEY *)part->home + start, count, lowest + bin);
    places[bin] = start;
    start += count;
  }
  if (shift == 0) return;
  KEY *to = part->spare;
  LT_UNROLL
  for (int64_t i = 0; i < n; i++) {
    const KEY key = keys[i];
    to[places[(key - lowest) >> shift]++] = key;
  }
  TYPED(sort_each_bin)(part, places, bins);
}

// Bins take longer than a partition, and pay when they save several. They do not when most of the
// ranks are not wanted.
static void TYPED(sort)(const lt_unsorted *part) {
  const int64_t n = part->n;
  const int64_t wanted = lt_min(part->end, n) - lt_max(part->first, 0);
  if (n <= NETWORK_KEYS) {
    TYPED(sort_few)(part->home, part->keys, n);
  } else if (TYPED(sort_monotonic)(part->keys, n)) {
    if (part->keys != part->home) memcpy(part->home, part->keys, n * sizeof(KEY));
  } else if (n >= WORTH_BINS && n <= UINT32_MAX && wanted > n / 4) {
    TYPED(sort_by_bins)(part);
  } else {
    TYPED(sort_halves)(part);
  }
}

// A key that `wanted` keys do not exceed, and seldom many more. The keys are seen as rows, and it
// is chosen among the lowest of each column. So sorted keys give as good a limit as any others.
static KEY TYPED(find_limit)(const KEY *keys, int64_t n, int64_t wanted, KEY *restrict spare) {
  const int64_t width = lt_min(n / 2, lt_ceil_div(3 * wanted, LT_FEW_KEYS) * LT_FEW_KEYS);
  KEY *lowest = spare;
  memcpy(lowest, keys + n - width, width * sizeof(KEY));
  for (int64_t at = 0; at + 2 * width <= n; at += width)
    for (int64_t i = 0; i < width; i++)
      lowest[i] = keys[at + i] < lowest[i] ? keys[at + i] : lowest[i];
  // The keys that are left over join the first columns.
  const KEY *rest = keys + n - width - n % width;
  for (int64_t i = 0; i < n % width; i++) lowest[i] = rest[i] < lowest[i] ? rest[i] : lowest[i];
  TYPED(sort)
  (&(lt_unsorted){.keys = lowest,
                  .spare = lowest + width,
                  .home = lowest,
                  .n = width,
                  .first = wanted - 1,
                  .end = wanted});
  return lowest[wanted - 1];
}

// Bit i says whether key i is within the limit. There are at most 64.
ALWAYS_INLINE uint64_t TYPED(bits_within)(const KEY *keys, int64_t n, KEY limit) {
  uint64_t bits = 0;
  int64_t i = 0;
#if !IS_BASELINE
  for (; i + KEY_LANES <= n; i += KEY_LANES) {
    const VECTOR above = TYPED(load)(keys + i) > TYPED(spread)(limit);
    const int lanes =
        KEY_BITS == 32 ? _mm256_movemask_ps((__m256)above) : _mm256_movemask_pd((__m256d)above);
    bits |= (uint64_t)lanes << i;
  }
#endif
  for (; i < n; i++) bits |= (uint64_t)(keys[i] > limit) << i;
  return ~bits & UINT64_MAX >> (64 - n);
}

static int64_t TYPED(shortlist)(void *given, int64_t *positions, int64_t n, int64_t wanted) {
  KEY *keys = given;
  const KEY limit = TYPED(find_limit)(keys, n, wanted, (KEY *)positions);
  int64_t kept = 0;
  for (int64_t at = 0; at < n; at += 64) {
    // Once there are enough, later keys that only tie with the limit cannot be among the first.
    const bool has_enough = kept >= wanted;
    if (has_enough && limit == 0) break;
    uint64_t bits = n - at >= 64 ? TYPED(bits_within)(keys + at, 64, limit - has_enough)
                                 : TYPED(bits_within)(keys + at, n - at, limit - has_enough);
    for (; bits != 0; bits &= bits - 1) {
      const int64_t position = at + __builtin_ctzll(bits);
      positions[kept] = position;
      keys[kept] = keys[position];
      kept++;
    }
  }
  return kept;
}

static const lt_key_loops TYPED(loops) = {
    .encode = TYPED(encode),
    .decode = TYPED(decode),
    .range = TYPED(range),
    .sort_monotonic = TYPED(sort_monotonic),
    .sort_lines = TYPED(sort_lines),
    .sort = TYPED(sort),
    .shortlist = TYPED(shortlist),
    .order_by_counting = TYPED(order_by_counting),
    .pack = TYPED(pack),
    .unpack = TYPED(unpack),
};

#undef ID
#undef KEY_BITS
#undef KEY
#undef SIGNED_KEY
#undef REAL
#undef WORTH_BINS
