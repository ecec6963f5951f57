// The loop of a ^ b for one float dtype, where there are quick forms. Included by map_body.h.

static __attribute__((noinline)) VECTOR TYPED(mend_pow)(VECTOR result, VECTOR a, VECTOR b) {
  result = TYPED(blend)((words)(result != result), TYPED(small_pow)(a, b), result);
  const words is_open_with_2 = (words)((result != result) & (a == 2));
  result = TYPED(blend)(is_open_with_2, TYPED(two_to_the)(a, b), result);
  if (!ANY_LANE(result != result)) return result;
  return TYPED(blend)((words)(result != result), TYPED(power)(a, b), result);
}

// The commonest power after the square, with the tests of its exponent compiled away.
ALWAYS_INLINE VECTOR TYPED(cube)(VECTOR a, VECTOR b) {
  (void)b;
  return TYPED(constant_small_pow)(a, TYPED(in_all_lanes)(3));
}

// The branches give the same results. They differ only in the work that they save.
static void TYPED(pow_loop)(void *out, const void *const *in, int64_t n) {
  const T *as = in[0];
  const T *bs = in[1];
  const bool has_one_exponent = TYPED(is_constant)(bs, n);
  const bool has_one_base = !has_one_exponent && TYPED(is_constant)(as, n);
  if (has_one_exponent && bs[0] == 3)
    TYPED(run_quick)(TYPED(cube), TYPED(mend_pow), out, as, bs, n, CONSTANT_B);
  else if (has_one_exponent && ANY_LANE(TYPED(is_small_exponent)(TYPED(load)(bs))))
    TYPED(run_quick)(TYPED(constant_small_pow), TYPED(mend_pow), out, as, bs, n, CONSTANT_B);
  else if (has_one_exponent)
    TYPED(run_quick)(TYPED(quick_pow), TYPED(mend_pow), out, as, bs, n, CONSTANT_B);
  else if (has_one_base && as[0] == 2)
    TYPED(run_quick)(TYPED(two_to_the), TYPED(mend_pow), out, as, bs, n, CONSTANT_A);
  else if (has_one_base && as[0] > 0 && isnormal(as[0]))
    TYPED(run_quick)(TYPED(positive_pow), TYPED(mend_pow), out, as, bs, n, CONSTANT_A);
  else
    TYPED(run_quick)(TYPED(quick_pow), TYPED(mend_pow), out, as, bs, n, CONSTANT_NEITHER);
  TYPED(finish)(TYPED(pow_loop), AT_ONCE * LANES, out, as, bs, n);
}
