// A matrix product would have one row for each group, and spend its time copying windows. So each
// channel is padded, a band of rows at a time, and its windows are read where they lie.
#include "layers/filters.h"

#include <string.h>

#include "base/pool.h"

enum {
  BAND = 1 << 13,         // elements of a padded image that are meant to stay in the cache
  LARGEST_BAND = 1 << 20, // beyond which the scratch memory is too much
  MOST_OUTPUTS = 4,       // for each input, beyond which a product is quicker
};

// An item of work is a band of rows of one input channel.
typedef struct {
  const lt_array *out, *x, *weights;
  const double *biases;
  lt_slide down, across;
  int64_t channels, outputs; // of an image, and for each of those
  int64_t band, bands;       // rows of windows in a band, and bands in a channel
  const int64_t *offsets;
} filter_job;

// How much of the padded image some windows cover.
static int64_t reach_of(lt_slide slide, int64_t windows) {
  return lt_capped_add(lt_capped_mul(windows - 1, slide.stride),
                       lt_capped_mul(slide.taps - 1, slide.dilation) + 1);
}

bool lt_can_filter(const lt_window *window, const lt_array *weights, const lt_array *x) {
  const lt_slide down = lt_slide_over(window, x, 0), across = lt_slide_over(window, x, 1);
  const int64_t channels = x->shape[x->ndim - window->dims - 1];
  const int64_t least_band = lt_capped_mul(reach_of(down, 1), reach_of(across, across.positions));
  return weights->shape[1] == 1 && weights->shape[0] <= MOST_OUTPUTS * channels &&
         across.stride == 1 && least_band <= LARGEST_BAND;
}

// The padding at the sides is never written, and so stays zero.
static void copy_band(char *band, const filter_job *job, int64_t channel, int64_t top,
                      int64_t rows) {
  const int64_t size = lt_dtype_size(job->x->dtype), columns = job->across.size;
  const int64_t width = reach_of(job->across, job->across.positions);
  for (int64_t k = 0; k < rows; k++) {
    char *to = band + (k * width + job->across.before) * size;
    const int64_t row = top + k;
    if (row < 0 || row >= job->down.size)
      memset(to, 0, columns * size);
    else if (columns > 0)
      memcpy(to, lt_element(job->x, (channel * job->down.size + row) * columns), columns * size);
  }
}

static lt_status filter_bands(const void *argument, int64_t begin, int64_t end) {
  const filter_job *job = argument;
  const lt_slide down = job->down, across = job->across;
  const int64_t width = reach_of(across, across.positions);
  const int64_t elements = reach_of(down, job->band) * width + LT_PATCH_SLACK;
  LT_SCOPED char *band = NULL;
  LT_ALLOC(band, elements * lt_dtype_size(job->x->dtype));
  memset(band, 0, elements * lt_dtype_size(job->x->dtype));
  lt_filtering how = {.image = band,
                      .offsets = job->offsets,
                      .taps = down.taps * across.taps,
                      .columns = across.positions,
                      .pitch = down.stride * width};
  for (int64_t item = begin; item < end; item++) {
    const int64_t channel = item / job->bands, first = item % job->bands * job->band;
    how.rows = lt_min(job->band, down.positions - first);
    copy_band(band, job, channel, first * down.stride - down.before, reach_of(down, how.rows));
    for (int64_t k = 0; k < job->outputs; k++) {
      const int64_t filter = channel % job->channels * job->outputs + k;
      const int64_t first_row = (channel * job->outputs + k) * down.positions + first;
      how.weights = lt_element(job->weights, filter * how.taps);
      how.bias = job->biases ? job->biases[filter] : 0;
      lt_layers[job->x->dtype].filter(lt_element(job->out, first_row * how.columns), &how);
    }
  }
  return LT_OK;
}

lt_status lt_filter_channels(const lt_array *out, const lt_array *x, const lt_array *weights,
                             const double *biases, const lt_window *window) {
  const lt_slide down = lt_slide_over(window, x, 0), across = lt_slide_over(window, x, 1);
  const int64_t width = reach_of(across, across.positions), taps = down.taps * across.taps;
  LT_SCOPED int64_t *offsets = NULL;
  LT_ALLOC(offsets, taps);
  for (int64_t tap = 0; tap < taps; tap++)
    offsets[tap] = tap / across.taps * down.dilation * width + tap % across.taps * across.dilation;
  filter_job job = {.out = out,
                    .x = x,
                    .weights = weights,
                    .biases = biases,
                    .down = down,
                    .across = across,
                    .channels = x->shape[x->ndim - window->dims - 1],
                    .offsets = offsets};
  job.outputs = weights->shape[0] / job.channels;
  job.band = lt_min(down.positions, lt_max(1, BAND / width / down.stride));
  job.bands = lt_ceil_div(down.positions, job.band);
  const int64_t all_channels = lt_product(x->ndim - window->dims, x->shape);
  const int64_t work = job.band * across.positions * job.outputs * lt_ceil_div(taps, 4);
  return lt_parallel_for(all_channels * job.bands, lt_grain(work), filter_bands, &job);
}
