// Each becomes one number for each row, which the table of keys then takes.
#include "frame/keys/compound.h"

#include <string.h>
#include <xxhash.h>

#include "base/pool.h"

// What is known of the rows from some of their columns.
typedef struct {
  lt_numbering numbering;
  lt_array found;
} progress;

static void release_progress(progress *p) {
  lt_numbering_release(&p->numbering);
  lt_array_release(&p->found);
}

#define SCOPED_PROGRESS __attribute__((cleanup(release_progress)))

typedef struct {
  int64_t *pairs;
  const int32_t *first, *second;
  int64_t second_count;
} pairing;

// A row that was not found in either gets 0, which is no key's pair.
static lt_status pair_some(const void *argument, int64_t begin, int64_t end) {
  const pairing job = *(const pairing *)argument;
  for (int64_t i = begin; i < end; i++) {
    const int64_t pair = (job.first[i] - 1) * job.second_count + job.second[i];
    job.pairs[i] = job.first[i] != 0 && job.second[i] != 0 ? pair : 0;
  }
  return LT_OK;
}

static lt_status pair_up(lt_array *pairs, const lt_array *first, const lt_array *second,
                         int64_t second_count) {
  LT_TRY(lt_vector_new(pairs, LT_INT64, first->shape[0]));
  const pairing job = {.pairs = (int64_t *)pairs->data,
                       .first = (const int32_t *)first->data,
                       .second = (const int32_t *)second->data,
                       .second_count = second_count};
  return lt_parallel_for(first->shape[0], LT_CHUNK_WORK, pair_some, &job);
}

// `sought` may be NULL.
static lt_status add_column(progress *so_far, const lt_array *values, const lt_array *sought) {
  SCOPED_PROGRESS progress own = {0};
  LT_TRY(lt_number_values(&own.numbering, values, &own.found, sought));
  const int64_t count = own.numbering.firsts.shape[0];
  LT_SCOPED_ARRAY lt_array pairs = {0}, sought_pairs = {0};
  LT_TRY(pair_up(&pairs, &so_far->numbering.ids, &own.numbering.ids, count));
  if (sought) LT_TRY(pair_up(&sought_pairs, &so_far->found, &own.found, count));
  release_progress(so_far);
  return lt_number_values(&so_far->numbering, &pairs, &so_far->found,
                          sought ? &sought_pairs : NULL);
}

static const lt_array *column_if_any(lt_keys keys, int64_t k) {
  return keys.count > 0 ? keys.columns[k] : NULL;
}

lt_status lt_number_keys(lt_numbering *numbering, lt_keys keys, lt_array *found, lt_keys sought) {
  SCOPED_PROGRESS progress p = {0};
  LT_TRY(lt_number_values(&p.numbering, keys.columns[0], &p.found, column_if_any(sought, 0)));
  for (int64_t k = 1; k < keys.count; k++)
    LT_TRY(add_column(&p, keys.columns[k], column_if_any(sought, k)));
  lt_array_share(&numbering->ids, &p.numbering.ids);
  lt_array_share(&numbering->firsts, &p.numbering.firsts);
  if (sought.count > 0) lt_array_share(found, &p.found);
  return LT_OK;
}

typedef struct {
  const char *elements;
  int64_t size;
  const lt_runs *runs;
  uint64_t seed;
  uint64_t *hashes;
  const lt_numbering *numbering; // of the hashes
} runs_job;

static const char *bytes_of_run(const runs_job *job, int64_t k) {
  return job->elements + lt_run_start(job->runs, k) * job->size;
}

static lt_status hash_runs(const void *argument, int64_t begin, int64_t end) {
  const runs_job *job = argument;
  for (int64_t k = begin; k < end; k++) {
    const int64_t bytes = lt_run_length(job->runs, k) * job->size;
    job->hashes[k] = XXH3_64bits_withSeed(bytes_of_run(job, k), bytes, job->seed);
  }
  return LT_OK;
}

// Gives LT_PER_EXAMPLE if a run differs from the first one that has its hash.
static lt_status check_runs(const void *argument, int64_t begin, int64_t end) {
  enum { AHEAD = 8 };
  const runs_job *job = argument;
  const int32_t *ids = (const int32_t *)job->numbering->ids.data;
  const int64_t *firsts = (const int64_t *)job->numbering->firsts.data;
  for (int64_t k = begin; k < end; k++) {
    __builtin_prefetch(bytes_of_run(job, firsts[ids[lt_min(k + AHEAD, end - 1)] - 1] - 1));
    const int64_t first = firsts[ids[k] - 1] - 1;
    const int64_t length = lt_run_length(job->runs, k);
    if (length != lt_run_length(job->runs, first)) return LT_PER_EXAMPLE;
    if (first == k || length == 0) continue;
    if (memcmp(bytes_of_run(job, k), bytes_of_run(job, first), length * job->size) != 0)
      return LT_PER_EXAMPLE;
  }
  return LT_OK;
}

// If two runs have one hash by chance, another seed parts them.
lt_status lt_number_runs(lt_numbering *numbering, const char *elements, int64_t size,
                         const lt_runs *runs) {
  enum { MOST_SEEDS = 16 };
  const lt_effort effort = {.per_element = 1, .per_run = 8};
  LT_SCOPED_ARRAY lt_array hashes = {0};
  LT_TRY(lt_vector_new(&hashes, LT_UINT64, runs->count));
  runs_job job = {elements, size, runs, .hashes = (uint64_t *)hashes.data, .numbering = numbering};
  for (; job.seed < MOST_SEEDS; job.seed++) {
    lt_numbering_release(numbering);
    LT_TRY(lt_share_runs(runs, effort, hash_runs, &job));
    LT_TRY(lt_number_values(numbering, &hashes, NULL, NULL));
    const lt_status status = lt_share_runs(runs, effort, check_runs, &job);
    if (status != LT_PER_EXAMPLE) return status;
  }
  return lt_fail("different keys have the same hash, with each of %d seeds", MOST_SEEDS);
}
