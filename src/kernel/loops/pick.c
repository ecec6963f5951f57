// Loops that read and write elements and slices at ids. Each is written once, and is inlined for
// each dtype with the function that moves or adds an element.
#include <string.h>

#include "base/half.h"
#include "base/integer.h"
#include "kernel/loops/isa.h"
#include "kernel/loops/pick_copy.h"
#include "kernel/picks.h"

enum {
  SLICES_AHEAD = 16,           // that are prefetched
  ELEMENTS_AHEAD = 32,         // the same, where a slice is one element
  WORTH_PREFETCHING = 1 << 20, // bytes that the ids range over
  SAMPLES = 16,                // pairs of neighbouring ids, which show whether they come in runs
  SAMPLE_GAP = 7,              // from one pair to the next; odd, to meet each column of short rows
};

// As offsets_of_ids. `stride` stands in for that of the scale, so that it can be a constant.
ALWAYS_INLINE bool scale_ids(int64_t *restrict offsets, const int64_t *restrict ids, int64_t n,
                             lt_id_scale scale, int64_t stride) {
  const int64_t shift_if_negative = scale.from_end ? scale.count + scale.base : 0;
  const int64_t last = scale.count - 1;
  int64_t faults = 0; // negative once any position has been out of range
  for (int64_t i = 0; i < n; i++) {
    const int64_t position = ids[i] - scale.base + (ids[i] < 0 ? shift_if_negative : 0);
    faults |= position | (last - position);
    if (offsets) offsets[i] = position * stride;
  }
  return faults >= 0;
}

// Whether all the ids are valid without counting from the end, which is quicker to check.
static bool all_from_base(const int64_t *ids, int64_t n, lt_id_scale scale) {
  const int64_t highest = scale.base + scale.count - 1;
  int64_t faults = 0;
  LT_UNROLL
  for (int64_t i = 0; i < n; i++) faults |= (ids[i] - scale.base) | (highest - ids[i]);
  return faults >= 0;
}

static bool offsets_of_ids(int64_t *offsets, const int64_t *ids, int64_t n, lt_id_scale scale) {
  if (!offsets) return all_from_base(ids, n, scale) || scale_ids(NULL, ids, n, scale, 1);
  if (scale.stride == 1) return scale_ids(offsets, ids, n, scale, 1);
  return scale_ids(offsets, ids, n, scale, scale.stride);
}

// Takes `n` ids, of which only the first `wanted` need be valid. Gives a negative number if one is
// not.
ALWAYS_INLINE int64_t place_ids(int64_t *restrict offsets, const int64_t *restrict ids, int64_t n,
                                int64_t wanted, const lt_id_runs *runs, int64_t run) {
  const int64_t size = runs->sizes[run];
  const int64_t origin = runs->origins[run];
  const int64_t stride = runs->stride;
  int64_t faults = 0;
  _Pragma("GCC unroll 2") for (int64_t k = 0; k < n; k++) {
    const int64_t position = ids[k] > 0 ? ids[k] - 1 : ids[k] + size;
    faults |= k < wanted ? position | (size - 1 - position) : 0;
    offsets[k] = origin + position * stride;
  }
  return faults;
}

// Goes a whole stride at a time, so that it seldom mispredicts the end of a short run. It runs on
// into the next runs, which are written later.
static bool offsets_in_runs(int64_t *offsets, const lt_id_runs *given) {
  enum { STRIDE = 2 * VECTOR_BYTES / sizeof(int64_t), IDS_AHEAD = 256 };
  const lt_id_runs runs = *given;
  const int64_t last_stride = runs.id_starts[runs.count] - STRIDE;
  int64_t faults = 0;
  for (int64_t run = 0; run < runs.count; run++) {
    const int64_t end = runs.id_starts[run + 1];
    int64_t at = runs.id_starts[run];
    lt_prefetch((const char *)(runs.ids + at + IDS_AHEAD), STRIDE * sizeof(int64_t));
    lt_prefetch((const char *)(offsets + at + IDS_AHEAD), STRIDE * sizeof(int64_t));
    for (; at < end && at <= last_stride; at += STRIDE)
      faults |= place_ids(offsets + at, runs.ids + at, STRIDE, end - at, &runs, run);
    if (at < end) faults |= place_ids(offsets + at, runs.ids + at, end - at, end - at, &runs, run);
  }
  return faults >= 0;
}

// Asks for the start of a slice that comes a few after slice i. Elements have `size` bytes.
ALWAYS_INLINE void prefetch_ahead(lt_slices s, int64_t i, int64_t size) {
  if (i + SLICES_AHEAD >= s.count || s.offsets[i + SLICES_AHEAD] == LT_NO_ID) return;
  const char *slice = s.origin + s.offsets[i + SLICES_AHEAD] * size;
  lt_prefetch(slice, s.step == 1 ? lt_min(s.width * size, MOST_PREFETCHED) : 1);
}

