// A counting sort. Each thread counts the groups in a part of the rows, and then places that part.
#include "frame/keys/grouping.h"

#include <string.h>

#include "compute/map.h"

enum { AHEAD = 16 }; // rows whose places are prefetched

typedef struct {
  const int32_t *ids;
  int32_t *places;
  int64_t groups;
  int64_t part_rows, parts;
  int32_t *cursors; // for each part, then for each group: its count, and later its latest place
  int64_t pitch;    // from one part's to the next; no two share a cache line
} sorting;

// Indexed by a group, from 1.
static int32_t *cursors_of(const sorting *job, int64_t part) {
  return job->cursors + part * job->pitch;
}

static lt_status count_part(const void *argument, int64_t begin, int64_t end) {
  const sorting *job = argument;
  int32_t *restrict counts = cursors_of(job, begin / job->part_rows);
  const int32_t *restrict ids = job->ids;
  memset(counts, 0, job->pitch * sizeof *counts);
  for (int64_t i = begin; i < end; i++) counts[ids[i]]++;
  return LT_OK;
}

static void start_cursors(const sorting *job, int64_t *lengths) {
  int32_t start = 0;
  for (int64_t group = 1; group <= job->groups; group++) {
    const int32_t start_of_group = start;
    for (int64_t part = 0; part < job->parts; part++) {
      int32_t *cursor = &cursors_of(job, part)[group];
      const int32_t count = *cursor;
      *cursor = start;
      start += count;
    }
    lengths[group - 1] = start - start_of_group;
  }
}

static lt_status place_part(const void *argument, int64_t begin, int64_t end) {
  const sorting *job = argument;
  int32_t *restrict cursors = cursors_of(job, begin / job->part_rows);
  const int32_t *restrict ids = job->ids;
  int32_t *restrict places = job->places;
  for (int64_t i = begin; i < end; i++) places[i] = ++cursors[ids[i]];
  return LT_OK;
}

lt_status lt_arrange_groups(lt_array *places, lt_sizes **sizes, const lt_array *ids,
                            int64_t count) {
  const int64_t rows = ids->shape[0];
  LT_TRY(lt_vector_new(places, LT_INT32, rows));
  sorting job = {.ids = (const int32_t *)ids->data,
                 .places = (int32_t *)places->data,
                 .groups = count,
                 .pitch = count + 1 + LT_CACHE_LINE};
  // The cursors of all the parts take no more room than the rows do.
  const int64_t least_rows = lt_max(count, LT_CHUNK_WORK);
  job.part_rows = lt_max(least_rows, lt_ceil_div(rows, lt_threads()));
  job.parts = lt_ceil_div(rows, job.part_rows);
  LT_SCOPED int32_t *cursors = NULL;
  LT_SCOPED int64_t *lengths = NULL;
  LT_ALLOC(cursors, job.parts * job.pitch);
  LT_ALLOC(lengths, count);
  job.cursors = cursors;
  LT_TRY(lt_parallel_for(rows, job.part_rows, count_part, &job));
  start_cursors(&job, lengths);
  LT_TRY(lt_parallel_for(rows, job.part_rows, place_part, &job));
  const lt_each length = lt_own_for_each(lengths);
  return lt_sizes_of_dims(sizes, count, 1, &length);
}

typedef struct {
  const lt_array *placed, *values;
  const int32_t *places;
} placing;

static inline void place_elements(const placing *job, int64_t begin, int64_t end, int64_t size) {
  char *out = job->placed->data;
  const char *values = job->values->data;
  const int64_t step = job->values->strides[0] * size;
  const int32_t *places = job->places;
  for (int64_t i = begin; i < end; i++) {
    __builtin_prefetch(out + places[lt_min(i + AHEAD, end - 1)] * size, 1);
    memcpy(out + (places[i] - 1) * size, values + i * step, size);
  }
}

static lt_status place_some(const void *argument, int64_t begin, int64_t end) {
  const placing *job = argument;
  switch (lt_dtype_size(job->values->dtype)) {
  case 1: place_elements(job, begin, end, 1); break;
  case 2: place_elements(job, begin, end, 2); break;
  case 4: place_elements(job, begin, end, 4); break;
  default: place_elements(job, begin, end, 8);
  }
  return LT_OK;
}

lt_status lt_place_rows(lt_array *placed, const lt_array *values, const lt_array *places) {
  LT_TRY(lt_vector_new(placed, values->dtype, values->shape[0]));
  const placing job = {placed, values, (const int32_t *)places->data};
  return lt_parallel_for(values->shape[0], lt_grain(2), place_some, &job);
}
