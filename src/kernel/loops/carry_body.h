// The carrying loops of one dtype, given its ID, its C type T and an integer MASK as wide.
#include "kernel/loops/vectors_body.h"

// In each lane: the earlier value if it is carried on, and otherwise the later one.
ALWAYS_INLINE VECTOR TYPED(carried_on)(VECTOR earlier, VECTOR later, way how) {
  if (how.carried == LT_CARRY_LATEST_NUMBER) return TYPED(where)(ISNAN(later), earlier, later);
  const VECTOR extreme =
      how.carried == LT_CARRY_MOST ? TYPED(larger)(earlier, later) : TYPED(smaller)(earlier, later);
  return how.may_have_nan ? TYPED(where)(ISNAN(earlier), earlier, extreme) : extreme;
}

// Scans AT_ONCE vectors, each alone; their steps take turns, since each must wait for its last.
// `has_start` marks the lanes in which a line starts, and then those that have taken in such a
// lane.
ALWAYS_INLINE void TYPED(scan_each)(VECTOR *v, VECTOR_MASK *has_start, way how) {
  const VECTOR_MASK lanes = LANE_NUMBERS(VECTOR_MASK);
  LT_UNROLL_FULLY
  for (MASK distance = 1; distance < LANES; distance *= 2) {
    const VECTOR_MASK picks = lanes - ((lanes >= distance) & distance);
    LT_UNROLL_FULLY
    for (int k = 0; k < AT_ONCE; k++) {
      const VECTOR earlier = TYPED(where)(has_start[k], v[k], SHUFFLE(v[k], v[k], picks));
      v[k] = TYPED(carried_on)(earlier, v[k], how);
      has_start[k] |= SHUFFLE(has_start[k], has_start[k], picks);
    }
  }
}

// `before` has the result that comes before these elements, in every lane. Gives the next such.
ALWAYS_INLINE VECTOR TYPED(carry_group)(T *out, const T *x, const MASK *marks, VECTOR before,
                                        way how) {
  const VECTOR_MASK last_lane = (VECTOR_MASK){0} + (MASK)(LANES - 1);
  VECTOR v[AT_ONCE];
  VECTOR_MASK has_start[AT_ONCE] = {0};
  LT_UNROLL_FULLY
  for (int k = 0; k < AT_ONCE; k++) {
    __builtin_prefetch((const char *)(x + k * LANES) + LT_BYTES_AHEAD);
    __builtin_prefetch((const char *)(out + k * LANES) + LT_BYTES_AHEAD);
    v[k] = TYPED(load)(x + k * LANES);
    if (how.may_have_starts) memcpy(&has_start[k], marks + k * LANES, sizeof *has_start);
  }
  TYPED(scan_each)(v, has_start, how);
  LT_UNROLL_FULLY
  for (int k = 0; k < AT_ONCE; k++) {
    const VECTOR earlier = TYPED(where)(has_start[k], v[k], before);
    const VECTOR results = TYPED(carried_on)(earlier, v[k], how);
    TYPED(store)(out + k * LANES, results);
    before = SHUFFLE(results, results, last_lane);
  }
  return before;
}

ALWAYS_INLINE VECTOR TYPED(carry_block)(T *out, const T *x, int64_t n, const MASK *marks,
                                        VECTOR before, way how) {
  enum { GROUP = AT_ONCE * LANES };
  for (int64_t i = 0; i < n; i += GROUP) {
    T spare[GROUP]; // for a last group that is not full
    const bool is_full = i + GROUP <= n;
    if (!is_full) {
      memset(spare, 0, sizeof spare);
      memcpy(spare, x + i, (n - i) * sizeof *x);
    }
    const T *from = is_full ? x + i : spare;
    T *to = is_full ? out + i : spare;
    before = TYPED(carry_group)(to, from, marks + i, before, how);
    if (!is_full) memcpy(out + i, spare, (n - i) * sizeof *out);
  }
  return before;
}

static inline bool TYPED(has_nan)(const T *x, int64_t n) {
  MASK found = 0;
  for (int64_t i = 0; i < n; i++) found |= ISNAN(x[i]) ? -1 : 0;
  return found != 0;
}

// Most blocks need no care for NaN, and those within a long line none for starts.
ALWAYS_INLINE void TYPED(carry)(lt_lines lines, lt_carried carried) {
  const int64_t total = lt_line_start(&lines, lines.count);
  VECTOR before = {0};
  int64_t line = 0;
  for (int64_t at = 0; at < total; at += BLOCK) {
    const int64_t n = lt_min(BLOCK, total - at);
    const T *x = (const T *)lines.in + at;
    T *out = (T *)lines.out + at;
    const bool has_starts = lt_line_start(&lines, line) < at + n;
    const bool has_nan =
        carried != LT_CARRY_LATEST_NUMBER && (ISNAN(before[0]) || TYPED(has_nan)(x, n));
    _Alignas(VECTOR_BYTES) MASK marks[BLOCK];
    if (has_starts || has_nan) memset(marks, 0, sizeof marks);
    for (; lt_line_start(&lines, line) < at + n; line++)
      marks[lt_line_start(&lines, line) - at] = -1;
    if (has_nan)
      before = TYPED(carry_block)(out, x, n, marks, before, (way){carried, true, true});
    else if (has_starts)
      before =
          TYPED(carry_block)(out, x, n, marks, before, (way){carried, .may_have_starts = true});
    else
      before = TYPED(carry_block)(out, x, n, marks, before, (way){.carried = carried});
  }
}

static void TYPED(least)(const lt_lines *lines) { TYPED(carry)(*lines, LT_CARRY_LEAST); }
static void TYPED(most)(const lt_lines *lines) { TYPED(carry)(*lines, LT_CARRY_MOST); }

static void TYPED(install)(void) {
  lt_series_loops.carry[LT_CARRY_LEAST][DTYPE] = TYPED(least);
  lt_series_loops.carry[LT_CARRY_MOST][DTYPE] = TYPED(most);
}

#undef ID
#undef T
#undef MASK
