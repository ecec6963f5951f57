// A hash table holds the groups so far. It starts small, so that it usually stays in the cache.
#include "tensor/groups.h"

#include <string.h>

#include "base/hash.h"

static bool are_same_trait(lt_each a, lt_each b) {
  return a.own == b.own || (a.lengths && b.lengths && lt_lengths_equal(a.lengths, b.lengths));
}

void lt_add_trait(lt_traits *traits, lt_each numbers) {
  if (!numbers.own) return;
  for (int k = 0; k < lt_min(traits->count, LT_MOST_TRAITS); k++)
    if (are_same_trait(traits->of[k], numbers)) return;
  if (traits->count < LT_MOST_TRAITS) traits->of[traits->count] = numbers;
  traits->count++;
}

void lt_add_shape_traits(lt_traits *traits, const lt_tensor *t) {
  if (!lt_is_batch(t)) return;
  for (int d = 0; d < lt_ndim(t); d++) lt_add_trait(traits, lt_dim_sizes(t->sizes, d));
}

typedef struct {
  uint64_t hash;
  int64_t group; // counted from 1, so that 0 is an empty slot
} slot;

typedef struct {
  slot *slots;
  int bits; // there are 2 ^ bits of them
} table;

static void release_table(table *t) { lt_release(t->slots); }

static int64_t trait_of(const lt_traits *traits, int k, int64_t example) {
  return traits->of[k].own[example];
}

static inline uint64_t hash_of(const lt_traits *traits, int64_t example) {
  uint64_t hash = 0;
  for (int k = 0; k < traits->count; k++) {
    hash = (hash ^ (uint64_t)trait_of(traits, k, example)) * LT_GOLDEN_RATIO;
    hash = (hash ^ hash >> 32) * LT_GOLDEN_RATIO;
  }
  return hash;
}

static bool are_alike(const lt_traits *traits, int64_t a, int64_t b) {
  for (int k = 0; k < traits->count; k++)
    if (trait_of(traits, k, a) != trait_of(traits, k, b)) return false;
  return true;
}

static uint64_t home_of(table t, uint64_t hash) { return hash >> (64 - t.bits); }
static uint64_t next_place(table t, uint64_t place) { return (place + 1) & ((1ULL << t.bits) - 1); }

static lt_status grow(table *t, int bits) {
  const int64_t size = (int64_t)1 << bits;
  table larger = {.bits = bits};
  LT_ALLOC(larger.slots, size);
  memset(larger.slots, 0, size * sizeof(slot));
  const int64_t old_size = t->slots ? (int64_t)1 << t->bits : 0;
  for (int64_t k = 0; k < old_size; k++) {
    if (t->slots[k].group == 0) continue;
    uint64_t place = home_of(larger, t->slots[k].hash);
    while (larger.slots[place].group != 0) place = next_place(larger, place);
    larger.slots[place] = t->slots[k];
  }
  release_table(t);
  *t = larger;
  return LT_OK;
}

// The slot of the example's group, or the empty one where that group belongs.
static inline slot *find_slot(table t, const lt_groups *groups, const lt_traits *traits,
                              int64_t example) {
  const uint64_t hash = hash_of(traits, example);
  for (uint64_t place = home_of(t, hash);; place = next_place(t, place)) {
    slot *found = &t.slots[place];
    if (found->group == 0) {
      found->hash = hash;
      return found;
    }
    if (found->hash != hash) continue;
    if (are_alike(traits, groups->first[found->group - 1], example)) return found;
  }
}

static lt_status group_by_hashing(lt_groups *groups, const lt_traits *traits, int64_t begin,
                                  int64_t end) {
  enum { FIRST_BITS = 9, SLOTS_PER_GROUP = 4 };
  __attribute__((cleanup(release_table))) table t = {0};
  LT_TRY(grow(&t, FIRST_BITS));
  for (int64_t example = begin; example < end; example++) {
    slot *found = find_slot(t, groups, traits, example);
    if (found->group != 0) {
      groups->of[example - begin] = found->group - 1;
      continue;
    }
    groups->of[example - begin] = groups->count;
    groups->first[groups->count++] = example;
    found->group = groups->count;
    if (groups->count * SLOTS_PER_GROUP >> t.bits) LT_TRY(grow(&t, t.bits + 2));
  }
  return LT_OK;
}

