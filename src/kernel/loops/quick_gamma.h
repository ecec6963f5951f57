// The quick form of lgamma. Its terms cancel, so float32 is worked out in doubles, and float64 is
// left to the library. Included by quick.h.
#pragma once

typedef exp_vector_FLOAT64 doubles;

// Stirling's series, for a w of at least 6.5. It is off by less than 3e-12.
ALWAYS_INLINE doubles stirling(doubles w) {
  static const double terms[] = {1. / 1188, -1. / 1680, 1. / 1260, -1. / 360, 1. / 12};
  const double half_log_of_2_pi = 0.91893853320467274178;
  const doubles inverse = 1 / w;
  const doubles series = inverse * polynomial_FLOAT64(terms, LT_COUNT_OF(terms), inverse * inverse);
  return (w - 0.5) * quick_log_FLOAT64(w) - w + half_log_of_2_pi + series;
}

// gamma z = gamma(z + 6) / (z (z + 1) ... (z + 5)), and gamma x gamma(1 - x) = pi / sin(pi x).
ALWAYS_INLINE doubles rough_lgamma(doubles x) {
  const exp_mask_FLOAT64 is_reflected = x < 0.5;
  const doubles z = choose_FLOAT64(is_reflected, 1 - x, x);
  const doubles ends = z * (z + 5);
  doubles divisor = ends * (ends + 4) * (ends + 6);
  if (ANY_LANE(is_reflected)) {
    const doubles fraction = x - FLOOR_FLOAT64(x + 0.5);
    const doubles sine = magnitude_FLOAT64(quick_sin_FLOAT64(M_PI * fraction));
    divisor = choose_FLOAT64(is_reflected, divisor * M_PI / sine, divisor);
  }
  const doubles result = stirling(z + 6) - quick_log_FLOAT64(divisor);
  return choose_FLOAT64(is_reflected, -result, result);
}

ALWAYS_INLINE exp_vector_FLOAT32 quick_lgamma_FLOAT32(exp_vector_FLOAT32 x) {
  typedef float half __attribute__((vector_size(VECTOR_BYTES / 2)));
  union {
    exp_vector_FLOAT32 whole;
    half halves[2];
  } v = {x};
  for (int k = 0; k < 2; k++) {
    const doubles wide = __builtin_convertvector(v.halves[k], doubles);
    v.halves[k] = __builtin_convertvector(rough_lgamma(wide), half);
  }
  const exp_mask_FLOAT32 is_clear_of_roots = magnitude_FLOAT32(v.whole) > 0x1p-12F;
  const exp_vector_FLOAT32 result =
      choose_FLOAT32(is_clear_of_roots, v.whole, in_all_lanes_FLOAT32(NAN));
  return choose_FLOAT32((x == 1) | (x == 2), in_all_lanes_FLOAT32(0), result);
}

ALWAYS_INLINE doubles quick_lgamma_FLOAT64(doubles x) { return x * NAN; }
