// Each thread has a share of the values, and tables of its own, which are added up at the end.
#include "compute/count/binning.h"

#include <string.h>

#include "array/walk.h"
#include "base/interrupt.h"
#include "base/pool.h"
#include "compute/map.h"

enum {
  WAYS = 4,                 // tables that neighbouring values are counted in
  MOST_BINS_IN_WAYS = 4096, // so that all those tables stay in the cache
  VALUES_PER_BIN = 4,       // that pay for clearing and adding up another table
  LEAST_SHARE = 16 * 1024,  // values that are worth another thread
};

// The tables of all the threads are numbered together, from 0.
typedef struct {
  lt_binning binning;
  int64_t share;   // values for each thread
  int64_t ways;    // tables for each thread: 1 or WAYS
  int64_t *totals; // the first table
  int64_t *spare;  // the others
  int64_t pitch;   // from one of those to the next
} bin_job;

static int64_t *table_of(const bin_job *job, int64_t k) {
  return k == 0 ? job->totals : job->spare + (k - 1) * job->pitch;
}

// In one table, each count of a common value would have to wait for the one before.
static void add_to_tables(int64_t *const tables[WAYS], const int64_t *bins, int64_t n) {
  int64_t i = 0;
  for (; i + WAYS <= n; i += WAYS)
    for (int way = 0; way < WAYS; way++) tables[way][bins[i + way]]++;
  for (; i < n; i++) tables[0][bins[i]]++;
}

static lt_status count_share(const void *argument, int64_t begin, int64_t end) {
  const bin_job *job = argument;
  const int64_t first = begin / job->share * job->ways;
  int64_t *tables[WAYS];
  for (int way = 0; way < WAYS; way++)
    tables[way] = table_of(job, job->ways == 1 ? first : first + way);
  for (int way = 0; way < job->ways; way++)
    if (tables[way] != job->totals) memset(tables[way], 0, job->binning.bins * sizeof(int64_t));
  _Alignas(64) int64_t bins[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    LT_TRY(lt_check_interrupt());
    LT_TRY(job->binning.find(job->binning.source, at, n, bins));
    add_to_tables(tables, bins, n);
  }
  return LT_OK;
}

static void choose_tables(bin_job *job) {
  const int64_t count = job->binning.count;
  const int64_t bins = job->binning.bins;
  const int64_t worth_a_thread = lt_max(LEAST_SHARE, bins);
  const int64_t threads = lt_max(1, lt_min(lt_threads(), count / worth_a_thread));
  job->share = lt_ceil_div(count, threads);
  const bool has_ways =
      bins <= MOST_BINS_IN_WAYS && job->share >= LT_BLOCK + WAYS * VALUES_PER_BIN * bins;
  job->ways = has_ways ? WAYS : 1;
  job->pitch = bins + LT_CACHE_LINE / (int64_t)sizeof(int64_t); // threads share no cache line
}

lt_status lt_count_bins(lt_array *counts, lt_binning binning) {
  LT_TRY(lt_vector_new(counts, LT_INT64, binning.bins));
  lt_zero_new(counts);
  if (binning.count == 0) return LT_OK;
  bin_job job = {.binning = binning, .totals = (int64_t *)counts->data};
  choose_tables(&job);
  const int64_t tables = lt_ceil_div(binning.count, job.share) * job.ways;
  LT_SCOPED int64_t *spare = NULL;
  if (tables > 1) LT_ALLOC(spare, (tables - 1) * job.pitch);
  job.spare = spare;
  LT_TRY(lt_parallel_for(binning.count, job.share, count_share, &job));
  for (int64_t k = 1; k < tables; k++) {
    const void *terms[] = {job.totals, table_of(&job, k)};
    lt_kernels.map[LT_OP_add][LT_INT64](job.totals, terms, binning.bins);
  }
  return LT_OK;
}
