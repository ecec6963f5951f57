// What an index chooses in each example. See ragged/index.h.
#pragma once

#include "ragged/outline.h"
#include "tensor/index.h"

// The positions that it takes along one dim: those of a range, or else those of ids.
typedef struct {
  lt_each from, length; // the first position, from 0, and how many there are
  int64_t step;
  const int64_t *ids; // not checked yet; or NULL
  lt_runs id_runs;    // where each example's ids are

  // These hold the numbers that the others borrow.
  lt_numbers own_from, own_length;
  lt_tensor own_ids;
} lt_dim_choice;

typedef struct {
  const lt_tensor *x;
  lt_outline outline; // of what is chosen
  int dim_count;      // of those that have been started
  int listed_dims;    // the first few. All of each later dim is chosen, and it has one size.
  lt_dim_choice dims[LT_MAX_DIMS];
} lt_choice;

// Declares a choice that is released when it goes out of scope. It is too large to clear.
#define LT_SCOPED_CHOICE(name)                                                                     \
  __attribute__((cleanup(lt_choice_release))) lt_choice name;                                      \
  (name).dim_count = 0

void lt_choice_release(lt_choice *choice);

// For an index with entries, and no mask.
lt_status lt_choose(lt_choice *choice, const lt_tensor *x, const lt_index *index, int64_t examples);
