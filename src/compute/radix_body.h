// The sort of one kind of ITEM, given its ID, and its KEY of type WORD. Included by radix.c.

// An insertion sort. `to` may be `from`.
static void TYPED(insert_all)(ITEM *to, const ITEM *from, int64_t n) {
  for (int64_t i = 0; i < n; i++) {
    const ITEM item = from[i];
    int64_t at = i;
    while (at > 0 && KEY(to[at - 1]) > KEY(item)) {
      to[at] = to[at - 1];
      at--;
    }
    to[at] = item;
  }
}

static key_range TYPED(range_of)(const ITEM *items, int64_t n) {
  WORD lowest = (WORD)-1;
  WORD highest = 0;
  for (int64_t i = 0; i < n; i++) {
    lowest = KEY(items[i]) < lowest ? KEY(items[i]) : lowest;
    highest = KEY(items[i]) > highest ? KEY(items[i]) : highest;
  }
  return (key_range){.lowest = lowest, .highest = highest};
}

// Sorts by `digits` digits of `width` bits, from bit `shift` of each key's distance from `lowest`.
// The items change arrays once for each digit. It is inlined for each count of digits.
static inline void TYPED(sort_digits)(ITEM *from, ITEM *to, int64_t n, WORD lowest, int shift,
                                      int width, int digits) {
  const uint32_t mask = (1U << width) - 1;
  uint32_t next[MOST_DIGITS][1 << DIGIT_BITS]; // where the next item with each digit goes
  for (int k = 0; k < digits; k++) memset(next[k], 0, sizeof(uint32_t) << width);
  for (int64_t i = 0; i < n; i++) {
    WORD key = (KEY(from[i]) - lowest) >> shift;
    for (int k = 0; k < digits; k++) {
      next[k][key & mask]++;
      key >>= width;
    }
  }
  for (int k = 0; k < digits; k++) {
    counts_to_starts(next[k], mask);
#pragma GCC unroll 4
    for (int64_t i = 0; i < n; i++) {
      const ITEM item = from[i];
      const WORD digit = ((KEY(item) - lowest) >> shift) & mask;
      to[next[k][digit]++] = item;
    }
    shift += width;
    ITEM *sorted = to;
    to = from;
    from = sorted;
  }
}

// The items start in `from`, which is one of the two arrays, and end in `items`.
static void TYPED(sort_in_cache)(ITEM *items, ITEM *spare, ITEM *from, int64_t n) {
  if (n <= FEW) {
    TYPED(insert_all)(items, from, n);
    return;
  }
  const key_range range = TYPED(range_of)(from, n);
  const WORD lowest = range.lowest;
  const digit_plan plan = plan_digits(range, n);
  ITEM *other = from == items ? spare : items;
  if (plan.count == 1) TYPED(sort_digits)(from, other, n, lowest, plan.shift, plan.width, 1);
  if (plan.count == 2) TYPED(sort_digits)(from, other, n, lowest, plan.shift, plan.width, 2);
  if (plan.count == 3) TYPED(sort_digits)(from, other, n, lowest, plan.shift, plan.width, 3);
  const ITEM *sorted = plan.count % 2 == 1 ? other : from;
  if (sorted != items) memcpy(items, spare, n * sizeof *items);
  if (plan.shift == 0) return;

  // Items that tie in those digits are now together, and are sorted by the bits below.
  int64_t first = 0;
  while (first < n) {
    const WORD prefix = (KEY(items[first]) - lowest) >> plan.shift;
    int64_t end = first + 1;
    while (end < n && (KEY(items[end]) - lowest) >> plan.shift == prefix) end++;
    if (end > first + 1)
      TYPED(sort_in_cache)(items + first, spare + first, items + first, end - first);
    first = end;
  }
}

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
