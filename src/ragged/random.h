// Random batches. Each example gets the numbers that it would if they were all drawn in turn.
#pragma once

#include "ragged/outline.h"

// Fills a contiguous array, with one of the functions of compute/random.h.
typedef void (*lt_draw)(const void *args, const lt_array *out);

// The result has its sizes and its memory.
lt_status lt_draw_batch(const lt_tensor *result, lt_draw draw, const void *args);
