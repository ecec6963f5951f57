// The loops for keys of one size. Included by sort.c, which defines their ID and KEY_BITS, and
// the types KEY, SIGNED_KEY and REAL of that size.

#include "kernel/loops/sort_keys_body.h"
#include "kernel/loops/sort_network_body.h"

// This needs the vectors of the networks.
#include "kernel/loops/sort_compare_body.h"

ALWAYS_INLINE KEY TYPED(median_of_three)(KEY a, KEY b, KEY c) {
  const KEY low = a < b ? a : b;
  const KEY high = a < b ? b : a;
  const KEY capped = c < high ? c : high;
  return capped > low ? capped : low;
}

// What a sample of the keys shows.
typedef struct {
  KEY median;
  bool is_common; // many keys equal that median
  KEY span; // from the lowest to the highest, or HIGHEST_KEY if the sample is too small to say
} TYPED(survey);

// Takes nine keys, and the median of three medians of three.
static TYPED(survey) TYPED(glance)(const KEY *keys, int64_t n) {
  const int64_t step = n / 9;
  KEY medians[3];
  for (int k = 0; k < 3; k++) {
    const KEY *sample = keys + step / 2 + k * step;
    medians[k] = TYPED(median_of_three)(sample[0], sample[3 * step], sample[6 * step]);
  }
  return (TYPED(survey)){.median = TYPED(median_of_three)(medians[0], medians[1], medians[2]),
                         .is_common = medians[0] == medians[1] && medians[1] == medians[2],
                         .span = HIGHEST_KEY};
}

static TYPED(survey) TYPED(take_survey)(const lt_unsorted *part) {
  enum { COUNT = NETWORK_KEYS < 64 ? NETWORK_KEYS : 64 };
  const KEY *keys = part->keys;
  if (part->n < WORTH_A_SURVEY) return TYPED(glance)(keys, part->n);
  const int64_t step = (part->n / COUNT - 1) | 1; // odd, to miss most periods of the keys
  KEY sample[COUNT];
  for (int k = 0; k < COUNT; k++) sample[k] = keys[k * step];
  TYPED(sort_few)(sample, sample, COUNT);
  const KEY median = sample[COUNT / 2];
  const bool is_common = sample[COUNT / 4] == median || sample[COUNT * 3 / 4] == median;
  const KEY span = sample[COUNT - 1] - sample[0];
  return (TYPED(survey)){.median = median, .is_common = is_common, .span = span};
}

// Mixed keys usually show it in the first few, so the runs start short and grow.
static lt_trend TYPED(trend)(const void *given, int64_t n) {
  enum { FIRST_RUN = 32, GROWTH = 4 };
  const KEY *keys = given;
  KEY rises = 0;
  KEY falls = 0;
  int64_t at = 1;
  for (int64_t run = FIRST_RUN; at < n; run *= GROWTH) {
    const int64_t end = lt_min(n, at + run);
    for (; at < end; at++) {
      rises |= keys[at] > keys[at - 1];
      falls |= keys[at] < keys[at - 1];
    }
    if (rises && falls) return LT_MIXED;
  }
  return falls ? LT_NEVER_RISING : LT_NEVER_FALLING;
}

static bool TYPED(is_scattered)(const lt_unsorted *part) {
  const TYPED(survey) survey = TYPED(take_survey)(part);
  if (survey.is_common || survey.span < LT_COUNTED_RANGE / 2) return false;
  return TYPED(trend)(part->keys, part->n) == LT_MIXED;
}

// Sorts keys that only rise or only fall, and gives whether they did.
static bool TYPED(sort_monotonic)(const lt_unsorted *part) {
  const int64_t n = part->n;
  const lt_trend trend = TYPED(trend)(part->keys, n);
  if (trend == LT_MIXED) return false;
  KEY *keys = part->home;
  if (part->keys != keys) memcpy(keys, part->keys, n * sizeof(KEY));
  if (trend == LT_NEVER_FALLING) return true;
  LT_VECTORISE
  for (int64_t i = 0; i < n / 2; i++) {
    const KEY key = keys[i];
    keys[i] = keys[n - 1 - i];
    keys[n - 1 - i] = key;
  }
  return true;
}

