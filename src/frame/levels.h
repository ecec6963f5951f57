// The levels of some strings: each of them once, sorted bytewise.
#pragma once

#include "frame/strings.h"

// Fills `levels`, which starts empty. `codes` has room for one more than there are strings: entry
// k gets the level of string k, with both counted from 1, and entry 0 gets 0.
lt_status lt_find_levels(lt_strings *levels, int32_t *codes, const lt_strings *strings);
