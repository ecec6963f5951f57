// What the loops that take whole vectors share, for one dtype. Included by map_body.h.

typedef T TYPED(vector) __attribute__((vector_size(VECTOR_BYTES)));

// A unary operation ignores `b`.
typedef VECTOR (*TYPED(formula))(VECTOR a, VECTOR b);

ALWAYS_INLINE VECTOR TYPED(load)(const T *x) {
  VECTOR v;
  memcpy(&v, x, sizeof v);
  return v;
}

ALWAYS_INLINE void TYPED(store)(T *out, VECTOR v) { memcpy(out, &v, sizeof v); }

// `a` in the lanes where a comparison holds, and `b` in the others.
ALWAYS_INLINE VECTOR TYPED(blend)(words holds, VECTOR a, VECTOR b) {
  return (VECTOR)((holds & (words)a) | (~holds & (words)b));
}

ALWAYS_INLINE VECTOR TYPED(lane_by_lane)(T (*function)(T, T), VECTOR a, VECTOR b) {
  for (int i = 0; i < LANES; i++) a[i] = function(a[i], b[i]);
  return a;
}

// Whether a block is full of one value, bit for bit. A short block is not worth the question.
static inline bool TYPED(is_constant)(const T *x, int64_t n) {
  if (n <= LANES || x[0] != x[n - 1]) return false;
  const words first = (words)TYPED(load)(x);
  words changes = first ^ (words)TYPED(load)(x + 1);
  LT_UNROLL
  for (int64_t i = LANES; i + LANES <= n; i += LANES) changes |= first ^ (words)TYPED(load)(x + i);
  changes |= first ^ (words)TYPED(load)(x + n - LANES);
  return !ANY_LANE(changes);
}

// Does the elements after the last whole group. They go through the same loop, padded to a group,
// so that an element's position cannot change its result.
static inline void TYPED(finish)(lt_map_loop loop, int64_t group, T *out, const T *as, const T *bs,
                                 int64_t n) {
  const int64_t left = n & (group - 1);
  if (left == 0) return;
  const int64_t done = n - left;
  T padded[2][AT_ONCE * LANES];
  for (int64_t i = 0; i < AT_ONCE * LANES; i++) {
    padded[0][i] = as[done];
    padded[1][i] = bs[done];
  }
  memcpy(padded[0], as + done, left * sizeof(T));
  memcpy(padded[1], bs + done, left * sizeof(T));
  loop(padded[0], (const void *[]){padded[0], padded[1]}, group);
  memcpy(out + done, padded[0], left * sizeof(T));
}

#if KIND == FLOATING && defined(FMA_FLOAT32)

// Gives `result`, with a value in each lane where a quick form left NaN.
typedef VECTOR (*TYPED(mender))(VECTOR result, VECTOR a, VECTOR b);

// Runs a quick form on the whole groups. It reads an operand that is `constant` only once, so that
// the compiler can move the work on it out of the loop.
ALWAYS_INLINE void TYPED(run_quick)(TYPED(formula) quick, TYPED(mender) mend, T *out, const T *as,
                                    const T *bs, int64_t n, constant_operand constant) {
  if (n < AT_ONCE * LANES) return;
  const VECTOR first_a = TYPED(load)(as);
  const VECTOR first_b = TYPED(load)(bs);
  for (int64_t i = 0; i + AT_ONCE * LANES <= n; i += AT_ONCE * LANES) {
    VECTOR results[AT_ONCE];
    LT_UNROLL_FULLY
    for (int k = 0; k < AT_ONCE; k++) {
      const VECTOR a = constant == CONSTANT_A ? first_a : TYPED(load)(as + i + k * LANES);
      const VECTOR b = constant == CONSTANT_B ? first_b : TYPED(load)(bs + i + k * LANES);
      __builtin_prefetch((const char *)(as + i + k * LANES) + PREFETCH_AHEAD);
      __builtin_prefetch((const char *)(out + i + k * LANES) + PREFETCH_AHEAD, 1);
      results[k] = quick(a, b);
    }
    VECTOR total = results[0]; // NaN if any of them is
    LT_UNROLL_FULLY
    for (int k = 1; k < AT_ONCE; k++) total += results[k];
    if (__builtin_expect(ANY_LANE(total != total), 0)) {
      LT_UNROLL_FULLY
      for (int k = 0; k < AT_ONCE; k++) {
        const int64_t at = i + k * LANES;
        if (!ANY_LANE(results[k] != results[k])) continue;
        results[k] = mend(results[k], TYPED(load)(as + at), TYPED(load)(bs + at));
      }
    }
    LT_UNROLL_FULLY
    for (int k = 0; k < AT_ONCE; k++) TYPED(store)(out + i + k * LANES, results[k]);
  }
}

#endif