static void TYPED(sort)(const lt_unsorted *part);

// `n` of the keys from `start`, which have just moved to the spare array. If none of them is
// wanted, the part is empty.
static inline lt_unsorted TYPED(moved)(const lt_unsorted *whole, int64_t start, int64_t n) {
  const bool is_wanted = whole->first < start + n && whole->end > start;
  return (lt_unsorted){.keys = (KEY *)whole->spare + start,
                       .spare = (KEY *)whole->keys + start,
                       .home = (KEY *)whole->home + start,
                       .n = is_wanted ? n : 0,
                       .first = whole->first - start,
                       .end = whole->end - start,
                       .splits = whole->splits + 1};
}

static void TYPED(fill)(KEY *keys, int64_t n, KEY key) {
  for (int64_t i = 0; i < n; i++) keys[i] = key;
}

// Puts the keys that equal the highest in their places, and gives the others.
static lt_unsorted TYPED(without_highest)(const lt_unsorted *part, KEY highest) {
  int64_t others = 0;
  if (highest > 0) others = TYPED(partition)(part->spare, part->keys, part->n, highest - 1);
  const int64_t first = lt_max(others, part->first);
  TYPED(fill)((KEY *)part->home + first, lt_min(part->n, part->end) - first, highest);
  return TYPED(moved)(part, 0, others);
}

// A step of quicksort. After many splits, the pivot is the middle of the keys' range. That halves
// the range each time, so no order of keys can make a sort quadratic.
static inline void TYPED(halve)(const lt_unsorted *part, TYPED(survey) survey,
                                lt_unsorted halves[2]) {
  KEY pivot = survey.median;
  if (part->splits >= MOST_SAMPLED_SPLITS) {
    const lt_key_range range = TYPED(range)(part->keys, part->n);
    pivot = (KEY)(range.lowest + (range.highest - range.lowest) / 2);
  }
  const int64_t low_count = TYPED(partition)(part->spare, part->keys, part->n, pivot);
  halves[0] = TYPED(moved)(part, 0, low_count);
  halves[1] = TYPED(moved)(part, low_count, part->n - low_count);
  if (survey.is_common || low_count == part->n)
    halves[0] = TYPED(without_highest)(&halves[0], pivot);
}

// Sorts the bins that keys have moved to, given where each ends. Small ones share a network.
static void TYPED(sort_each_bin)(const lt_unsorted *part, const uint32_t *ends, int64_t bins) {
  int64_t start = 0;
  for (int64_t bin = 0; bin < bins; bin++) {
    if (bin + 1 < bins && ends[bin + 1] - start <= NETWORK_KEYS) continue;
    const lt_unsorted joined = TYPED(moved)(part, start, ends[bin] - start);
    TYPED(sort)(&joined);
    start = ends[bin];
  }
}

