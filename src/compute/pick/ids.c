// Reading ids, and saying exactly what is wrong with a bad one.
#include "compute/pick/ids.h"

#include "base/pool.h"

enum { WORK_PER_ID = 2 };

static const char *advice(const lt_id_rule *rule, lt_scalar id) {
  double value = lt_scalar_double(id);
  if (rule->are_positions) return value == 0 ? "; positions count from 1" : "";
  if (value == 0 && rule->base == 1) return "; for ids counted from 0, pass {base = 0}";
  return "";
}

static lt_status refuse(const lt_id_reader *reader, int64_t index) {
  lt_scalar id = lt_value_at(reader->ids, index);
  lt_phrase text = {""};
  lt_phrase_add(&text, "id %s at position %s", lt_scalar_text(id).chars,
                lt_position_text(reader->ids, index).chars);
  if (!lt_scalar_is_whole(id)) return lt_fail("%s is not a whole number", text.chars);
  const lt_id_rule *rule = &reader->rule;
  if (rule->skip_unknown) return lt_fail("%s is negative", text.chars);
  return lt_fail("%s is outside %" PRId64 "..%" PRId64 "%s", text.chars, rule->base,
                 rule->base + rule->count - 1, advice(rule, id));
}

lt_status lt_id_reader_start(lt_id_reader *reader, const lt_array *ids, const lt_id_rule *rule) {
  if (ids->dtype == LT_BOOL)
    return lt_fail("ids must be numbers, not bool; convert them with to(\"int64\")");
  reader->ids = ids;
  reader->rule = *rule;
  lt_walk_init(&reader->walk, ids);
  return LT_OK;
}

// Gives the index of the first that is not whole, or `n` if all are.
static int64_t read_floats(const lt_walk *walk, int64_t at, int64_t n, int64_t *ids) {
  lt_block block;
  const double *numbers = lt_walk_read(walk, at, n, LT_FLOAT64, &block);
  const double limit = 0x1p50; // within the range that the quick conversion takes
  if (lt_kernels.whole_numbers(ids, numbers, n, -limit, limit)) return n;
  lt_kernels.cast[LT_FLOAT64][LT_INT64](ids, numbers, n);
  for (int64_t i = 0; i < n; i++)
    if (!lt_scalar_is_whole(lt_number(numbers[i]))) return i;
  return n;
}

// Gives ids as int64, which may be in `buffer`, and sets `*whole` to how many come before the first
// fraction. An id too large for int64 saturates, so the caller finds it out of range.
static const int64_t *read_integers(const lt_id_reader *reader, int64_t at, int64_t n,
                                    int64_t *buffer, int64_t *whole) {
  const lt_dtype dtype = reader->ids->dtype;
  if (lt_is_float(dtype)) {
    *whole = read_floats(&reader->walk, at, n, buffer);
    return buffer;
  }
  *whole = n;
  const int64_t *ids = lt_walk_read(&reader->walk, at, n, LT_INT64, buffer);
  if (dtype != LT_UINT64) return ids;
  for (int64_t i = 0; i < n; i++) buffer[i] = ids[i] < 0 ? INT64_MAX : ids[i];
  return buffer;
}

// Gives whether the rule allows the id.
static inline bool resolve(const lt_id_rule *rule, int64_t id, int64_t stride, int64_t *offset) {
  // As unsigned, an id below the base is huge, so one comparison checks both ends.
  const bool is_in_range = (uint64_t)(id - rule->base) < (uint64_t)rule->count;
  const bool is_padding = rule->padding && id == *rule->padding;
  if (is_in_range && !is_padding)
    *offset = (id - rule->base) * stride;
  else if (is_padding || (rule->skip_unknown && id >= 0))
    *offset = LT_NO_ID;
  else if (rule->are_positions && id < 0 && id >= -rule->count)
    *offset = (id + rule->count) * stride;
  else
    return false;
  return true;
}

lt_status lt_read_id_block(const lt_id_reader *reader, int64_t at, int64_t n, int64_t stride,
                           int64_t *offsets) {
  const lt_id_rule rule = reader->rule;
  _Alignas(64) int64_t buffer[LT_BLOCK];
  int64_t whole;
  const int64_t *ids = read_integers(reader, at, n, buffer, &whole);
  const lt_id_scale scale = {
      .base = rule.base, .count = rule.count, .from_end = rule.are_positions, .stride = stride};
  if (whole == n && !rule.padding && lt_picks.offsets_of_ids(offsets, ids, n, scale)) return LT_OK;
  // Some id is bad, or needs more than scaling.
  int64_t *resolved = offsets ? offsets : buffer;
  for (int64_t i = 0; i < whole; i++)
    if (!resolve(&rule, ids[i], stride, &resolved[i])) return refuse(reader, at + i);
  return whole == n ? LT_OK : refuse(reader, at + whole);
}

// Lists the offsets of all the ids.
typedef struct {
  lt_id_reader reader;
  int64_t *offsets;
} id_job;

static lt_status read_chunk(const void *argument, int64_t begin, int64_t end) {
  const id_job *job = argument;
  for (int64_t at = begin; at < end; at += LT_BLOCK)
    LT_TRY(lt_read_id_block(&job->reader, at, lt_min(LT_BLOCK, end - at), 1, job->offsets + at));
  return LT_OK;
}

lt_status lt_read_ids(int64_t **offsets, const lt_array *ids, const lt_id_rule *rule) {
  id_job job;
  LT_TRY(lt_id_reader_start(&job.reader, ids, rule));
  LT_ALLOC(*offsets, lt_numel(ids));
  job.offsets = *offsets;
  return lt_parallel_for(lt_numel(ids), lt_grain(WORK_PER_ID), read_chunk, &job);
}

lt_status lt_read_position(int64_t *offset, int64_t position, int64_t size) {
  if (position == 0) return lt_fail("position 0 does not exist; positions count from 1");
  if (position > size || position < -size)
    return lt_fail("position %" PRId64 " is outside 1..%" PRId64, position, size);
  *offset = position > 0 ? position - 1 : size + position;
  return LT_OK;
}

static lt_status refuse_length(const lt_array *lens, int64_t index) {
  return lt_fail("lens has %s at position %" PRId64 ", which is not a length",
                 lt_scalar_text(lt_value_at(lens, index)).chars, index + 1);
}

lt_status lt_read_runs(int64_t **starts, const lt_array *lens, int64_t total, const char *what) {
  if (lens->ndim != 1 || lens->dtype == LT_BOOL)
    return lt_fail("lens must be a vector of numbers, not %s %s", lt_dtype_name(lens->dtype),
                   lt_shape_text(lens).chars);
  const int64_t count = lens->shape[0];
  LT_ALLOC(*starts, count + 1);
  (*starts)[0] = 0;
  const lt_dtype wide = lt_widest(lens->dtype);
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, lens);
  int64_t sum = 0;
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, count - at);
    int64_t *ends = *starts + at + 1; // these hold the lengths at first
    const void *entries = lt_walk_read(&walk, at, n, wide, &block);
    const int64_t fitted = lt_store_checked(ends, LT_INT64, entries, wide, n);
    for (int64_t i = 0; i < n; i++) {
      if (i == fitted || ends[i] < 0) return refuse_length(lens, at + i);
      sum = lt_capped_add(sum, ends[i]);
      ends[i] = sum;
    }
  }
  if (sum == total) return LT_OK;
  return lt_fail("lens add up to %" PRId64 ", but there are %" PRId64 " %s", sum, total, what);
}
