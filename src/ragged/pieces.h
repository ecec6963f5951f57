// Fills each example with pieces of other tensors, one after another along a dim.
#pragma once

#include "ragged/outline.h"

// Some positions along that dim. The source has the result's sizes in every other dim.
typedef struct {
  const lt_array *values; // the source's elements: contiguous, and of the result's dtype
  lt_runs runs;           // where each of its examples is among them
  lt_each size;           // of the source, along the dim
  lt_each from, length;   // the first position, from 0, and how many there are
  int64_t step;           // between those. With 0, the example's one element fills the piece.
} lt_piece;

// `values` are the source's, and the piece has all its positions.
static inline lt_piece lt_whole_piece(const lt_tensor *source, const lt_array *values,
                                      lt_each size) {
  return (lt_piece){
      .values = values, .runs = lt_runs_of(source), .size = size, .length = size, .step = 1};
}

// The result has its sizes and its memory.
lt_status lt_copy_pieces(const lt_tensor *result, int dim, const lt_piece *pieces, int64_t count);
