// The C face of fast_float.
#include <cmath>
#include <fast_float/fast_float.h>

extern "C" {
#include "frame/text/reals.h"
}

template <typename real>
static bool read(double *value, const char *text, size_t length, char decimal) {
  real number = 0;
  const fast_float::parse_options options{fast_float::chars_format::general, decimal};
  const auto result = fast_float::from_chars_advanced(text, text + length, number, options);
  *value = number;
  return result.ec == std::errc() && result.ptr == text + length && std::isfinite(number);
}

bool lt_read_double(double *value, const char *text, size_t length, char decimal) {
  return read<double>(value, text, length, decimal);
}

bool lt_read_float(double *value, const char *text, size_t length, char decimal) {
  return read<float>(value, text, length, decimal);
}

double lt_nearest_double(uint64_t digits, int exponent) {
  const auto bits = fast_float::compute_float<fast_float::binary_format<double>>(exponent, digits);
  double value = NAN;
  if (bits.power2 >= 0) fast_float::to_float(false, bits, value);
  return value;
}
