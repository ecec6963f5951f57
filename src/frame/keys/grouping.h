// Putting rows in the order of their groups, in which they are the examples of a batch.
#pragma once

#include "tensor/tensor.h"

// `ids` is a contiguous int32 vector with the group of each row, from 1 to `count`. `places` gets
// another, with each row's place from 1; the rows of a group keep their order. `sizes` gets those
// of the batch.
lt_status lt_arrange_groups(lt_array *places, lt_sizes **sizes, const lt_array *ids, int64_t count);

// A new vector with each of the values at its place.
lt_status lt_place_rows(lt_array *placed, const lt_array *values, const lt_array *places);
