// A radix sort on the strings' first bytes. Each run of them that ties is then sorted on the next.
#include "frame/levels.h"

#include "base/pool.h"
#include "compute/order/radix.h"

enum {
  KEY_BYTES = 7, // of text in a key; the eighth says how much of the string is left
  FEW = 8,       // for which it is quicker to compare whole strings
  AHEAD = 16,    // how many items ahead their text is fetched
};

// Once an item is in its final place, its key says only whether it equals the one before it.
enum { IS_NEW, IS_REPEAT };

// Items that are alike in their first `depth` bytes, and are still to be sorted.
typedef struct {
  int64_t begin, end;
  int64_t depth;
} run;

typedef struct {
  const lt_strings *strings;
  lt_keyed *items; // each has the position of a string
  lt_keyed *spare;
  run *runs; // a stack
  int64_t run_count;
} sorter;

static int compare(lt_string a, lt_string b) {
  const int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
  if (order != 0 || a.length == b.length) return order;
  return a.length < b.length ? -1 : 1;
}

// What is left of an item's string after `depth` bytes.
static inline lt_string rest_of(const sorter *s, lt_keyed item, int64_t depth) {
  const lt_string whole = lt_strings_at(s->strings, item.position);
  return (lt_string){whole.bytes + depth, whole.length - depth};
}

// The first 7 bytes, big-endian, and then the length capped at 8. So keys sort as their strings do,
// with "a" before "a\0". Reading 8 bytes is safe, because the strings of a list are padded.
static inline uint64_t key_of(lt_string text) {
  uint64_t word;
  memcpy(&word, text.bytes, sizeof word);
  const int64_t used = lt_min((int64_t)text.length, KEY_BYTES);
  const uint64_t kept = word & (((uint64_t)1 << 8 * used) - 1);
  return __builtin_bswap64(kept) | (uint64_t)lt_min((int64_t)text.length, KEY_BYTES + 1);
}

static inline bool ends_within(uint64_t key) { return (key & 0xff) <= KEY_BYTES; }

static void mark_alike(lt_keyed *items, int64_t count) {
  items[0].key = IS_NEW;
  for (int64_t i = 1; i < count; i++) items[i].key = IS_REPEAT;
}

static void sort_few(const sorter *s, run few) {
  lt_keyed *items = s->items;
  items[few.begin].key = IS_NEW;
  for (int64_t i = few.begin + 1; i < few.end; i++) {
    lt_keyed item = items[i];
    const lt_string text = rest_of(s, item, few.depth);
    int64_t place = i;
    int order = 1;
    while (place > few.begin) {
      order = compare(rest_of(s, items[place - 1], few.depth), text);
      if (order <= 0) break;
      items[place] = items[place - 1];
      place--;
    }
    item.key = order == 0 ? IS_REPEAT : IS_NEW;
    items[place] = item;
  }
}

typedef struct {
  const sorter *sorter;
  run whole;
} key_job;

static lt_status load_keys(const void *argument, int64_t begin, int64_t end) {
  const key_job *job = argument;
  lt_keyed *items = job->sorter->items + job->whole.begin;
  const int64_t depth = job->whole.depth;
  for (int64_t i = begin; i < end; i++) {
    if (i + 2 * AHEAD < end) {
      __builtin_prefetch(job->sorter->strings->offsets + items[i + 2 * AHEAD].position);
      __builtin_prefetch(rest_of(job->sorter, items[i + AHEAD], depth).bytes);
    }
    items[i].key = key_of(rest_of(job->sorter, items[i], depth));
  }
  return LT_OK;
}

// Goes through a run that is sorted by its keys. What those keys do not settle is left for later.
static void find_ties(sorter *s, run whole) {
  int64_t begin = whole.begin;
  while (begin < whole.end) {
    const uint64_t key = s->items[begin].key;
    int64_t end = begin + 1;
    while (end < whole.end && s->items[end].key == key) end++;
    if (end - begin == 1 || ends_within(key))
      mark_alike(s->items + begin, end - begin);
    else
      s->runs[s->run_count++] = (run){begin, end, whole.depth + KEY_BYTES};
    begin = end;
  }
}

static lt_status sort_many(sorter *s, run whole) {
  const int64_t count = whole.end - whole.begin;
  LT_TRY(lt_parallel_for(count, lt_grain(4), load_keys, &(key_job){s, whole}));
  LT_TRY(lt_radix_sort_keyed(s->items + whole.begin, s->spare + whole.begin, count));
  find_ties(s, whole);
  return LT_OK;
}

// Most runs are short, and each would stall on a cache miss for its text. So this fetches the
// offsets of a run far down the stack, and the bytes of a nearer one, whose offsets have arrived by
// now.
static void prefetch_next_run(const sorter *s) {
  if (s->run_count < AHEAD) return;
  const run later = s->runs[s->run_count - AHEAD];
  const run sooner = s->runs[s->run_count - AHEAD / 2];
  for (int64_t i = later.begin; i < lt_min(later.end, later.begin + FEW); i++)
    __builtin_prefetch(s->strings->offsets + s->items[i].position);
  for (int64_t i = sooner.begin; i < lt_min(sooner.end, sooner.begin + FEW); i++)
    __builtin_prefetch(rest_of(s, s->items[i], sooner.depth).bytes);
}

