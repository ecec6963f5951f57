// Vectors of the dtype ID, given its C type T and an integer MASK of the same width. A body that
// includes this uses them as VECTOR and VECTOR_MASK.

#ifndef VECTOR
#define VECTOR TYPED(vector)
#define VECTOR_MASK TYPED(mask)
#define ISNAN(x) ((x) != (x))
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
#endif

typedef T VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef MASK VECTOR_MASK __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE VECTOR TYPED(load)(const T *x) {
  VECTOR v;
  memcpy(&v, x, sizeof v);
  return v;
}

ALWAYS_INLINE void TYPED(store)(T *out, VECTOR v) { memcpy(out, &v, sizeof v); }

// The lanes after the first `n` come from `padding`.
ALWAYS_INLINE VECTOR TYPED(load_padded)(const T *x, int64_t n, VECTOR padding) {
  return (VECTOR)load_first(x, n * (int64_t)sizeof(T), (words)padding);
}

ALWAYS_INLINE void TYPED(store_few)(T *out, int64_t n, VECTOR v) {
  store_first(out, n * (int64_t)sizeof(T), (words)v);
}

// What a comparison gives. While it keeps this type, AVX-512 holds it in a mask register.
typedef __typeof__((VECTOR){0} < (VECTOR){0}) TYPED(test);

// In each lane: `a` where the test holds, and otherwise `b`.
ALWAYS_INLINE VECTOR TYPED(where)(TYPED(test) holds, VECTOR a, VECTOR b) {
  return (VECTOR)((holds & (TYPED(test))a) | (~holds & (TYPED(test))b));
}

// In each lane, a > b ? a : b, and the same with <. So a NaN in `a` is skipped.
ALWAYS_INLINE VECTOR TYPED(larger)(VECTOR a, VECTOR b) {
#ifdef INTRINSIC
  if (DTYPE == LT_FLOAT32) return (VECTOR)MAX_FLOAT32((floats)a, (floats)b);
  if (DTYPE == LT_FLOAT64) return (VECTOR)MAX_FLOAT64((doubles)a, (doubles)b);
#endif
  return TYPED(where)(a > b, a, b);
}

ALWAYS_INLINE VECTOR TYPED(smaller)(VECTOR a, VECTOR b) {
#ifdef INTRINSIC
  if (DTYPE == LT_FLOAT32) return (VECTOR)MIN_FLOAT32((floats)a, (floats)b);
  if (DTYPE == LT_FLOAT64) return (VECTOR)MIN_FLOAT64((doubles)a, (doubles)b);
#endif
  return TYPED(where)(a < b, a, b);
}

ALWAYS_INLINE VECTOR TYPED(swap_lanes)(VECTOR v, MASK distance) {
  const VECTOR_MASK picks = LANE_NUMBERS(VECTOR_MASK) ^ distance;
  return SHUFFLE(v, v, picks);
}

ALWAYS_INLINE T TYPED(sum_of_lanes)(VECTOR v) {
  LT_UNROLL_FULLY
  for (MASK half = LANES / 2; half > 0; half /= 2) v += TYPED(swap_lanes)(v, half);
  return v[0];
}

typedef VECTOR (*TYPED(merger))(VECTOR a, VECTOR b);

ALWAYS_INLINE VECTOR TYPED(add)(VECTOR a, VECTOR b) { return a + b; }

// Lane i of the result merges the lanes of v[i], in the order of sum_of_lanes. Each round packs two
// vectors into one, so this takes far fewer steps than merging them one by one. It overwrites v.
ALWAYS_INLINE VECTOR TYPED(merge_lanes_of_each)(VECTOR v[LANES], TYPED(merger) merge) {
  const VECTOR_MASK lanes = LANE_NUMBERS(VECTOR_MASK);
  LT_UNROLL_FULLY
  for (MASK half = LANES / 2; half > 0; half /= 2) {
    const VECTOR_MASK is_of_second = (lanes & half) != 0;
    const VECTOR_MASK picks = lanes + (is_of_second & (MASK)LANES);
    LT_UNROLL_FULLY
    for (int i = 0; i < half; i++)
      v[i] = merge(SHUFFLE(v[i], v[i + half], picks), SHUFFLE(v[i], v[i + half], picks ^ half));
  }
  return v[0];
}
