// Reading and writing through an index, as brackets do.
#pragma once

#include "tensor/tensor.h"

// Ends are as the user gave them: inclusive, and clamped as string.sub clamps.
typedef struct {
  int64_t from, to, step;
  bool varies;                      // between the examples of a batch, which makes the dim dynamic
  const int64_t *own_from, *own_to; // for ragged/index.h: an end for each example; or NULL
} lt_range;

// What an index does to one dim. {0} keeps all of it.
typedef struct {
  enum { LT_INDEX_ALL, LT_INDEX_AT, LT_INDEX_RANGE, LT_INDEX_PICK } kind;
  union {
    int64_t position; // from 1, or from the end
    lt_range range;
    const lt_tensor *picks; // ids, or a bool vector
  };
} lt_index_entry;

typedef struct {
  const lt_tensor *mask;               // over the leading dims, in place of any entries; or NULL
  lt_index_entry entries[LT_MAX_DIMS]; // one for each dim
} lt_index;

// Whether the entry leaves its dim just as it is.
static inline bool lt_takes_all(const lt_index_entry *entry) {
  if (entry->kind != LT_INDEX_RANGE) return entry->kind == LT_INDEX_ALL;
  const lt_range *range = &entry->range;
  return range->from == 1 && range->to == -1 && range->step == 1 && !range->varies;
}

// Gives how many positions a range takes from a dim of this size, and the first, from 0.
static inline int64_t lt_resolve_range(lt_range range, int64_t size, int64_t *first) {
  const int64_t from = range.from < 0 ? size + range.from + 1 : range.from;
  const int64_t to = range.to < 0 ? size + range.to + 1 : range.to;
  const bool forward = range.step > 0;
  const int64_t low = lt_max(forward ? from : to, 1);
  const int64_t high = lt_min(forward ? to : from, size);
  const bool is_empty = low > high;
  const int64_t start = forward ? low : high;
  *first = is_empty ? 0 : start - 1;
  // The usual steps need no division, and no branch to mispredict.
  if (lt_abs(range.step) == 1) return is_empty ? 0 : high - low + 1;
  return is_empty ? 0 : lt_abs((high - low) / range.step) + 1;
}

// The label of a dim of the ids, in what they pick. A vector of ids keeps the picked dim's name.
lt_label lt_label_of_ids(const lt_tensor *ids, int dim, lt_label picked);

// The positions, from 0, that ids or a bool vector take from a dim of this size. The caller
// releases them, even after a failure.
lt_status lt_resolve_picks(int64_t **positions, int64_t *count, const lt_tensor *picks,
                           int64_t size);

// A view, unless the index has picks or a mask. All tensors are plain; `value` may be deferred.
lt_status lt_index_get(lt_tensor *result, const lt_tensor *x, const lt_index *index);
lt_status lt_index_set(const lt_tensor *x, const lt_index *index, const lt_tensor *value);

// Broadcasts a value into the examples at these positions, from 0. If the value is a batch, each of
// its examples goes to the next position.
lt_status lt_batch_put(const lt_tensor *batch, const int64_t *positions, int64_t count,
                       const lt_tensor *value);