// How many bytes all the strings start with, as ids and addresses often do.
static int64_t common_start(const lt_strings *strings) {
  const lt_string first = lt_strings_at(strings, 0);
  size_t length = first.length;
  for (int64_t k = 1; k < strings->count && length > 0; k++) {
    const lt_string other = lt_strings_at(strings, k);
    size_t same = 0;
    while (same < length && same < other.length && other.bytes[same] == first.bytes[same]) same++;
    length = same;
  }
  return (int64_t)length;
}

// The job is a sorter whose runs are still to be sorted. Each task takes some onto a stack of its
// own.
static lt_status sort_runs(const void *argument, int64_t begin, int64_t end) {
  const sorter *all = argument;
  int64_t item_count = 0;
  for (int64_t k = begin; k < end; k++) item_count += all->runs[k].end - all->runs[k].begin;
  LT_SCOPED run *runs = NULL;
  LT_ALLOC(runs, item_count / 2 + 1);
  memcpy(runs, all->runs + begin, (end - begin) * sizeof *runs);
  sorter s = {all->strings, all->items, all->spare, runs, end - begin};
  while (s.run_count > 0) {
    const run next = runs[--s.run_count];
    prefetch_next_run(&s);
    if (next.end - next.begin <= FEW)
      sort_few(&s, next);
    else
      LT_TRY(sort_many(&s, next));
  }
  return LT_OK;
}

// A long run is sorted on all threads at once, and then the short ones are shared out.
static lt_status sort_items(lt_keyed *items, const lt_strings *strings) {
  enum { LONG_RUN = 1 << 15, TASKS = 64 };
  const int64_t count = strings->count;
  LT_SCOPED lt_keyed *spare = NULL;
  LT_SCOPED run *runs = NULL;
  LT_ALLOC(spare, count);
  LT_ALLOC(runs, count / 2); // they do not overlap, and each has two items or more
  for (int64_t i = 0; i < count; i++) items[i].position = i;
  sorter s = {.strings = strings, .items = items, .spare = spare, .runs = runs};
  runs[s.run_count++] = (run){.end = count, .depth = common_start(strings)};
  for (int64_t k = 0; k < s.run_count;) {
    const run next = runs[k];
    if (next.end - next.begin < LONG_RUN) {
      k++;
      continue;
    }
    runs[k] = runs[--s.run_count];
    LT_TRY(sort_many(&s, next));
  }
  return lt_parallel_for(s.run_count, 1 + s.run_count / TASKS, sort_runs, &s);
}

// The end of the strings from `begin` on that are distinct and in order.
static int64_t end_of_order(const lt_strings *strings, int64_t begin) {
  int64_t end = begin + 1;
  while (end < strings->count &&
         compare(lt_strings_at(strings, end - 1), lt_strings_at(strings, end)) < 0)
    end++;
  return lt_min(end, strings->count);
}

// In place of a sort, when the strings before `middle` and the rest are each sorted and distinct.
static void merge_items(lt_keyed *items, const lt_strings *strings, int64_t middle) {
  int64_t left = 0;
  int64_t right = middle;
  while (left < middle && right < strings->count) {
    const int order = compare(lt_strings_at(strings, left), lt_strings_at(strings, right));
    if (order <= 0) *items++ = (lt_keyed){IS_NEW, left++};
    if (order >= 0) *items++ = (lt_keyed){order == 0 ? IS_REPEAT : IS_NEW, right++};
  }
  while (left < middle) *items++ = (lt_keyed){IS_NEW, left++};
  while (right < strings->count) *items++ = (lt_keyed){IS_NEW, right++};
}

lt_status lt_find_levels(lt_strings *levels, int32_t *codes, const lt_strings *strings) {
  const int64_t in_order = end_of_order(strings, 0);
  if (in_order == strings->count) {
    for (int32_t k = 0; k <= strings->count; k++) codes[k] = k;
    *levels = lt_strings_share(strings);
    return LT_OK;
  }
  LT_SCOPED lt_keyed *items = NULL;
  LT_ALLOC(items, strings->count);
  if (end_of_order(strings, in_order) == strings->count)
    merge_items(items, strings, in_order);
  else
    LT_TRY(sort_items(items, strings));

  LT_SCOPED int64_t *distinct = NULL;
  LT_ALLOC(distinct, strings->count);
  int32_t level_count = 0;
  codes[0] = 0;
  for (int64_t i = 0; i < strings->count; i++) {
    distinct[level_count] = items[i].position; // the next new one overwrites a repeat
    level_count += items[i].key == IS_NEW;
    codes[items[i].position + 1] = level_count;
  }
  return lt_strings_add_chosen(levels, strings, distinct, level_count);
}
