// The dealing of one kind of ITEM, given its ID, and its KEY of type WORD. Included by radix.c,
// which defines range_of and sort_in_cache for it.

static lt_status TYPED(find_range)(const void *job, int64_t begin, int64_t end) {
  dealer *d = dealer_of(job);
  d->ranges[begin / d->part_size] = TYPED(range_of)((const ITEM *)d->items + begin, end - begin);
  return LT_OK;
}

static void TYPED(sample)(dealer *d) {
  const ITEM *items = d->items;
  const int64_t step = lt_max(1 << SAMPLE_STEP_BITS, d->n >> SAMPLE_SIZE_BITS);
  const int64_t count = d->n / step;
  memset(d->sampled, 0, sizeof d->sampled);
  for (int64_t k = 0; k < count; k++) {
    // Evenly spaced samples could miss most values of periodic data.
    const int64_t jitter = (int64_t)(lt_hash_word(k) >> (64 - SAMPLE_STEP_BITS));
    const int64_t i = k * step + jitter;
    d->sampled[(KEY(items[i]) - d->range.lowest) >> d->shift]++;
  }
  choose_buckets(d, count);
}

// Counts a part's items in each bucket; or with `to`, moves them there.
static inline void TYPED(count_or_deal)(dealer *d, int64_t begin, int64_t end, ITEM *to) {
  const ITEM *items = d->items;
  const WORD lowest = d->range.lowest;
  const int shift = d->shift;
  int64_t *counts = d->counts[begin / d->part_size];
#pragma GCC unroll 4
  for (int64_t i = begin; i < end; i++) {
    const ITEM item = items[i];
    const int bucket = d->bucket_of[(KEY(item) - lowest) >> shift];
    const int64_t place = counts[bucket]++;
    if (!to) continue;
    to[place] = item;
    __builtin_prefetch((char *)(to + place) + LT_CACHE_LINE, 1); // for writing
  }
}

static lt_status TYPED(count_part)(const void *job, int64_t begin, int64_t end) {
  TYPED(count_or_deal)(dealer_of(job), begin, end, NULL);
  return LT_OK;
}

static lt_status TYPED(deal_part)(const void *job, int64_t begin, int64_t end) {
  dealer *d = dealer_of(job);
  TYPED(count_or_deal)(d, begin, end, d->spare);
  return LT_OK;
}

// Sorts the buckets that fit the cache, and only moves the others back.
static lt_status TYPED(sort_small_buckets)(const void *job, int64_t begin, int64_t end) {
  const dealer *d = dealer_of(job);
  for (int64_t bucket = begin; bucket < end; bucket++) {
    const int64_t start = d->starts[bucket];
    const int64_t n = d->starts[bucket + 1] - start;
    ITEM *items = (ITEM *)d->items + start;
    ITEM *spare = (ITEM *)d->spare + start;
    if (n <= IN_CACHE)
      TYPED(sort_in_cache)(items, spare, spare, n);
    else
      memcpy(items, spare, n * sizeof *items);
  }
  return LT_OK;
}

// One after another, each on all threads, since one of them may hold nearly all the items.
static lt_status TYPED(sort_large_buckets)(const dealer *d) {
  for (int bucket = 0; bucket < d->bucket_count; bucket++) {
    const int64_t start = d->starts[bucket];
    const int64_t n = d->starts[bucket + 1] - start;
    if (n > IN_CACHE)
      LT_TRY(TYPED(lt_radix_sort)((ITEM *)d->items + start, (ITEM *)d->spare + start, n));
  }
  return LT_OK;
}

lt_status TYPED(lt_radix_sort)(ITEM *items, ITEM *spare, int64_t n) {
  if (n <= IN_CACHE) {
    TYPED(sort_in_cache)(items, spare, items, n);
    return LT_OK;
  }
  LT_SCOPED dealer *d = NULL;
  LT_ALLOC(d, 1);
  d->items = items;
  d->spare = spare;
  d->n = n;
  d->parts = (int)lt_min(MOST_PARTS, lt_threads());
  d->part_size = lt_ceil_div(n, d->parts);
  memset(d->counts, 0, d->parts * sizeof *d->counts);
  LT_TRY(lt_parallel_for(n, d->part_size, TYPED(find_range), &d));
  join_ranges(d);
  if (d->range.lowest == d->range.highest) return LT_OK;
  TYPED(sample)(d);
  LT_TRY(lt_parallel_for(n, d->part_size, TYPED(count_part), &d));
  place_buckets(d);
  LT_TRY(lt_parallel_for(n, d->part_size, TYPED(deal_part), &d));
  LT_TRY(lt_parallel_for(d->bucket_count, 1, TYPED(sort_small_buckets), &d));
  return TYPED(sort_large_buckets)(d);
}

#undef ID
#undef ITEM
#undef WORD
#undef KEY
