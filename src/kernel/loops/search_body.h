// The searches of one dtype, given its ID, its C type T and an integer MASK of the same width.
#include "kernel/loops/vectors_body.h"

// Both take at most AT_ONCE vectors, of which `n` elements are wanted.
ALWAYS_INLINE void TYPED(load_values)(VECTOR *values, const T *x, int64_t n) {
  for (int v = 0; v < AT_ONCE; v++)
    values[v] =
        TYPED(load_padded)(x + v * LANES, lt_max(0, lt_min(LANES, n - v * LANES)), (VECTOR){0});
}

ALWAYS_INLINE void TYPED(store_positions)(int64_t *out, const VECTOR_MASK *positions, int64_t n) {
  enum { IN_WORDS = VECTOR_BYTES / sizeof(int64_t) };
  typedef MASK part __attribute__((vector_size(IN_WORDS * sizeof(MASK))));
  LT_UNROLL_FULLY
  for (int64_t at = 0; at < AT_ONCE * LANES; at += IN_WORDS) {
    part narrow;
    memcpy(&narrow, (const MASK *)positions + at, sizeof narrow);
    const int64_t wanted = lt_max(0, lt_min(IN_WORDS, n - at));
    store_first(out + at, wanted * (int64_t)sizeof *out, __builtin_convertvector(narrow, words));
  }
}

// -1 in each lane whose value goes after the entry.
ALWAYS_INLINE VECTOR_MASK TYPED(passes)(VECTOR values, T entry, bool after_equals) {
  if (ISNAN(entry)) return after_equals ? (VECTOR_MASK)ISNAN(values) : (VECTOR_MASK){0};
  return ~(VECTOR_MASK)(after_equals ? values < entry : values <= entry);
}

ALWAYS_INLINE bool TYPED(place_as)(int64_t *out, const T *x, int64_t count, const T *table,
                                   int64_t length, bool after_equals) {
  bool is_sorted = true;
  int64_t at = 0;
  do { // even with no values, the table is checked
    VECTOR values[AT_ONCE];
    VECTOR_MASK places[AT_ONCE];
    TYPED(load_values)(values, x + at, count - at);
    for (int v = 0; v < AT_ONCE; v++) places[v] = (VECTOR_MASK){0} + 1;
    for (int64_t k = 0; k < length; k++) {
      const T entry = table[k];
      is_sorted &= (entry >= table[k - (k > 0)]) | ISNAN(entry);
      for (int v = 0; v < AT_ONCE; v++) places[v] -= TYPED(passes)(values[v], entry, after_equals);
    }
    TYPED(store_positions)(out + at, places, count - at);
    at += AT_ONCE * LANES;
  } while (at < count);
  return is_sorted;
}

// For a lone value that is no NaN, it is the entries that have the lanes.
static bool TYPED(place_one)(int64_t *out, T value, const T *table, int64_t length,
                             bool after_equals) {
  VECTOR_MASK passed = {0}, falls = {0};
  for (int64_t k = 0; k < length; k += LANES) {
    const int64_t n = lt_min(LANES, length - k);
    const int64_t pairs = lt_min(LANES, length - k - 1);
    const VECTOR entries = TYPED(load_padded)(table + k, n, (VECTOR){0});
    const VECTOR next = TYPED(load_padded)(table + k + 1, pairs, entries);
    const VECTOR_MASK is_before = (VECTOR_MASK)(after_equals ? entries <= value : entries < value);
    passed -= is_before & (LANE_NUMBERS(VECTOR_MASK) < (MASK)n);
    falls |= ~(VECTOR_MASK)((next >= entries) | ISNAN(next));
  }
  MASK place = 1;
  for (int lane = 0; lane < LANES; lane++) place += passed[lane];
  *out = place;
  return !ANY_LANE(falls);
}

static bool TYPED(place)(int64_t *out, const void *x, int64_t count, const void *table,
                         int64_t length, bool after_equals) {
  if (count == 1 && !ISNAN(*(const T *)x))
    return TYPED(place_one)(out, *(const T *)x, table, length, after_equals);
  if (after_equals) return TYPED(place_as)(out, x, count, table, length, true);
  return TYPED(place_as)(out, x, count, table, length, false);
}

// Goes from the last entry to the first, so that the earliest match is the one that stays.
static void TYPED(find)(int64_t *out, const void *x, int64_t count, const void *table,
                        int64_t length) {
  for (int64_t at = 0; at < count; at += AT_ONCE * LANES) {
    VECTOR values[AT_ONCE];
    VECTOR_MASK found[AT_ONCE] = {0};
    TYPED(load_values)(values, (const T *)x + at, count - at);
    for (MASK position = (MASK)length; position > 0; position--) {
      for (int v = 0; v < AT_ONCE; v++) {
        const VECTOR_MASK matches = (VECTOR_MASK)(values[v] == ((const T *)table)[position - 1]);
        found[v] = (matches & position) | (~matches & found[v]);
      }
    }
    TYPED(store_positions)(out + at, found, count - at);
  }
}

static void TYPED(install)(void) {
  lt_searches[DTYPE] = (lt_search_loops){TYPED(place), TYPED(find)};
}

#undef ID
#undef T
#undef MASK
