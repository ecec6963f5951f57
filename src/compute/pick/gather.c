// Shares the slices of a selection out among the threads.
#include "compute/pick/gather.h"

#include <string.h>

#include "array/overlap.h"
#include "base/hash.h"
#include "base/interrupt.h"
#include "base/pool.h"
#include "compute/map.h"

enum {
  WORK_PER_SLICE = 4, // beyond moving its elements
  BYTES_PER_WORK = 4, // that are moved in the time of a simple operation
  MOST_OWNERS = 8,    // each of them reads every id, so more would gain little
  OWNED_BITS = 12,    // a run of 2 ^ OWNED_BITS bytes has one owner
  WIDE_SLICE = 128,   // bytes, from which writing a slice costs far more than finding its owner
  BEYOND_CACHE = 32 << 20,  // bytes in a target, from which the same is true of any slice
  SAVED_PER_SLICE = 2,      // bytes of a target, which take less time to save than an id to check
  STREAMED_TOGETHER = 8192, // bytes
  LEAST_STRIP = 64,         // lanes
  STRIPS_PER_THREAD = 2,    // so that neighbours, which share cache lines, are not written at once
};

static int64_t slice_bytes(const lt_selection *selection) {
  return selection->width * lt_dtype_size(selection->outer.dtype);
}

static int64_t slices_at_once(const lt_selection *selection) {
  return lt_grain(slice_bytes(selection) / BYTES_PER_WORK + WORK_PER_SLICE);
}

// Moves the slices from `at` for as long as they are single elements at ordinary ids. `packed` is
// for slice 0. Gives where it stopped.
static int64_t move_elements(const lt_selection *selection, int64_t at, int64_t end,
                             lt_element_loop loop, const lt_array *packed, int64_t step) {
  _Alignas(64) int64_t buffer[LT_BLOCK];
  lt_elements elements;
  while (at < end && lt_selection_peek(selection, at, end, buffer, &elements)) {
    const int64_t moved = loop(&elements, lt_element(packed, at * step), step);
    at += moved;
    if (moved < elements.n) break;
  }
  return at;
}

// Copies the slices of a selection to a contiguous output.
typedef struct {
  const lt_selection *selection;
  const lt_array *out;
  bool stream; // the output is written past the cache
} gather_job;

// Slices that do not fill whole cache lines are put together first, and then streamed.
static void stream_narrow_slices(char *out, lt_slices slices, const lt_selection *selection) {
  _Alignas(64) char buffer[STREAMED_TOGETHER];
  const int64_t bytes = slice_bytes(selection);
  const int64_t at_once = STREAMED_TOGETHER / bytes;
  const int64_t count = slices.count;
  for (int64_t done = 0; done < count; done += at_once, slices.offsets += at_once) {
    slices.count = lt_min(at_once, count - done);
    lt_picks.take[selection->outer.dtype](buffer, &slices, false);
    lt_kernels.stream(out + done * bytes, buffer, slices.count * bytes);
  }
}

