// Masks of batches. See ragged/outline.h.
#pragma once

#include "compute/pick/mask.h"
#include "ragged/outline.h"

// How many bits are set in each example. The mask has a bit for each element of the batch.
lt_status lt_count_in_examples(lt_numbers *counts, const lt_mask *mask, const lt_sizes *sizes);

// What lt_nonzero_tensor gives for each example. With `as_ids`, x has vectors, and so has the
// result.
lt_status lt_nonzero_batch(lt_tensor *result, const lt_tensor *x, bool as_ids);
