// The sort of one kind of ITEM, given its ID, and its KEY of type WORD. Included by radix.c.

// `to` may be `from`.
static void TYPED(insert_all)(ITEM *to, const ITEM *from, int64_t n) {
  for (int64_t i = 0; i < n; i++) {
    const ITEM item = from[i];
    int64_t at = i;
    for (; at > 0 && KEY(to[at - 1]) > KEY(item); at--) to[at] = to[at - 1];
    to[at] = item;
  }
}

static key_range TYPED(range_of)(const ITEM *items, int64_t n) {
  WORD lowest = (WORD)-1, highest = 0;
  for (int64_t i = 0; i < n; i++) {
    lowest = KEY(items[i]) < lowest ? KEY(items[i]) : lowest;
    highest = KEY(items[i]) > highest ? KEY(items[i]) : highest;
  }
  return (key_range){lowest, highest};
}

// Sorts by `digits` digits of `width` bits, from bit `shift` of each key's distance from `lowest`.
// The items change arrays once for each digit. It is inlined for each count of digits.
static inline void TYPED(sort_digits)(ITEM *from, ITEM *to, int64_t n, WORD lowest, int shift,
                                      int width, int digits) {
  const uint32_t mask = (1U << width) - 1;
  uint32_t next[MOST_DIGITS][1 << DIGIT_BITS];
  for (int k = 0; k < digits; k++) memset(next[k], 0, sizeof(uint32_t) << width);
  for (int64_t i = 0; i < n; i++) {
    WORD key = (KEY(from[i]) - lowest) >> shift;
    for (int k = 0; k < digits; k++, key >>= width) next[k][key & mask]++;
  }
  for (int k = 0; k < digits; k++, shift += width) {
    for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
      const uint32_t count = next[k][digit];
      next[k][digit] = start;
      start += count;
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < n; i++) {
      const ITEM item = from[i];
      to[next[k][(KEY(item) - lowest) >> shift & mask]++] = item;
    }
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
  const int bits = bits_in(range.highest - lowest), widest = (int)lt_min(DIGIT_BITS, bits_in(n));
  const int digits =
      (int)lt_min(MOST_DIGITS, lt_ceil_div(lt_min(bits, bits_in(n) + SPARE_BITS), widest));
  const int width = digits ? (int)lt_min(widest, lt_ceil_div(bits, digits)) : 0;
  const int shift = (int)lt_max(0, bits - digits * width);
  ITEM *other = from == items ? spare : items;
  if (digits == 1) TYPED(sort_digits)(from, other, n, lowest, shift, width, 1);
  if (digits == 2) TYPED(sort_digits)(from, other, n, lowest, shift, width, 2);
  if (digits == 3) TYPED(sort_digits)(from, other, n, lowest, shift, width, 3);
  if ((digits % 2 ? other : from) != items) memcpy(items, spare, n * sizeof *items);
  // Items that tie in those bits are now together, and are sorted by the rest.
  for (int64_t first = 0, end; shift > 0 && first < n; first = end) {
    const WORD prefix = (KEY(items[first]) - lowest) >> shift;
    for (end = first + 1; end < n && (KEY(items[end]) - lowest) >> shift == prefix;) end++;
    if (end > first + 1)
      TYPED(sort_in_cache)(items + first, spare + first, items + first, end - first);
  }
}

static lt_status TYPED(find_range)(const void *job, int64_t begin, int64_t end) {
  dealer *d = *(dealer *const *)job;
  d->ranges[begin / d->part_size] = TYPED(range_of)((const ITEM *)d->items + begin, end - begin);
  return LT_OK;
}

static void TYPED(sample)(dealer *d) {
  enum { LEAST_STEP = 64 };
  const ITEM *items = d->items;
  const int64_t step = lt_max(LEAST_STEP, d->n >> 20), count = d->n / step;
  memset(d->sampled, 0, sizeof d->sampled);
  for (int64_t k = 0; k < count; k++) {
    const int64_t i = k * step + (int64_t)(lt_hash_word(k) >> 58); // so that no period can hide
    d->sampled[(KEY(items[i]) - d->range.lowest) >> d->shift]++;
  }
  choose_buckets(d, count);
}

// Counts a part's items in each bucket; or with `to`, moves them there.
static inline void TYPED(go_through)(dealer *d, int64_t begin, int64_t end, ITEM *to) {
  const ITEM *items = d->items;
  const WORD lowest = d->range.lowest;
  const int shift = d->shift;
  int64_t *counts = d->counts[begin / d->part_size];
#pragma GCC unroll 4
  for (int64_t i = begin; i < end; i++) {
    const ITEM item = items[i];
    const int64_t place = counts[d->bucket_of[(KEY(item) - lowest) >> shift]]++;
    if (!to) continue;
    to[place] = item;
    __builtin_prefetch((char *)(to + place) + 64, 1);
  }
}

static lt_status TYPED(count_part)(const void *job, int64_t begin, int64_t end) {
  TYPED(go_through)(*(dealer *const *)job, begin, end, NULL);
  return LT_OK;
}

static lt_status TYPED(deal_part)(const void *job, int64_t begin, int64_t end) {
  dealer *d = *(dealer *const *)job;
  TYPED(go_through)(d, begin, end, d->spare);
  return LT_OK;
}

// Sorts the buckets that fit the cache, and only moves the others back.
static lt_status TYPED(sort_small_buckets)(const void *job, int64_t begin, int64_t end) {
  const dealer *d = *(dealer *const *)job;
  for (int64_t bucket = begin; bucket < end; bucket++) {
    const int64_t start = d->starts[bucket], n = d->starts[bucket + 1] - start;
    ITEM *items = (ITEM *)d->items + start, *spare = (ITEM *)d->spare + start;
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
    const int64_t start = d->starts[bucket], n = d->starts[bucket + 1] - start;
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
  d->items = items, d->spare = spare, d->n = n;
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