ALWAYS_INLINE void take_runs_of(char *out, lt_slices s, int64_t size, int64_t bytes, bool stream) {
  for (int64_t i = 0; i < s.count; i++) {
    const int64_t later = s.offsets[lt_min(i + SLICES_AHEAD, s.count - 1)];
    if (later != LT_NO_ID) lt_prefetch(s.origin + later * size, lt_min(bytes, MOST_PREFETCHED));
    if (s.offsets[i] == LT_NO_ID)
      memset(out, 0, bytes);
    else if (stream)
      lt_kernels.stream(out, s.origin + s.offsets[i] * size, bytes);
    else
      copy_run(out, s.origin + s.offsets[i] * size, bytes);
    out += bytes;
  }
}

// For contiguous slices. A short one takes less time to copy than to choose how.
static void take_runs(char *out, lt_slices s, int64_t size, bool stream) {
  switch (s.width * size) {
  case 8: take_runs_of(out, s, size, 8, false); break;
  case 16: take_runs_of(out, s, size, 16, false); break;
  case 32: take_runs_of(out, s, size, 32, false); break;
  default: take_runs_of(out, s, size, s.width * size, stream);
  }
}

ALWAYS_INLINE void take_strided(char *out, lt_slices s, int64_t size) {
  const int64_t width = s.width;
  for (int64_t i = 0; i < s.count; i++) {
    if (s.offsets[i] == LT_NO_ID)
      memset(out, 0, width * size);
    else
      for (int64_t k = 0; k < width; k++)
        memcpy(out + k * size, s.origin + (s.offsets[i] + k * s.step) * size, size);
    out += width * size;
  }
}

ALWAYS_INLINE void take_single(char *out, lt_slices s, int64_t size) {
  LT_UNROLL
  for (int64_t i = 0; i < s.count; i++) {
    if (__builtin_expect(s.offsets[i] == LT_NO_ID, false))
      memset(out + i * size, 0, size);
    else
      memcpy(out + i * size, s.origin + s.offsets[i] * size, size);
  }
}

ALWAYS_INLINE void take(char *out, lt_slices s, bool stream, int64_t size) {
  if (s.width == 1)
    take_single(out, s, size);
  else if (s.step == 1)
    take_runs(out, s, size, stream);
  else
    take_strided(out, s, size);
}

// What is done with a picked element and its packed counterpart, or with contiguous runs of them.
typedef void (*element_move)(void *element, void *packed);
typedef void (*run_move)(void *elements, void *packed, int64_t width);

ALWAYS_INLINE void put_single(lt_slices s, lt_grid values, const int64_t *rows, int64_t size,
                              element_move move) {
  for (int64_t i = 0; i < s.count; i++) {
    if (i + ELEMENTS_AHEAD < s.count)
      __builtin_prefetch(s.origin + s.offsets[i + ELEMENTS_AHEAD] * size);
    const int64_t row = rows ? rows[i] : i;
    move(s.origin + s.offsets[i] * size, (char *)values.data + row * values.pitch * size);
  }
}

// Moves one value to each element of a contiguous run.
ALWAYS_INLINE void spread(char *restrict elements, char *restrict value, int64_t width,
                          int64_t size, element_move move) {
  LT_VECTORISE
  for (int64_t k = 0; k < width; k++) move(elements + k * size, value);
}

ALWAYS_INLINE void put(lt_slices s, lt_grid values, const int64_t *rows, int64_t size,
                       element_move move, run_move move_run) {
  if (s.width == 1) {
    put_single(s, values, rows, size, move);
    return;
  }
  for (int64_t i = 0; i < s.count; i++) {
    prefetch_ahead(s, i, size);
    char *slice = s.origin + s.offsets[i] * size;
    const int64_t row_number = rows ? rows[i] : i;
    char *row = (char *)values.data + row_number * values.pitch * size;
    if (s.step == 1 && values.step == 1)
      move_run(slice, row, s.width);
    else if (s.step == 1 && values.step == 0)
      spread(slice, row, s.width, size, move);
    else
      for (int64_t k = 0; k < s.width; k++)
        move(slice + k * s.step * size, row + k * values.step * size);
  }
}

// As unsigned, an id below the base is huge, so one comparison checks both ends.
static inline bool is_usable(lt_elements e, int64_t i) {
  return (uint64_t)(e.ids[i] - e.base) < (uint64_t)e.count;
}

static inline int64_t offset_of(lt_elements e, int64_t i) {
  return (e.ids[i] - e.base) * e.stride + (e.places ? e.places[i] : 0);
}

// With `looks_ahead`, it prefetches. The id ahead is unchecked, so its address is only an integer.
ALWAYS_INLINE int64_t visit_each(lt_elements e, char *packed, int64_t packed_step, int64_t size,
                                 element_move move, bool looks_ahead) {
  LT_UNROLL
  for (int64_t i = 0; i < e.n; i++) {
    if (looks_ahead && i + ELEMENTS_AHEAD < e.n)
      __builtin_prefetch((void *)((uintptr_t)e.origin + offset_of(e, i + ELEMENTS_AHEAD) * size));
    if (__builtin_expect(!is_usable(e, i), false)) return i;
    move(e.origin + offset_of(e, i) * size, packed + i * packed_step * size);
  }
  return e.n;
}

