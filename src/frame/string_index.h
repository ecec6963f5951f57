// Finds strings in a list that no longer changes. It shares the list, and adds 12 to 24 bytes for
// each string, where a dictionary copies them and adds 50 to 100.
#pragma once

#include "frame/strings.h"

typedef struct {
  uint32_t tag;  // bits of the hash that did not choose the slot
  int32_t place; // or 0 where it is free
} lt_index_slot;

// Initialise to {0}, which is an index of no strings.
typedef struct {
  lt_strings strings;
  lt_index_slot *slots;
  uint64_t mask; // one less than their count
} lt_string_index;

// Indexes `strings`, which the caller has set.
lt_status lt_index_strings(lt_string_index *index);

// The first place of the string, from 1; or 0 if it is not there.
int32_t lt_index_find(const lt_string_index *index, lt_string text);

enum { LT_MOST_PREFETCHED = 64 };

// If the index is too large for the cache, this fetches all that lt_index_find will need for
// `count` of some strings, from `first` on. Their waits then overlap.
void lt_index_prefetch(const lt_string_index *index, const lt_strings *strings, int64_t first,
                       int64_t count);

void lt_index_release(lt_string_index *index);
