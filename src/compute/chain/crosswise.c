// Goes band by band. Each crosswise input's part of a band is first turned into a buffer, and then
// an ordinary pass reads and writes long rows.
#include "compute/chain/crosswise.h"

#include "array/view.h"
#include "base/pool.h"
#include "compute/chain/pass.h"

enum {
  WORTH_BANDS = 1 << 13,  // elements that a dim must span, with those after it
  LEAST_SIDE = 8,         // of a matrix that is worth bands
  BAND_BYTES = 256 << 10, // of all the buffers, which stay in the second-level cache
  RUN_BYTES = 256,        // that are read together from a crosswise input, if it has as many
  COLUMNS_AT_ONCE = 16,   // that are turned between two prefetches
  COLUMNS_AHEAD = 32,     // that are prefetched
};

// The dim, other than the last, that runs through memory; or -1.
static int dim_across(const lt_array *x) {
  const int last = x->ndim - 1;
  if (x->shape[last] < LEAST_SIDE) return -1;
  if (lt_abs(x->strides[last]) * lt_dtype_size(x->dtype) < LT_CACHE_LINE) return -1;
  for (int d = 0; d < last; d++) {
    if (lt_abs(x->strides[d]) != 1 || x->shape[d] < LEAST_SIDE) continue;
    if (lt_product(x->ndim - d, x->shape + d) >= WORTH_BANDS) return d;
  }
  return -1;
}

bool lt_has_crosswise_input(const lt_chain *chain) {
  for (int k = 0; k < chain->input_count; k++)
    if (chain->indirect[k]) return false; // bands would not go through its elements in order
  for (int k = 0; k < chain->input_count; k++) {
    const lt_array *x = &chain->inputs[k];
    if (x->ndim < 2 || lt_numel(x) < WORTH_BANDS) return false;
    lt_array merged;
    lt_merge_dims(&merged, x);
    if (dim_across(&merged) >= 0) return true;
  }
  return false;
}

// Each array is seen as a stack of matrices, whose rows go along `across` and whose columns go
// along the last dim.
typedef struct {
  const lt_chain *chain;
  const lt_array *out;
  int across;
  int64_t rows, columns; // in a band that is not at an edge
  int64_t bands_down, bands_across;
  int64_t buffer_bytes; // for one input
  int buffer_count;
  bool streams; // the output is written past the cache
} band_job;

static bool needs_turning(const band_job *job, const lt_array *x) {
  return lt_abs(x->strides[job->across]) == 1 && lt_abs(x->strides[x->ndim - 1]) > 1;
}

// An array's part of a band, as a matrix.
static lt_array part_in_band(const band_job *job, const lt_array *x, int64_t band) {
  const int last = x->ndim - 1;
  const int64_t strip = band / job->bands_across;
  const int64_t row = strip % job->bands_down * job->rows;
  const int64_t column = band % job->bands_across * job->columns;
  const lt_array stack = lt_only_dims(x, ~(lt_dim_bit(job->across) | lt_dim_bit(last)));
  const int64_t matrix = lt_offset_of(&stack, strip / job->bands_down);
  lt_array part;
  lt_start_view(&part, x);
  part.data = lt_element(x, matrix + row * x->strides[job->across] + column * x->strides[last]);
  lt_add_dim(&part, lt_min(job->rows, x->shape[job->across] - row), x->strides[job->across]);
  lt_add_dim(&part, lt_min(job->columns, x->shape[last] - column), x->strides[last]);
  return part;
}

// The processor does not foresee so many short runs by itself.
static void prefetch_columns(const lt_array *part, int64_t first) {
  const int64_t bytes = part->shape[0] * lt_dtype_size(part->dtype);
  if (bytes > RUN_BYTES) return;
  const int64_t lowest = lt_min(0, (part->shape[0] - 1) * part->strides[0]);
  for (int64_t column = first; column < first + COLUMNS_AT_ONCE; column++)
    lt_prefetch(lt_element(part, lowest + column * part->strides[1]), bytes + LT_CACHE_LINE);
}

// Rows that lay a power of 2 apart would crowd into a few sets of the cache.
static int64_t pitch_for(int64_t columns, int64_t size) {
  enum { CROWDED = 1024 }; // bytes
  return columns * size % CROWDED == 0 ? columns + LT_CACHE_LINE / size : columns;
}

