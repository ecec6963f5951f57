// The C face of std::to_chars.
#include <charconv>
#include <cmath>

extern "C" {
#include "frame/text/digits/shortest.h"
}

namespace {

template <typename Real> char *write(char *out, Real x) {
  const bool is_plain = std::abs(x) >= Real(1e-4) && std::abs(x) < Real(1e20);
  const auto form = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  return std::to_chars(out, out + LT_LONGEST_FLOAT_TEXT, x, form).ptr;
}

} // namespace

extern "C" __attribute__((visibility("default"))) char *lt_write_float(char *out, double x,
                                                                       bool is_float32) {
  return is_float32 ? write(out, static_cast<float>(x)) : write(out, x);
}
