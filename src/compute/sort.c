// Sorts each line by keys that are ordered as its values are.
#include "compute/sort.h"

#include <math.h>

#include "array/walk.h"
#include "base/pool.h"
#include "compute/keys.h"
#include "compute/lines.h"
#include "compute/radix.h"
#include "kernel/kernel.h"

typedef struct {
  lt_dtype dtype; // in which the values are read
  bool descending;
  bool positions; // the output is where the values were, not the values
} sort_args;

typedef struct {
  sort_args args;
  const lt_line *line;
  void *items; // what the radix sort moves: keys, packed words, or lt_keyed pairs
} line_job;

static lt_status in_parts(const line_job *job, int64_t count, lt_task task) {
  return lt_parallel_for(count, LT_CHUNK_WORK, task, job);
}

static lt_status values_to_keys(const void *argument, int64_t begin, int64_t end) {
  const line_job *job = argument;
  if (job->args.dtype == LT_FLOAT32)
    lt_make_narrow_keys((uint32_t *)job->items + begin, (const float *)job->line->in + begin,
                        end - begin, job->args.descending);
  else
    lt_make_keys((uint64_t *)job->items + begin, (const lt_cell *)job->line->in + begin,
                 job->args.dtype, end - begin, job->args.descending);
  return LT_OK;
}

static lt_status keys_to_values(const void *argument, int64_t begin, int64_t end) {
  const line_job *job = argument;
  lt_unmake_keys((char *)job->items + begin * lt_dtype_size(job->args.dtype), job->args.dtype,
                 end - begin, job->args.descending);
  return LT_OK;
}

#define T float
#define NAMED(name) name##_float32
#include "compute/sort_body.h"

#define T double
#define NAMED(name) name##_float64
#include "compute/sort_body.h"

// A key gives its value back, so nothing need be carried along.
static lt_status sort_values(const void *argument, const lt_line *line) {
  const line_job job = {.args = *(const sort_args *)argument, .line = line, .items = line->out};
  const int64_t n = line->length;
  LT_TRY(in_parts(&job, n, values_to_keys));
  if (job.args.dtype == LT_FLOAT32)
    LT_TRY(lt_radix_sort_narrow(line->out, line->scratch, n));
  else
    LT_TRY(lt_radix_sort_wide(line->out, line->scratch, n));
  LT_TRY(in_parts(&job, n, keys_to_values));
  if (job.args.dtype == LT_FLOAT32)
    restore_zeros_and_nans_float32(line->out, line->in, n, job.args.descending);
  if (job.args.dtype == LT_FLOAT64)
    restore_zeros_and_nans_float64(line->out, line->in, n, job.args.descending);
  return LT_OK;
}

// Each word has the key in its high half, and the position, counted from 1, in its low half.
static lt_status pack_with_positions(const void *argument, int64_t begin, int64_t end) {
  const line_job *job = argument;
  uint32_t keys[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    lt_make_narrow_keys(keys, (const float *)job->line->in + at, n, job->args.descending);
    for (int64_t i = 0; i < n; i++)
      ((uint64_t *)job->items)[at + i] = (uint64_t)keys[i] << 32 | (at + i + 1);
  }
  return LT_OK;
}

static lt_status unpack_positions(const void *argument, int64_t begin, int64_t end) {
  uint64_t *items = ((const line_job *)argument)->items;
  for (int64_t i = begin; i < end; i++) items[i] &= UINT32_MAX;
  return LT_OK;
}

// A float32's key and its position fit in one word of the output.
static lt_status sort_packed(const void *argument, const lt_line *line) {
  const line_job job = {.args = *(const sort_args *)argument, .line = line, .items = line->out};
  LT_TRY(in_parts(&job, line->length, pack_with_positions));
  LT_TRY(lt_radix_sort_packed(line->out, line->scratch, line->length));
  return in_parts(&job, line->length, unpack_positions);
}

static lt_status pair_with_positions(const void *argument, int64_t begin, int64_t end) {
  const line_job *job = argument;
  const char *values = job->line->in;
  uint64_t keys[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    lt_make_keys(keys, values + at * lt_dtype_size(job->args.dtype), job->args.dtype, n,
                 job->args.descending);
    for (int64_t i = 0; i < n; i++)
      ((lt_keyed *)job->items)[at + i] = (lt_keyed){.key = keys[i], .position = at + i};
  }
  return LT_OK;
}

// Pairs just the `wanted` lowest keys with their positions.
static void pair_lowest(const line_job *job, int64_t wanted) {
  const int64_t n = job->line->length;
  lt_keyed *items = job->items;
  uint64_t *keys = (uint64_t *)(items + n); // in the spare half of the scratch
  lt_make_keys(keys, job->line->in, job->args.dtype, n, job->args.descending);
  const uint64_t limit = lt_select_key(keys, n, wanted - 1, job->items);

  // Every key below the limit is wanted, and the first `ties` of those that equal it.
  int64_t ties = wanted;
  for (int64_t i = 0; i < n; i++) ties -= keys[i] < limit; // no branch to mispredict
  int64_t i = 0;
  for (; ties > 0; i++) {
    if (keys[i] > limit) continue;
    if (keys[i] == limit) ties--;
    *items++ = (lt_keyed){.key = keys[i], .position = i};
  }
  for (; i < n; i++)
    if (keys[i] < limit) *items++ = (lt_keyed){.key = keys[i], .position = i};
}

static lt_status write_in_order(const void *argument, int64_t begin, int64_t end) {
  const line_job *job = argument;
  const lt_keyed *order = job->items;
  const lt_line *line = job->line;
  if (job->args.positions)
    for (int64_t i = begin; i < end; i++) ((int64_t *)line->out)[i] = order[i].position + 1;
  else if (job->args.dtype == LT_FLOAT32)
    for (int64_t i = begin; i < end; i++)
      ((float *)line->out)[i] = ((const float *)line->in)[order[i].position];
  else
    for (int64_t i = begin; i < end; i++)
      ((lt_cell *)line->out)[i] = ((const lt_cell *)line->in)[order[i].position];
  return LT_OK;
}

// The general way, which can also stop after the first few.
static lt_status sort_pairs(const void *argument, const lt_line *line) {
  const line_job job = {.args = *(const sort_args *)argument, .line = line, .items = line->scratch};
  if (line->out_length < line->length)
    pair_lowest(&job, line->out_length);
  else
    LT_TRY(in_parts(&job, line->length, pair_with_positions));
  LT_TRY(lt_radix_sort_keyed(line->scratch, (lt_keyed *)line->scratch + line->length,
                             line->out_length));
  return in_parts(&job, line->out_length, write_in_order);
}

lt_status lt_sort(const lt_array *out, const lt_array *x, int dim, bool descending,
                  bool positions) {
  const sort_args args = {
      .dtype = lt_scanned_as(x->dtype), .descending = descending, .positions = positions};
  lt_line_function function = {
      .apply = sort_pairs,
      .args = &args,
      .read_as = args.dtype,
      .write_as = positions ? LT_INT64 : args.dtype,
      .scratch_bytes = 2 * sizeof(lt_keyed),
      .cost = 32,
  };
  // A whole line can often be sorted in the output itself, with smaller items than pairs.
  const bool can_pack = args.dtype == LT_FLOAT32 && x->shape[dim] < UINT32_MAX;
  if (out->shape[dim] == x->shape[dim] && (!positions || can_pack)) {
    function.apply = positions ? sort_packed : sort_values;
    function.scratch_bytes = lt_dtype_size(function.write_as);
  }
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}
