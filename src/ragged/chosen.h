// Reading and writing what an index chooses in each example. Both check its ids.
#pragma once

#include "ragged/choice.h"

// The result has the sizes of the choice's outline, and its memory.
lt_status lt_read_chosen(const lt_tensor *result, const lt_choice *choice);

// `values` has those sizes too, and lies apart from x, which is a batch. On failure x is as it was.
lt_status lt_write_chosen(const lt_choice *choice, const lt_tensor *values, bool add);
