// Sorting and selecting by keys, on all threads. kernel/along.h says what a key is.
#pragma once

#include "array/array.h"
#include "kernel/along.h"

// Lines of keys, one after another.
typedef struct {
  void *data;
  void *spare;    // has room for one line
  int64_t size;   // of a key, in bytes
  int64_t count;  // of lines
  int64_t length; // of each
} lt_key_lines;

// The dtype of 4 or 8 bytes from which the keys of this one are made.
lt_dtype lt_keyed_as(lt_dtype dtype);

// The values are of such a dtype. Gives whether there was a NaN or a -0.
bool lt_encode_keys(const lt_key_lines *keys, const void *values, lt_dtype dtype, bool descending);
void lt_decode_keys(const lt_key_lines *keys, lt_dtype dtype, bool descending);

// Puts the keys of ranks `first` up to `end` in their places in each line. The others may be lost.
lt_status lt_sort_keys(const lt_key_lines *keys, int64_t first, int64_t end);

// Writes where the `wanted` lowest keys of each line are, counted from 1, with ties in their order.
// `words` and the keys' `spare` have room for 8 bytes a key. `positions` may be that `spare`.
lt_status lt_order_keys(int64_t *positions, int64_t wanted, const lt_key_lines *keys, void *words);