enum { SMALL = 1024 };

typedef struct {
  const int64_t *numbers;
  int64_t *groups;
  int16_t group_with[SMALL]; // for each number, or -1
} direct_job;

static lt_status look_up_groups(const void *argument, int64_t begin, int64_t end) {
  const direct_job *job = argument;
  for (int64_t i = begin; i < end; i++) job->groups[i] = job->group_with[job->numbers[i]];
  return LT_OK;
}

// The search for groups can stop once it has found this many.
static int64_t most_groups(lt_each trait) {
  if (!trait.lengths || trait.lengths->largest >= SMALL) return INT64_MAX;
  return trait.lengths->largest - trait.lengths->smallest + 1;
}

// For one trait, such as a length. Gives false unless all its numbers are small.
static bool group_directly(lt_groups *groups, lt_each trait, int64_t begin, int64_t end) {
  enum { AT_ONCE = 1 << 14 };
  direct_job job;
  job.numbers = trait.own + begin;
  job.groups = groups->of;
  memset(job.group_with, -1, sizeof job.group_with);
  const int64_t most = most_groups(trait);
  for (int64_t example = begin; example < end; example++) {
    const uint64_t number = trait.own[example];
    if (number >= SMALL) return false;
    if (job.group_with[number] >= 0) continue;
    job.group_with[number] = (int16_t)groups->count;
    groups->first[groups->count++] = example;
    if (groups->count == most) break;
  }
  lt_parallel_run(end - begin, AT_ONCE, look_up_groups, &job);
  return true;
}

// Later traits often follow from the first, as the length of a result does from that of an operand.
static bool are_grouped_by_first(const lt_groups *groups, const lt_traits *traits, int64_t begin,
                                 int64_t end) {
  for (int k = 1; k < traits->count; k++) {
    const int64_t *numbers = traits->of[k].own;
    for (int64_t example = begin; example < end; example++)
      if (numbers[example] != numbers[groups->first[groups->of[example - begin]]]) return false;
  }
  return true;
}

lt_status lt_find_groups(lt_groups *groups, const lt_traits *traits, int64_t begin, int64_t end) {
  const int64_t count = end - begin;
  LT_ALLOC(groups->of, 2 * count);
  groups->first = groups->of + count;
  groups->count = 0;
  const bool has_traits = traits->count > 0 && traits->count <= LT_MOST_TRAITS;
  if (has_traits && group_directly(groups, traits->of[0], begin, end) &&
      are_grouped_by_first(groups, traits, begin, end))
    return LT_OK;
  groups->count = 0;
  if (traits->count <= LT_MOST_TRAITS) return group_by_hashing(groups, traits, begin, end);
  for (int64_t k = 0; k < count; k++) {
    groups->of[k] = k;
    groups->first[k] = begin + k;
  }
  groups->count = count;
  return LT_OK;
}

// The dim of the batch whose sizes these are in every group; or -1.
static int matching_dim(lt_each of_groups, const lt_groups *groups, const lt_sizes *batch) {
  for (int d = 0; d < batch->ndim; d++) {
    bool matches = lt_has_dim(batch->uneven, d);
    for (int64_t group = 0; group < groups->count && matches; group++)
      matches = lt_each_at(of_groups, group) == lt_example_size(batch, groups->first[group], d);
    if (matches) return d;
  }
  return -1;
}

lt_status lt_sizes_by_group(lt_sizes **sizes, const lt_sizes *of_groups, const lt_groups *groups,
                            const lt_sizes *batch) {
  lt_each dims[LT_MAX_DIMS];
  lt_dim_set kept = 0;
  lt_get_dim_sizes(dims, of_groups, 0);
  for (int d = 0; d < of_groups->ndim; d++) {
    const int same = matching_dim(dims[d], groups, batch);
    if (same < 0) continue;
    dims[d] = lt_dim_sizes(batch, same);
    kept |= lt_dim_bit(d);
  }
  return lt_sizes_taken(sizes, of_groups->ndim, dims, kept, groups->of, batch->count);
}
