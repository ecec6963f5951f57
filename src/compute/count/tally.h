// Finds distinct values by hashing, which beats sorting when there are few.
#pragma once

#include "array/array.h"

// Gives the distinct patterns of bits as they first appear, and how often each occurs. `counts` may
// be NULL. If there are too many for this to pay, it leaves both arrays as they were.
lt_status lt_tally_few(lt_array *distinct, lt_array *counts, const lt_array *x);
