// Looks a whole array up in a table, or compares it with each of a few keys.
#include "compute/pick/lookup.h"

#include "array/walk.h"
#include "base/pool.h"
#include "compute/map.h"
#include "compute/pick/keymap.h"
#include "kernel/picks.h"

enum {
  FEW_KEY_BYTES = 64,  // up to this, comparing with each key beats a table
  COMPARISON_COST = 2, // simple operations for each value
  KEYS_PER_VALUE = 8,  // from which it is the values that go in the table
  LOOKUP_COST = 4,     // the same, with a table
};

// Finds the position of each value of x among the keys.
typedef struct {
  const lt_array *x;
  bool must_find; // a value that is not a key is an error
  lt_keymap map;
  lt_walk values, out;
} lookup_job;

static lt_status refuse_absent(const lt_array *x, int64_t at, const int64_t *positions) {
  int64_t i = 0;
  while (positions[i] != 0) i++;
  return lt_fail("%s at position %s is not among the keys; to get 0 for it, pass "
                 "{unknown = \"zero\"}",
                 lt_scalar_text(lt_value_at(x, at + i)).chars, lt_position_text(x, at + i).chars);
}

static lt_status look_up_chunk(const void *argument, int64_t begin, int64_t end) {
  const lookup_job *job = argument;
  lt_block buffer;
  _Alignas(64) int64_t spare[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, end - at);
    const lt_cell *values = lt_walk_read(&job->values, at, n, job->map.key_dtype, &buffer);
    int64_t *span = lt_walk_span(&job->out, at, n, LT_INT64);
    int64_t *positions = span ? span : spare;
    lt_keymap_find(&job->map, values, 1, n, positions);
    int64_t absent = 0; // negative if any is
    for (int64_t i = 0; i < n; i++) {
      absent |= positions[i];
      positions[i]++; // counted from 1, so an absent value gives 0
    }
    if (absent < 0 && job->must_find) return refuse_absent(job->x, at, positions);
    if (!span) lt_walk_put(&job->out, at, n, LT_INT64, positions);
  }
  return LT_OK;
}

// Finds whether each value equals one of a few keys.
typedef struct {
  lt_walk values, out;
  lt_dtype dtype; // in which they are compared
  _Alignas(8) char keys[FEW_KEY_BYTES];
  int64_t key_count;
} comparison_job;

// The narrowest dtype that holds every value of this one, and has a loop to compare in.
static lt_dtype compared_as(lt_dtype dtype) {
  return lt_promote(dtype, LT_INT32) == LT_INT32 ? LT_INT32 : lt_scanned_as(dtype);
}

// A key that the dtype does not hold exactly equals no value.
static void add_key(comparison_job *job, lt_scalar key) {
  if (!lt_scalar_fits(key, job->dtype)) return;
  const double number = lt_scalar_double(key);
  if (lt_is_float(job->dtype) && lt_rounded_to(job->dtype, number) != number) return;
  lt_scalar_store(key, job->dtype, job->keys + job->key_count * lt_dtype_size(job->dtype));
  job->key_count++;
}

static lt_status compare_chunk(const void *argument, int64_t begin, int64_t end) {
  const comparison_job *job = argument;
  lt_block buffer;
  _Alignas(64) uint8_t flags[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    const void *values = lt_walk_read(&job->values, at, n, job->dtype, &buffer);
    lt_picks.is_among[job->dtype](flags, values, n, job->keys, job->key_count);
    lt_walk_put(&job->out, at, n, LT_BOOL, flags);
  }
  return LT_OK;
}

static lt_status compare_with_each(const lt_array *out, const lt_array *x, const lt_array *keys) {
  comparison_job job = {.dtype = compared_as(x->dtype)};
  lt_walk_init(&job.values, x);
  lt_walk_init(&job.out, out);
  for (int64_t k = 0; k < lt_numel(keys); k++) add_key(&job, lt_value_at(keys, k));
  return lt_parallel_for(lt_numel(x), lt_grain(COMPARISON_COST), compare_chunk, &job);
}

// Goes through the keys until it has met every value in the map. Gives how many it has not.
static int64_t note_first_keys(int64_t *positions, int64_t count, const lt_keymap *map,
                               const lt_array *keys) {
  lt_walk walk;
  lt_block buffer;
  int64_t matches[LT_BLOCK];
  lt_walk_init(&walk, keys);
  int64_t left = count;
  for (int64_t at = 0; at < lt_numel(keys) && left > 0; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, lt_numel(keys) - at);
    lt_keymap_find(map, lt_walk_read(&walk, at, n, map->key_dtype, &buffer), 1, n, matches);
    for (int64_t i = 0; i < n; i++) {
      for (int64_t value = matches[i]; value >= 0 && !positions[value]; value = map->next[value]) {
        positions[value] = at + i + 1;
        left--;
      }
    }
  }
  return left;
}

// For a few values among many keys, which need then be in no table.
static lt_status look_up_in_reverse(const lt_array *out, const lt_array *x, const lt_array *keys,
                                    bool must_find) {
  LT_SCOPED_ARRAY lt_array found = {0};
  LT_TRY(lt_array_new(&found, LT_INT64, out->ndim, out->shape));
  lt_zero_new(&found);
  __attribute__((cleanup(lt_keymap_release))) lt_keymap map;
  LT_TRY(lt_keymap_build(&map, x, lt_widest(x->dtype), lt_numel(keys)));
  int64_t *positions = (int64_t *)found.data;
  const int64_t absent = note_first_keys(positions, lt_numel(x), &map, keys);
  if (absent > 0 && must_find) return refuse_absent(x, 0, positions);
  return lt_copy(out, &found);
}

static bool suits_reverse(const lt_array *x, const lt_array *keys) {
  const bool holds_keys = lt_is_float(x->dtype) || lt_widest(x->dtype) == lt_widest(keys->dtype);
  return holds_keys && lt_numel(keys) / KEYS_PER_VALUE > lt_numel(x);
}

lt_status lt_look_up(const lt_array *out, const lt_array *x, const lt_array *keys, bool must_find) {
  const bool are_few = lt_numel(keys) * lt_dtype_size(compared_as(x->dtype)) <= FEW_KEY_BYTES;
  if (are_few && out->dtype == LT_BOOL && !must_find) return compare_with_each(out, x, keys);
  if (suits_reverse(x, keys)) return look_up_in_reverse(out, x, keys, must_find);
  lookup_job job = {.x = x, .must_find = must_find};
  lt_walk_init(&job.values, x);
  lt_walk_init(&job.out, out);
  const lt_dtype key_dtype = lt_widest(x->dtype);
  const int64_t count = lt_numel(x);
  lt_status status;
  if (out->dtype == LT_BOOL)
    status = lt_keyset_build(&job.map, keys, key_dtype, count);
  else
    status = lt_keymap_build(&job.map, keys, key_dtype, count);
  if (status == LT_OK) status = lt_parallel_for(count, lt_grain(LOOKUP_COST), look_up_chunk, &job);
  lt_keymap_release(&job.map);
  return status;
}
