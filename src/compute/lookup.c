// Looks a whole array up in a hash table.
#include "compute/lookup.h"

#include "array/walk.h"
#include "base/pool.h"
#include "compute/keymap.h"

typedef struct {
  const lt_array *x;
  bool must_find;
  lt_keymap map;
  lt_walk values, out;
} lookup_job;

static lt_status look_up_chunk(const void *argument, int64_t begin, int64_t end) {
  const lookup_job *job = argument;
  lt_block buffer;
  int64_t positions[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, end - at);
    const lt_cell *values = lt_walk_read(&job->values, at, n, job->map.key_dtype, &buffer);
    lt_keymap_find(&job->map, values, 1, n, positions);
    for (int64_t i = 0; i < n; i++) {
      positions[i]++; // counted from 1, so an absent value gives 0
      if (positions[i] == 0 && job->must_find)
        return lt_fail("%s at position %s is not among the keys; to get 0 for it, pass "
                       "{unknown = \"zero\"}",
                       lt_scalar_text(lt_value_at(job->x, at + i)).chars,
                       lt_position_text(job->x, at + i).chars);
    }
    lt_walk_put(&job->out, at, n, LT_INT64, positions);
  }
  return LT_OK;
}

lt_status lt_look_up(const lt_array *out, const lt_array *x, const lt_array *keys, bool must_find) {
  lookup_job job = {.x = x, .must_find = must_find};
  lt_walk_init(&job.values, x);
  lt_walk_init(&job.out, out);
  lt_status status = lt_keymap_build(&job.map, keys, lt_widest(x->dtype));
  if (status == LT_OK) status = lt_parallel_for(lt_numel(x), lt_grain(4), look_up_chunk, &job);
  lt_keymap_release(&job.map);
  return status;
}
