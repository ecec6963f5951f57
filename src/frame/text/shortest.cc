// The C face of Dragonbox.
#include <dragonbox/dragonbox.h>

extern "C" {
#include "frame/text/shortest.h"
}

lt_decimal lt_shortest_of_double(double x) {
  const auto found = jkj::dragonbox::to_decimal(x);
  return {found.significand, found.exponent};
}

lt_decimal lt_shortest_of_float(float x) {
  const auto found = jkj::dragonbox::to_decimal(x);
  return {found.significand, found.exponent};
}