// A step of radix sort, which cuts the range of the keys into equal bins. Its counts would make
// every step of quicksort take much of the stack, if it were inlined.
__attribute__((noinline)) static void TYPED(sort_by_bins)(const lt_unsorted *part) {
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
    // If each bin has one value, its count is enough to write its keys.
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

// Whether each bin is likely to have one value. The keys may span twice what the sample does.
static bool TYPED(suits_counting)(const lt_unsorted *part, TYPED(survey) survey) {
  const int64_t bins = lt_min(part->n / KEYS_PER_BIN, LT_COUNTED_RANGE);
  return !survey.is_common && survey.span < (KEY)bins / 2;
}

// Bins take longer than a partition, and pay when they save several. They do not when most of the
// ranks are not wanted, or most keys would fall in one. With AVX-512, partitions are so quick that
// only counting beats them.
static bool TYPED(suits_bins)(const lt_unsorted *part, TYPED(survey) survey) {
  const int64_t n = part->n;
  const int64_t wanted = lt_min(part->end, n) - lt_max(part->first, 0);
  if (wanted <= n / 4 || survey.is_common || n > UINT32_MAX) return false;
  if (TYPED(suits_counting)(part, survey)) return true;
  const int64_t fewest_networks = KEY_BITS == 32 ? 16 : 4; // narrow keys are quicker to partition
  return VECTOR_BYTES < 64 && n >= fewest_networks * NETWORK_KEYS && n <= MOST_BINNED;
}

static void TYPED(sort)(const lt_unsorted *part) {
  if (part->n == 0) return;
  if (part->n <= NETWORK_KEYS) {
    TYPED(sort_few)(part->home, part->keys, part->n);
    return;
  }
  if (part->splits == 0 && TYPED(sort_monotonic)(part)) return;
  const TYPED(survey) survey = TYPED(take_survey)(part);
  if (TYPED(suits_bins)(part, survey)) {
    TYPED(sort_by_bins)(part);
    return;
  }
  lt_unsorted halves[2];
  TYPED(halve)(part, survey, halves);
  TYPED(sort)(&halves[0]);
  TYPED(sort)(&halves[1]);
}

// Keys that will be counted are not worth splitting first.
static void TYPED(split)(const lt_unsorted *part, lt_unsorted halves[2]) {
  halves[0] = *part;
  halves[1] = (lt_unsorted){0};
  if (part->n < WORTH_A_SURVEY) return;
  const TYPED(survey) survey = TYPED(take_survey)(part);
  if (TYPED(sort_monotonic)(part))
    halves[0].n = 0;
  else if (!TYPED(suits_counting)(part, survey))
    TYPED(halve)(part, survey, halves);
}

// A key that `wanted` keys do not exceed, and seldom many more. The keys are seen as rows, and it
// is chosen among the lowest of each column. So sorted keys give as good a limit as any others.
static KEY TYPED(find_limit)(const KEY *keys, int64_t n, int64_t wanted, KEY *restrict spare) {
  enum { COLUMNS_PER_WANTED = 3 }; // so that few of the wanted keys share a column
  const int64_t enough = lt_ceil_div(COLUMNS_PER_WANTED * wanted, LT_FEW_KEYS) * LT_FEW_KEYS;
  const int64_t width = lt_min(n / 2, enough);
  KEY *lowest = spare;
  memcpy(lowest, keys + n - width, width * sizeof(KEY));
  for (int64_t at = 0; at + 2 * width <= n; at += width)
    for (int64_t i = 0; i < width; i++)
      lowest[i] = keys[at + i] < lowest[i] ? keys[at + i] : lowest[i];
  // The keys that are left over join the first columns.
  const KEY *rest = keys + n - width - n % width;
  for (int64_t i = 0; i < n % width; i++) lowest[i] = rest[i] < lowest[i] ? rest[i] : lowest[i];
  const lt_unsorted part = {.keys = lowest,
                            .spare = lowest + width,
                            .home = lowest,
                            .n = width,
                            .first = wanted - 1,
                            .end = wanted};
  TYPED(sort)(&part);
  return lowest[wanted - 1];
}

static int64_t TYPED(shortlist)(void *given, int64_t *positions, int64_t n, int64_t wanted) {
  KEY *keys = given;
  const KEY limit = TYPED(find_limit)(keys, n, wanted, (KEY *)positions);
  int64_t kept = 0;
  for (int64_t at = 0; at < n; at += WORD_BITS) {
    // Once there are enough, later keys that only tie with the limit cannot be among the first.
    const bool has_enough = kept >= wanted;
    if (has_enough && limit == 0) break;
    const KEY highest = limit - has_enough;
    // With a constant count, the comparisons are unrolled.
    uint64_t bits = n - at >= WORD_BITS ? TYPED(bits_within)(keys + at, WORD_BITS, highest)
                                        : TYPED(bits_within)(keys + at, n - at, highest);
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
    .trend = TYPED(trend),
    .sort_lines = TYPED(sort_lines),
    .sort = TYPED(sort),
    .is_scattered = TYPED(is_scattered),
    .split = TYPED(split),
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