static lt_status gather_chunk(const void *argument, int64_t begin, int64_t end) {
  const gather_job *job = argument;
  const lt_take_loop take = lt_picks.take[job->out->dtype];
  const lt_element_loop take_elements = lt_picks.take_elements[job->out->dtype];
  _Alignas(64) int64_t buffer[LT_BLOCK];
  lt_slices slices;
  begin = move_elements(job->selection, begin, end, take_elements, job->out, 1);
  for (int64_t at = begin; at < end; at += slices.count) {
    LT_TRY(lt_selection_read(job->selection, at, end, buffer, &slices));
    char *out = lt_element(job->out, at * slices.width);
    if (job->stream && slice_bytes(job->selection) % LT_CACHE_LINE != 0)
      stream_narrow_slices(out, slices, job->selection);
    else
      take(out, &slices, job->stream);
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

lt_status lt_gather(const lt_array *out, const lt_selection *selection) {
  const int64_t count = lt_count_slices(selection);
  const int64_t bytes = slice_bytes(selection);
  if (count * bytes == 0) return lt_selection_check(selection);
  const bool can_stream = bytes % LT_CACHE_LINE == 0 || bytes <= STREAMED_TOGETHER / 16;
  const gather_job job = {selection, out, .stream = can_stream && count * bytes >= LT_STREAM_FROM};
  return lt_parallel_for(count, slices_at_once(selection), gather_chunk, &job);
}

// Writes or adds values to the slices of a selection.
typedef struct {
  const lt_selection *selection;
  lt_put_loop put;              // for any slices
  lt_element_loop put_elements; // for single elements at ids that have not been listed
  const lt_array *values;       // a row for each slice
  int64_t owners;               // threads among which scatter_owned shares the target
} scatter_job;

static lt_grid values_from(const scatter_job *job, int64_t slice) {
  const lt_array *values = job->values;
  return (lt_grid){.data = lt_element(values, slice * values->strides[0]),
                   .pitch = values->strides[0],
                   .step = values->strides[1]};
}

static lt_status scatter_chunk(const void *argument, int64_t begin, int64_t end) {
  const scatter_job *job = argument;
  _Alignas(64) int64_t buffer[LT_BLOCK];
  lt_slices slices;
  begin = move_elements(job->selection, begin, end, job->put_elements, job->values,
                        job->values->strides[0]);
  for (int64_t at = begin; at < end; at += slices.count) {
    LT_TRY(lt_selection_read(job->selection, at, end, buffer, &slices));
    job->put(&slices, values_from(job, at), NULL);
  }
  return LT_OK;
}

// A hash of 32 bits is scaled to the count of owners, which is quicker than taking a remainder.
static inline int64_t owner_of(const char *slice, int64_t owners) {
  const uint64_t run = (uintptr_t)slice >> OWNED_BITS;
  const uint64_t hash = (run * LT_GOLDEN_RATIO) >> 32;
  return (int64_t)((hash * owners) >> 32);
}

// Writes those of some slices that one thread owns.
static void put_owned(const scatter_job *job, int64_t owner, lt_slices slices, lt_grid values) {
  const int64_t size = lt_dtype_size(job->values->dtype);
  const int64_t owners = job->owners;
  int64_t offsets[LT_BLOCK], rows[LT_BLOCK];
  int64_t kept = 0;
  // Every slice is stored, and stays only if it is owned. So there is no branch to mispredict.
  for (int64_t i = 0; i < slices.count; i++) {
    const int64_t offset = slices.offsets[i];
    offsets[kept] = offset;
    rows[kept] = i;
    kept += owner_of(slices.origin + offset * size, owners) == owner;
  }
  slices.offsets = offsets;
  slices.count = kept;
  job->put(&slices, values, rows);
}

// The items are owners. Each goes through all the slices and writes those at its own addresses, so
// the writes to any one element keep their order.
static lt_status scatter_owned(const void *argument, int64_t owner, int64_t end) {
  (void)end;
  const scatter_job *job = argument;
  const int64_t count = lt_count_slices(job->selection);
  _Alignas(64) int64_t buffer[LT_BLOCK];
  lt_slices slices;
  for (int64_t at = 0; at < count; at += slices.count) {
    LT_TRY(lt_selection_read(job->selection, at, count, buffer, &slices));
    put_owned(job, owner, slices, values_from(job, at));
  }
  return LT_OK;
}

// The items are lanes. Each strip of them has elements of its own, which then stay in the cache.
static lt_status scatter_lanes(const void *argument, int64_t begin, int64_t end) {
  const scatter_job *job = argument;
  const int64_t count = lt_count_slices(job->selection);
  for (int64_t at = 0; at < count; at += job->selection->lanes)
    LT_TRY(scatter_chunk(job, at + begin, at + end));
  return LT_OK;
}

static int64_t size_in_bytes(const lt_array *x) { return lt_numel(x) * lt_dtype_size(x->dtype); }

// For one group, in which any slice may repeat any other in its lane.
static lt_status share_group(scatter_job *job, const lt_array *x) {
  const lt_selection *selection = job->selection;
  const int64_t strips = lt_min(selection->lanes / LEAST_STRIP, STRIPS_PER_THREAD * lt_threads());
  if (strips > 1) {
    const int64_t lanes_in_strip = lt_ceil_div(selection->lanes, strips);
    return lt_parallel_for(selection->lanes, lanes_in_strip, scatter_lanes, job);
  }
  job->owners = lt_min(lt_threads(), MOST_OWNERS);
  const bool is_slow = slice_bytes(selection) >= WIDE_SLICE || size_in_bytes(x) >= BEYOND_CACHE;
  if (job->owners > 1 && is_slow) return lt_parallel_for(job->owners, 1, scatter_owned, job);
  return scatter_chunk(job, 0, selection->group);
}

// Threads take whole groups, if there are several. It fails only on a bad id.
static lt_status write_all(scatter_job *job, const lt_array *x) {
  LT_UNINTERRUPTED;
  const lt_selection *selection = job->selection;
  const int64_t count = lt_count_slices(selection);
  const int64_t at_once = slices_at_once(selection);
  if (count <= at_once) return scatter_chunk(job, 0, count);
  if (selection->group == count) return share_group(job, x);
  const int64_t grain = lt_ceil_div(at_once, selection->group) * selection->group;
  return lt_parallel_for(count, grain, scatter_chunk, job);
}

// Saves the contiguous x, and puts it back if an id turns out to be bad.
static lt_status write_or_restore(scatter_job *job, const lt_array *x) {
  LT_SCOPED char *saved = NULL;
  LT_ALLOC(saved, size_in_bytes(x));
  memcpy(saved, x->data, size_in_bytes(x));
  if (write_all(job, x) == LT_OK) return LT_OK;
  memcpy(x->data, saved, size_in_bytes(x));
  return lt_selection_check(job->selection); // which reports the first bad id
}

// Whether saving x is quicker than reading the ids twice.
static bool is_cheap_to_save(const lt_array *x, int64_t slices) {
  return lt_is_contiguous(x) && slices > LT_BLOCK && size_in_bytes(x) <= SAVED_PER_SLICE * slices;
}

lt_status lt_scatter(const lt_array *x, lt_selection *selection, const lt_array *values, bool add) {
  const int64_t shape[] = {lt_count_slices(selection), selection->width};
  if (shape[0] * shape[1] == 0) return lt_selection_check(selection);
  LT_SCOPED_ARRAY lt_array rows = {0};
  LT_TRY(lt_array_reshaped(&rows, values, 2, shape));
  scatter_job job = {.selection = selection, .values = &rows};
  job.put = add ? lt_picks.add[x->dtype] : lt_picks.put[x->dtype];
  job.put_elements = add ? lt_picks.add_elements[x->dtype] : lt_picks.put_elements[x->dtype];
  if (selection->offsets) return write_all(&job, x);
  // The ids are read as the writes go on. So no write may change one, or come before a bad one.
  if (lt_may_overlap(x, selection->reader.ids))
    LT_TRY(lt_selection_list(selection));
  else if (is_cheap_to_save(x, shape[0]))
    return write_or_restore(&job, x);
  else
    LT_TRY(lt_selection_check(selection));
  return write_all(&job, x);
}
