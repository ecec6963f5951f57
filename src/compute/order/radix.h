// Stable radix sorts of items by an unsigned key, on all threads.
#pragma once

#include "array/array.h"

typedef struct {
  uint64_t key;
  int64_t position;
} lt_keyed;

// Each sorts `items` in place. `spare` is scratch, with room for as many.
lt_status lt_radix_sort_narrow(uint32_t *items, uint32_t *spare, int64_t n);
lt_status lt_radix_sort_wide(uint64_t *items, uint64_t *spare, int64_t n);
lt_status lt_radix_sort_keyed(lt_keyed *items, lt_keyed *spare, int64_t n);
