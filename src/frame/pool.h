// The strings of a text column. Each row has the place of its string here, from 1, or 0 for a gap.
//
// While values repeat, a pool has each once. A column of ids or prose would only be slowed by
// looking for repeats, so its pool just lists them as they come. Such a pool is sorted into levels
// later, and only if something asks for those.
#pragma once

#include "frame/dictionary.h"

typedef struct {
  lt_strings strings;
  bool are_levels; // they are distinct and sorted, so the rows' places are their codes
} lt_pool;

// Initialise to {0}.
typedef struct {
  lt_dictionary distinct; // the strings, while repeats are looked for
  int64_t looked_up;      // strings looked up in `distinct`, counting repeats
  bool is_listing;        // repeats are no longer looked for
  lt_strings listed;      // the strings, from then on
  int untried;            // how many more pools it will list from the start
} lt_pool_builder;

// Gives the place of a string that is not empty, or 0 with the message set.
int32_t lt_pool_add(lt_pool_builder *builder, lt_string text);

// A builder always looks for repeats until it has this many distinct strings.
enum { LT_POOL_FAIR_TRIAL = 1 << 15 };

// Only for lt_pool_add and lt_pool_add_padded. Switches to listing if repeats are few, or if the
// dictionary has outgrown the cache.
void lt_pool_reconsider(lt_pool_builder *builder);

// As lt_pool_add, for a string that is followed by LT_TEXT_SLACK readable bytes.
static inline int32_t lt_pool_add_padded(lt_pool_builder *builder, lt_string text) {
  if (builder->is_listing) {
    if (lt_strings_add_padded(&builder->listed, text) != LT_OK) return 0;
    return (int32_t)builder->listed.count;
  }
  builder->looked_up++;
  const int32_t place = lt_dictionary_add_padded(&builder->distinct, text);
  if (place >= LT_POOL_FAIR_TRIAL) lt_pool_reconsider(builder);
  return place;
}

// All the strings so far.
const lt_strings *lt_pool_so_far(const lt_pool_builder *builder);

// Says that the pool is likely to end up `factor` times as large, to spare it growing by steps.
lt_status lt_pool_expect(lt_pool_builder *builder, double factor);

// Moves the strings to `pool`, which starts empty. It may renumber the places of the rows.
// The builder can then start on the next chunk of the same column.
lt_status lt_pool_finish(lt_pool_builder *builder, lt_pool *pool, int32_t *places, int64_t rows);

void lt_pool_builder_release(lt_pool_builder *builder);
