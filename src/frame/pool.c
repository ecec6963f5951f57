// Builds a pool. One that never switched to listing is small, so lt_pool_finish sorts it at once.
#include "frame/pool.h"

#include "frame/levels.h"

enum {
  MOST_LOOKED_UP = 1 << 17,  // a larger dictionary does not fit the cache
  POOLS_BETWEEN_TRIALS = 16, // the chunks of a column are mostly alike
};

void lt_pool_reconsider(lt_pool_builder *builder) {
  const int64_t distinct = builder->distinct.strings.count;
  const int64_t repeats = builder->looked_up - distinct;
  if (repeats >= distinct / 4 && distinct < MOST_LOOKED_UP) return;
  builder->listed = lt_dictionary_take_strings(&builder->distinct);
  builder->is_listing = true;
  builder->untried = POOLS_BETWEEN_TRIALS;
}

int32_t lt_pool_add(lt_pool_builder *builder, lt_string text) {
  if (builder->is_listing) {
    if (lt_strings_add(&builder->listed, text) != LT_OK) return 0;
    return (int32_t)builder->listed.count;
  }
  builder->looked_up++;
  const int32_t place = lt_dictionary_add(&builder->distinct, text);
  if (place >= LT_POOL_FAIR_TRIAL) lt_pool_reconsider(builder);
  return place;
}

const lt_strings *lt_pool_so_far(const lt_pool_builder *builder) {
  return builder->is_listing ? &builder->listed : &builder->distinct.strings;
}

lt_status lt_pool_expect(lt_pool_builder *builder, double factor) {
  lt_strings *listed = &builder->listed;
  if (!builder->is_listing) return LT_OK;
  const double count = factor * (double)listed->count;
  const double size = factor * (double)listed->size;
  // Each estimate differs a little from the last, and that is not worth a copy.
  const double close_enough = 0.9;
  if ((double)listed->room >= close_enough * count &&
      (double)listed->room_for_bytes >= close_enough * size)
    return LT_OK;
  return lt_strings_reserve(listed, (int64_t)count, (int64_t)size);
}

lt_status lt_pool_finish(lt_pool_builder *builder, lt_pool *pool, int32_t *places, int64_t rows) {
  const lt_strings *strings = lt_pool_so_far(builder);
  if (builder->is_listing) {
    pool->strings = lt_strings_share(strings);
    builder->untried--;
  } else {
    LT_SCOPED int32_t *codes = NULL;
    LT_ALLOC(codes, strings->count + 1);
    LT_TRY(lt_find_levels(&pool->strings, codes, strings));
    pool->are_levels = true;
    for (int64_t i = 0; i < rows; i++) places[i] = codes[places[i]];
  }
  lt_pool_builder_release(builder);
  return LT_OK;
}

void lt_pool_builder_release(lt_pool_builder *builder) {
  lt_dictionary_release(&builder->distinct);
  lt_strings_release(&builder->listed);
  *builder = (lt_pool_builder){.is_listing = builder->untried > 0, .untried = builder->untried};
}
