// Reading ids, and saying exactly what is wrong with a bad one.
#include "compute/ids.h"

#include <math.h>

#include "array/walk.h"
#include "base/pool.h"

typedef struct {
  const lt_array *ids;
  const lt_id_rule *rule;
  lt_walk walk;
  int64_t *offsets;
} id_job;

static const char *advice(const lt_id_rule *rule, lt_scalar id) {
  double value = lt_scalar_double(id);
  if (rule->are_positions) return value == 0 ? "; positions count from 1" : "";
  if (value == 0 && rule->base == 1) return "; for ids counted from 0, pass {base = 0}";
  return "";
}

static lt_status refuse(const id_job *job, int64_t index) {
  lt_scalar id = lt_value_at(job->ids, index);
  lt_phrase text = {""};
  lt_phrase_add(&text, "id %s at position %s", lt_scalar_text(id).chars,
                lt_position_text(job->ids, index).chars);
  if (!lt_scalar_is_whole(id)) return lt_fail("%s is not a whole number", text.chars);
  const lt_id_rule *rule = job->rule;
  if (rule->skip_unknown) return lt_fail("%s is negative", text.chars);
  return lt_fail("%s is outside %" PRId64 "..%" PRId64 "%s", text.chars, rule->base,
                 rule->base + rule->count - 1, advice(rule, id));
}

// For an id that is out of range, or is the padding.
static lt_status resolve_unusual(const id_job *job, int64_t index, int64_t id) {
  const lt_id_rule *rule = job->rule;
  const bool is_padding = rule->padding && id == *rule->padding;
  if (is_padding || (rule->skip_unknown && id >= 0))
    job->offsets[index] = LT_NO_ID;
  else if (rule->are_positions && id < 0 && id >= -rule->count)
    job->offsets[index] = id + rule->count;
  else
    return refuse(job, index);
  return LT_OK;
}

// Reads `n` ids as int64. Gives the index of the first that is not whole, or `n` if all are. An id
// too large for int64 saturates, so the caller finds it out of range.
static int64_t read_integers(const id_job *job, int64_t at, int64_t n, int64_t *ids) {
  lt_dtype dtype = job->ids->dtype;
  lt_walk_get(&job->walk, at, n, LT_INT64, ids);
  if (dtype == LT_UINT64)
    for (int64_t i = 0; i < n; i++) ids[i] = ids[i] < 0 ? INT64_MAX : ids[i];
  if (!lt_is_float(dtype)) return n;
  lt_block block;
  const double *numbers = lt_walk_read(&job->walk, at, n, LT_FLOAT64, &block);
  for (int64_t i = 0; i < n; i++)
    if ((double)ids[i] != numbers[i] && !lt_scalar_is_whole(lt_number(numbers[i]))) return i;
  return n;
}

static lt_status read_chunk(const void *argument, int64_t begin, int64_t end) {
  const id_job *job = argument;
  const int64_t base = job->rule->base;
  const int64_t count = job->rule->count;
  const int64_t padding = job->rule->padding ? *job->rule->padding : INT64_MIN;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, end - at);
    int64_t *ids = job->offsets + at;
    int64_t whole = read_integers(job, at, n, ids);
    for (int64_t i = 0; i < whole; i++) {
      // As unsigned, an id below the base is huge, so one comparison checks both ends.
      const bool is_in_range = (uint64_t)(ids[i] - base) < (uint64_t)count;
      if (is_in_range && ids[i] != padding)
        ids[i] -= base;
      else
        LT_TRY(resolve_unusual(job, at + i, ids[i]));
    }
    if (whole < n) return refuse(job, at + whole);
  }
  return LT_OK;
}

lt_status lt_read_ids(int64_t **offsets, const lt_array *ids, const lt_id_rule *rule) {
  if (ids->dtype == LT_BOOL)
    return lt_fail("ids must be numbers, not bool; convert them with to(\"int64\")");
  LT_ALLOC(*offsets, lt_numel(ids));
  id_job job = {.ids = ids, .rule = rule, .offsets = *offsets};
  lt_walk_init(&job.walk, ids);
  return lt_parallel_for(lt_numel(ids), lt_grain(4), read_chunk, &job);
}

lt_status lt_read_position(int64_t *offset, int64_t position, int64_t size) {
  if (position == 0) return lt_fail("position 0 does not exist; positions count from 1");
  if (position > size || position < -size)
    return lt_fail("position %" PRId64 " is outside 1..%" PRId64, position, size);
  *offset = position > 0 ? position - 1 : size + position;
  return LT_OK;
}

lt_status lt_read_runs(int64_t **starts, const lt_array *lens, int64_t total, const char *what) {
  if (lens->ndim != 1 || lens->dtype == LT_BOOL)
    return lt_fail("lens must be a vector of numbers, not %s %s", lt_dtype_name(lens->dtype),
                   lt_shape_text(lens).chars);
  LT_ALLOC(*starts, lens->shape[0] + 1);
  (*starts)[0] = 0;
  int64_t sum = 0;
  for (int64_t i = 0; i < lens->shape[0]; i++) {
    lt_scalar entry = lt_value_at(lens, i);
    int64_t length;
    if (lt_scalar_store(entry, LT_INT64, &length) != LT_OK || length < 0)
      return lt_fail("lens has %s at position %" PRId64 ", which is not a length",
                     lt_scalar_text(entry).chars, i + 1);
    sum = lt_capped_add(sum, length);
    (*starts)[i + 1] = sum;
  }
  if (sum == total) return LT_OK;
  return lt_fail("lens add up to %" PRId64 ", but there are %" PRId64 " %s", sum, total, what);
}
