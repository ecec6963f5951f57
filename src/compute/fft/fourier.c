// Rows are gathered into blocks that stay in the cache, and each block goes to the library.
#include "compute/fft/fourier.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "array/view.h"
#include "base/pool.h"
#include "base/sibling.h"
#include "compute/fft/fourier_long.h"
#include "compute/map.h"
#include "kernel/kernel.h"

enum {
  BLOCK = 1 << 15, // floats
  MOST_LANES = 16, // rows that the library takes at once
};

static lt_status load(lt_fft_transform *transform) {
  static const char *const files[] = {[LT_ISA_BASELINE] = "fft_baseline.so",
                                      [LT_ISA_AVX2] = "fft_avx2.so",
                                      [LT_ISA_AVX512] = "fft_avx512.so"};
  static _Atomic lt_fft_transform loaded;
  if (!loaded) {
    void *file = lt_open_sibling(files[lt_kernels.isa]);
    const lt_fft_transform *function = file ? dlsym(file, "lt_fft_function") : NULL;
    if (!function) return lt_fail("cannot load the library of Fourier transforms: %s", dlerror());
    loaded = *function;
  }
  *transform = loaded;
  return LT_OK;
}

typedef struct {
  lt_fft_transform transform;
  lt_fourier how;
  lt_array starts;        // the first float of each row or frame
  int64_t given, wanted;  // floats in each of those: that there are, and that the library takes
  const lt_array *window; // contiguous and in the same dtype; or NULL
  const lt_array *out;
  int64_t out_width; // floats in each of its rows
  bool has_few_long_rows;
} fourier_job;

static void gather_row(char *to, const fourier_job *job, int64_t row) {
  const lt_dtype dtype = job->starts.dtype;
  const int64_t size = lt_dtype_size(dtype);
  const int64_t kept = lt_min(job->given, job->wanted);
  const char *from = lt_element(&job->starts, lt_offset_of(&job->starts, row));
  if (job->window)
    lt_kernels.map[LT_OP_mul][dtype](to, (const void *[]){from, job->window->data}, kept);
  else if (kept > 0)
    memcpy(to, from, kept * size);
  memset(to + kept * size, 0, (job->wanted - kept) * size);
}

// The library reads a float from each of many rows in turn. Rows that are an odd number of cache
// lines apart do not compete for the same places in the cache.
static int64_t pitch_for(int64_t bytes) {
  enum { LINE = 64 };
  return (lt_ceil_div(bytes, LINE) | 1) * LINE;
}

static lt_status transform_block(const void *argument, int64_t begin, int64_t end) {
  const fourier_job *job = argument;
  const lt_dtype dtype = job->starts.dtype;
  const int64_t rows = end - begin, size = lt_dtype_size(dtype);
  const int64_t in_pitch = pitch_for(job->wanted * size);
  const int64_t out_pitch = pitch_for(job->out_width * size);
  LT_SCOPED char *gathered = NULL;
  LT_SCOPED char *results = NULL;
  LT_ALLOC(gathered, rows * in_pitch);
  LT_ALLOC(results, rows * out_pitch);
  for (int64_t row = 0; row < rows; row++) gather_row(gathered + row * in_pitch, job, begin + row);
  const lt_fft_rows block = {.kind = job->how.kind,
                             .is_double = dtype == LT_FLOAT64,
                             .rows = rows,
                             .n = job->how.n,
                             .in = gathered,
                             .out = results,
                             .in_pitch = in_pitch,
                             .out_pitch = out_pitch,
                             .in_step = job->how.kind == LT_FFT_OF_REALS ? size : 2 * size,
                             .out_step = job->how.kind == LT_FFT_TO_REALS ? size : 2 * size};
  if (job->has_few_long_rows)
    LT_TRY(lt_transform_folded(job->transform, &block));
  else
    LT_TRY(lt_run_transform(job->transform, &block));
  for (int64_t row = 0; row < rows; row++) {
    char *out = lt_element(job->out, (begin + row) * job->out_width);
    lt_kernels.cast[dtype][job->out->dtype](out, results + row * out_pitch, job->out_width);
  }
  return LT_OK;
}

static int64_t floats_taken(lt_fourier how) {
  if (how.kind == LT_FFT_OF_REALS) return how.n;
  return 2 * (how.kind == LT_FFT_TO_REALS ? how.n / 2 + 1 : how.n);
}

// A row's rounding depends on whether it is in a lane, so the blocks do not depend on the threads.
static int64_t rows_in_a_block(int64_t rows, int64_t width) {
  if (rows * width <= BLOCK / 4) return rows;
  if (rows < 2 * MOST_LANES) return lt_ceil_div(rows, 2);
  return lt_min(lt_ceil_div(BLOCK, width * MOST_LANES), rows / (2 * MOST_LANES)) * MOST_LANES;
}

lt_status lt_transform(const lt_array *out, const lt_array *x, lt_fourier how) {
  if (lt_numel(out) == 0) return LT_OK;
  const int leading = x->ndim - (lt_takes_complex(how.kind) ? 2 : 1);
  LT_SCOPED_ARRAY lt_array packed = {0}, window = {0};
  LT_TRY(lt_array_packed(&packed, x, lt_computed_as(out->dtype)));
  if (how.window) LT_TRY(lt_array_packed(&window, how.window, packed.dtype));
  fourier_job job = {.how = how,
                     .starts = lt_only_dims(&packed, lt_all_dims(leading)),
                     .given = lt_product(x->ndim - leading, x->shape + leading),
                     .wanted = floats_taken(how),
                     .window = how.window ? &window : NULL,
                     .out = out};
  if (how.hop > 0) lt_add_dim(&job.starts, out->shape[leading], how.hop);
  const int64_t rows = lt_numel(&job.starts);
  job.out_width = lt_numel(out) / rows;
  LT_TRY(load(&job.transform));
  job.has_few_long_rows = rows < MOST_LANES && lt_can_fold(how.kind, how.n);
  if (!job.has_few_long_rows)
    return lt_parallel_for(rows, rows_in_a_block(rows, job.wanted), transform_block, &job);
  // These go one by one, and the threads share each.
  for (int64_t row = 0; row < rows; row++) LT_TRY(transform_block(&job, row, row + 1));
  return LT_OK;
}