// Copies the elements into the buffer by rows, and makes `part` a view of that.
static void turn_into(char *buffer, lt_array *part) {
  const int64_t size = lt_dtype_size(part->dtype);
  const int64_t columns = part->shape[1];
  const int64_t pitch = pitch_for(columns, size);
  for (int64_t first = 0; first < columns; first += COLUMNS_AT_ONCE) {
    const lt_grid to = {.data = buffer + first * size, .pitch = pitch, .step = 1};
    const lt_grid from = {.data = lt_element(part, first * part->strides[1]),
                          .pitch = part->strides[0],
                          .step = part->strides[1]};
    prefetch_columns(part, first + COLUMNS_AHEAD);
    lt_kernels.move[part->dtype](to, from, part->shape[0],
                                 lt_min(COLUMNS_AT_ONCE, columns - first));
  }
  part->data = buffer;
  part->strides[0] = pitch;
  part->strides[1] = 1;
}

static lt_status run_band(const band_job *job, int64_t band, char *buffer) {
  lt_chain chain;
  lt_chain_copy_steps(&chain, job->chain);
  for (int k = 0; k < chain.input_count; k++) {
    chain.inputs[k] = part_in_band(job, &job->chain->inputs[k], band);
    if (!needs_turning(job, &job->chain->inputs[k])) continue;
    turn_into(buffer, &chain.inputs[k]);
    buffer += job->buffer_bytes;
  }
  const lt_array out = part_in_band(job, job->out, band);
  return lt_run_pass(&chain, &out, job->streams);
}

static lt_status run_bands(const void *argument, int64_t begin, int64_t end) {
  const band_job *job = argument;
  LT_SCOPED char *buffers = NULL;
  LT_ALLOC(buffers, job->buffer_count * job->buffer_bytes);
  for (int64_t band = begin; band < end; band++) LT_TRY(run_band(job, band, buffers));
  return LT_OK;
}

// The dim along which the first crosswise input runs. Failing that, any but the last will do.
static int choose_across(const lt_chain *chain) {
  for (int k = 0; k < chain->input_count; k++) {
    const int across = dim_across(&chain->inputs[k]);
    if (across >= 0) return across;
  }
  return chain->inputs[0].ndim - 2;
}

// A band is as wide as the buffers allow. If the matrix is narrower, the band is taller.
static void choose_bands(band_job *job) {
  enum { BANDS_PER_THREAD = 2 };
  const int64_t rows = job->out->shape[job->across];
  const int64_t columns = job->out->shape[job->out->ndim - 1];
  int64_t size = 1;
  for (int k = 0; k < job->chain->input_count; k++) {
    if (!needs_turning(job, &job->chain->inputs[k])) continue;
    job->buffer_count++;
    size = lt_max(size, lt_dtype_size(job->chain->inputs[k].dtype));
  }
  const int64_t room = BAND_BYTES / size / lt_max(1, job->buffer_count);
  const int64_t fair_share = lt_numel(job->out) / ((int64_t)BANDS_PER_THREAD * lt_threads());
  const int64_t elements = lt_min(room, lt_max(fair_share, WORTH_BANDS));
  job->rows = lt_min(rows, RUN_BYTES / size);
  job->columns = lt_min(columns, elements / job->rows / COLUMNS_AT_ONCE * COLUMNS_AT_ONCE);
  job->rows = lt_min(rows, elements / job->columns / job->rows * job->rows);
  job->bands_down = lt_ceil_div(rows, job->rows);
  job->bands_across = lt_ceil_div(columns, job->columns);
  job->buffer_bytes = job->rows * (job->columns * size + LT_CACHE_LINE);
}

lt_status lt_run_crosswise(lt_chain *chain, const lt_array *out, bool streams) {
  enum { COST = 4 }; // simple operations for each element
  lt_array target = *out;
  lt_merge_dims_together(&target, chain->inputs, chain->input_count);
  band_job job = {.chain = chain, .out = &target, .across = choose_across(chain)};
  choose_bands(&job);
  const int64_t row_bytes = job.columns * lt_dtype_size(out->dtype);
  job.streams = streams && (job.bands_across == 1 || row_bytes >= 4 * RUN_BYTES);
  const int64_t matrix = target.shape[job.across] * target.shape[target.ndim - 1];
  const int64_t bands = lt_numel(out) / matrix * job.bands_down * job.bands_across;
  return lt_parallel_for(bands, lt_grain(job.rows * job.columns * COST), run_bands, &job);
}
