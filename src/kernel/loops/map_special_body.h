// Functions that SLEEF lacks or cuts short, for one float dtype. Included by map_body.h. The macros
// take the family of SLEEF's functions to use, since a recipe needs the portable one.

#define ERFINV(FAMILY, a) TYPED(inverse_erf)(a, FAMILY(log, u10)((1 - (a)) * (1 + (a))))

static inline VECTOR TYPED(inverse_erf)(VECTOR x, VECTOR log_of_rest) {
  const VECTOR r = TYPED(root)(6 - log_of_rest);
  const VECTOR t = 8 / r - (T)2.25;
  // Two chains, of the even and of the odd powers, halve the wait for each step's result.
  VECTOR sums[2] = {0};
  const int count = LT_COUNT_OF(TYPED(erfinv_terms));
  LT_UNROLL_FULLY
  for (int k = 0; k < count; k++)
    sums[(count - 1 - k) % 2] = sums[(count - 1 - k) % 2] * (t * t) + TYPED(erfinv_terms)[k];
  const VECTOR fitted = r * (sums[0] + t * sums[1]);
  return x * TYPED(blend)((words)(r == (T)INFINITY), r, fitted); // the fit stops short of 1
}

#ifdef FMA_FLOAT32
ALWAYS_INLINE VECTOR TYPED(quick_erfinv)(VECTOR x) {
  return TYPED(inverse_erf)(x, TYPED(quick_log)((1 - x) * (1 + x)));
}
#endif

#define GELU(a) ((a) * ((T)0.5 + (T)0.5 * SLEEF(erf, u10)((a) * (T)M_SQRT1_2)))

#define LGAMMA(FAMILY, a) TYPED(beyond)(1e36, TYPED(log_gamma), a, FAMILY(lgamma, u10)(a))

// Plain lgamma writes to a global.
static inline T TYPED(log_gamma)(T x) {
  int sign;
  return PASTE(LIBM(lgamma), _r)(x, &sign);
}

#define LOGADDEXP(FAMILY, a, b)                                                                    \
  (TYPED(blend)((words)((a) > (b)), a, b) +                                                        \
   FAMILY(log1p, u10)(FAMILY(exp, u10)(TYPED(lower_by)(a, b))))

// The smaller less the larger. Equal infinities give 0.
static inline VECTOR TYPED(lower_by)(VECTOR a, VECTOR b) {
  return TYPED(blend)((words)(a == b), (VECTOR){0}, TYPED(blend)((words)(a > b), b - a, a - b));
}

// Floats of one sign are ordered as their bits are. Unlike libm's, this can be vectorised.
static inline T TYPED(next_after)(T a, T b) {
  const T from = a == 0 ? LIBM(copysign)(0, b) : a;
  const bool grows = (a == 0) | ((a < b) == (a > 0));
  SAME_WIDTH bits;
  memcpy(&bits, &from, sizeof bits);
  bits += grows ? 1 : -1;
  T next;
  memcpy(&next, &bits, sizeof next);
  next = a == b ? b : next;
  return (ISNAN(a) | ISNAN(b)) ? a + b : next;
}
