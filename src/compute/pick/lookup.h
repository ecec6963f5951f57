// Finding values in a set of keys.
#pragma once

#include "array/array.h"

// Writes the first position of each value among the keys, counted from 1, or 0 where it is absent;
// so a bool output says whether it is there. Integers are matched exactly, and NaN never is.
lt_status lt_look_up(const lt_array *out, const lt_array *x, const lt_array *keys, bool must_find);