// Picking along a contiguous dim is so common that it gets a loop with the stride as a constant.
ALWAYS_INLINE int64_t visit(lt_elements e, char *packed, int64_t packed_step, int64_t size,
                            element_move move) {
  if (e.stride != 1) return visit_each(e, packed, packed_step, size, move, false);
  e.stride = 1; // so that the compiler knows it
  return visit_each(e, packed, packed_step, size, move, false);
}

// Whether neighbouring ids nearly always pick the same element, judging by a few.
static bool come_in_runs(lt_elements e) {
  if (e.n < SAMPLES * SAMPLE_GAP) return false;
  int repeats = 0;
  for (int64_t i = 0; i < SAMPLES * SAMPLE_GAP; i += SAMPLE_GAP)
    repeats += offset_of(e, i) == offset_of(e, i + 1);
  return repeats >= SAMPLES * 3 / 4;
}

#define ID 8
#define BITS uint8_t
#include "kernel/loops/pick_body.h"

#define ID 16
#define BITS uint16_t
#include "kernel/loops/pick_body.h"

#define ID 32
#define BITS uint32_t
#include "kernel/loops/pick_body.h"

#define ID 64
#define BITS uint64_t
#include "kernel/loops/pick_body.h"

static inline uint16_t float16_sum(uint16_t a, uint16_t b) {
#ifdef __F16C__
  return _cvtss_sh(_cvtsh_ss(a) + _cvtsh_ss(b), _MM_FROUND_TO_NEAREST_INT);
#else
  return lt_to_float16(lt_from_float16(a) + lt_from_float16(b));
#endif
}

// Adds as many as make whole vectors, which the compiler cannot do for float16_sum. Gives how many.
static inline int64_t add_float16_vectors(uint16_t *sums, const uint16_t *terms, int64_t n) {
  int64_t done = 0;
#ifdef __F16C__
  for (; done + 8 <= n; done += 8) {
    const __m256 a = _mm256_cvtph_ps(_mm_loadu_si128((const void *)(sums + done)));
    const __m256 b = _mm256_cvtph_ps(_mm_loadu_si128((const void *)(terms + done)));
    _mm_storeu_si128((void *)(sums + done), _mm256_cvtps_ph(a + b, _MM_FROUND_TO_NEAREST_INT));
  }
#else
  (void)sums;
  (void)terms;
  (void)n;
#endif
  return done;
}

static inline uint16_t bfloat16_sum(uint16_t a, uint16_t b) {
  return lt_to_bfloat16(lt_from_bfloat16(a) + lt_from_bfloat16(b));
}

#define ID BOOL
#define T uint8_t
#define SUM(a, b) ((a) | (b))
#include "kernel/loops/pick_add_body.h"

#define ID UINT8
#define T uint8_t
#define SUM(a, b) ((a) + (b))
#include "kernel/loops/pick_add_body.h"

#define ID UINT16
#define T uint16_t
#define SUM(a, b) ((a) + (b))
#include "kernel/loops/pick_add_body.h"

#define ID UINT32
#define T uint32_t
#define SUM(a, b) ((a) + (b))
#include "kernel/loops/pick_add_body.h"

#define ID UINT64
#define T uint64_t
#define SUM(a, b) ((a) + (b))
#include "kernel/loops/pick_add_body.h"

#define ID FLOAT16
#define T uint16_t
#define SUM(a, b) float16_sum(a, b)
#define ADD_VECTORS add_float16_vectors
#include "kernel/loops/pick_add_body.h"

#define ID BFLOAT16
#define T uint16_t
#define SUM(a, b) bfloat16_sum(a, b)
#include "kernel/loops/pick_add_body.h"

#define ID FLOAT32
#define T float
#define SUM(a, b) ((a) + (b))
#include "kernel/loops/pick_add_body.h"

#define ID FLOAT64
#define T double
#define SUM(a, b) ((a) + (b))
#include "kernel/loops/pick_add_body.h"

INSTALLER(pick) {
  (void)table;
  lt_picks.offsets_of_ids = offsets_of_ids;
  lt_picks.offsets_in_runs = offsets_in_runs;
  lt_picks.copy_rows = copy_rows;
  // Both are indexed by the size of an element. Integers wrap, so their sign does not matter.
  void (*const moves[])(lt_dtype) = {
      [1] = install_8, [2] = install_16, [4] = install_32, [8] = install_64};
  void (*const integer_adds[])(lt_dtype) = {
      [1] = install_UINT8, [2] = install_UINT16, [4] = install_UINT32, [8] = install_UINT64};
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++) {
    moves[lt_dtype_size(dtype)](dtype);
    if (lt_is_integer(dtype)) integer_adds[lt_dtype_size(dtype)](dtype);
  }
  install_BOOL(LT_BOOL);
  install_FLOAT16(LT_FLOAT16);
  install_BFLOAT16(LT_BFLOAT16);
  install_FLOAT32(LT_FLOAT32);
  install_FLOAT64(LT_FLOAT64);
}
