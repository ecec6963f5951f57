// Packs short runs and small items into contiguous memory.
#include "base/integer.h"
#include "kernel/loops/lanes.h"
#include "kernel/shuffles.h"

ALWAYS_INLINE char *pack_runs_as(char *out, const lt_listed_run *runs, int64_t count,
                                 int64_t bytes) {
  for (const lt_listed_run *run = runs; run < runs + count; run++) {
    __builtin_prefetch(run->from + LT_BYTES_AHEAD);
    __builtin_prefetch(out + LT_BYTES_AHEAD);
    const lt_listed_run own = *run;
    for (int64_t at = 0; at < bytes; at += VECTOR_BYTES)
      memcpy(out + at, own.from + at, lt_min(bytes - at, VECTOR_BYTES));
    out += own.bytes;
  }
  return out;
}

static char *pack_runs(char *out, const lt_listed_run *runs, int64_t count, int64_t longest) {
  if (longest <= 16) return pack_runs_as(out, runs, count, 16);
  if (longest <= 64) return pack_runs_as(out, runs, count, 64);
  if (longest <= 96) return pack_runs_as(out, runs, count, 96);
  if (longest <= 160) return pack_runs_as(out, runs, count, 160);
  return pack_runs_as(out, runs, count, LT_LONGEST_LISTED);
}

#if !IS_BASELINE

// A few small items lie within two vectors, so one shuffle picks all their elements. It works on
// units of 4 bytes, and takes an element of 8 as two of those.
enum {
  UNIT = 4,                    // bytes
  UNITS = VECTOR_BYTES / UNIT, // in a vector
  FEWEST_AT_ONCE = 3,          // elements, below which it is as quick to move them one by one
};

typedef int32_t units __attribute__((vector_size(VECTOR_BYTES)));

// How to pack the items of one step.
typedef struct {
  int64_t items;
  int64_t lowest; // of their elements, from the start of the first item
  int64_t bytes;  // from there to the end of the highest
  units picks;
} step;

static step plan_step(const lt_small_items *items) {
  const int64_t parts = items->size / UNIT;
  int64_t lowest = items->offsets[0];
  int64_t highest = lowest;
  for (int k = 1; k < items->width; k++) {
    lowest = lt_min(lowest, items->offsets[k]);
    highest = lt_max(highest, items->offsets[k]);
  }
  const int64_t room = 2 * UNITS / parts - (highest - lowest + 1); // for the items after the first
  if (room < 0) return (step){0};

  step s = {.items = UNITS / parts / items->width};
  if (items->pitch != 0) s.items = lt_min(s.items, 1 + room / lt_abs(items->pitch));
  const int64_t last_start = (s.items - 1) * items->pitch;
  s.lowest = lowest + lt_min(last_start, 0);
  s.bytes = (highest + lt_max(last_start, 0) - s.lowest + 1) * items->size;
  int32_t picks[UNITS] = {0};
  int lane = 0;
  for (int64_t item = 0; item < s.items; item++) {
    for (int k = 0; k < items->width; k++) {
      const int64_t element = item * items->pitch + items->offsets[k] - s.lowest;
      for (int part = 0; part < parts; part++) picks[lane++] = (int32_t)(element * parts + part);
    }
  }
  memcpy(&s.picks, picks, sizeof picks);
  return s;
}

// As SHUFFLE, which clang makes slow unless its picks are constants.
ALWAYS_INLINE words pick_units(words low, words high, units picks) {
#if VECTOR_BYTES == 64
  return (words)_mm512_permutex2var_epi32((__m512i)low, (__m512i)picks, (__m512i)high);
#else
  const __m256i of_low = _mm256_permutevar8x32_epi32((__m256i)low, (__m256i)picks);
  const __m256i of_high = _mm256_permutevar8x32_epi32((__m256i)high, (__m256i)picks);
  return (words)_mm256_blendv_epi8(of_low, of_high, (__m256i)(picks >= UNITS));
#endif
}

static int64_t pack_items(void *out, const lt_small_items *items) {
  if (items->size < UNIT) return 0;
  const step s = plan_step(items);
  if (s.items * items->width < FEWEST_AT_ONCE) return 0;
  const int64_t low_bytes = lt_min(s.bytes, VECTOR_BYTES);
  const int64_t out_bytes = s.items * items->width * items->size;
  const int64_t in_bytes = s.items * items->pitch * items->size;
  const int64_t ahead = items->pitch < 0 ? -LT_BYTES_AHEAD : LT_BYTES_AHEAD;
  const int64_t steps = items->count / s.items;
  const char *from = (const char *)items->first + s.lowest * items->size;
  char *to = out;
  const char *end = to + steps * out_bytes;
  for (; to < end; to += out_bytes, from += in_bytes) {
    __builtin_prefetch(from + ahead);
    __builtin_prefetch(from + ahead + low_bytes);
    const words low = load_first(from, low_bytes, (words){0});
    const words high = load_first(from + low_bytes, s.bytes - low_bytes, (words){0});
    const words packed = pick_units(low, high, s.picks);
    if (end - to >= VECTOR_BYTES)
      memcpy(to, &packed, sizeof packed); // which runs on into the place of the next step
    else
      store_first(to, out_bytes, packed);
  }
  return steps * s.items;
}

#endif

INSTALLER(pack) {
  (void)table;
  lt_shuffles.pack_runs = pack_runs;
#if !IS_BASELINE
  lt_shuffles.pack_items = pack_items;
#endif
}
