// A convolution is a matrix product: the weights, times a matrix with a column for each window.
// That matrix is made for a tile of windows at a time, so the scratch memory does not grow with the
// images.
#include "base/pool.h"
#include "compute/algebra/matmul.h"
#include "kernel/kernel.h"
#include "layers/blocks.h"
#include "layers/filters.h"
#include "tensor/measured.h"

enum {
  TILE = 1 << 16,       // elements of that matrix and of its product, which stay in the cache
  FEWEST_WINDOWS = 192, // in a tile, so that reading all the weights for each is worth it
  WINDOW_UNIT = 64,     // a tile has a multiple of this many
};

typedef struct {
  lt_convolution request;
  lt_array weights; // contiguous, in the dtype of the work
  lt_array biases;  // contiguous float64; or with no data
} convolution_args;

// An item of work is a tile of one group. The windows are counted through all the images.
typedef struct {
  const convolution_args *args;
  const lt_array *out, *x; // contiguous, in the dtype of the work
  lt_slide down, across;
  int64_t inputs, outputs; // channels in a group
  int64_t depth;           // weights for each output
  int64_t windows, tile, tiles;
} convolution_job;

static int64_t windows_in_an_image(const convolution_job *job) {
  return job->down.positions * job->across.positions;
}

static void gather_tile(const lt_array *patches, const convolution_job *job, int64_t group,
                        int64_t first) {
  const int64_t count = patches->shape[1], in_row = job->across.positions;
  lt_patches some = {.channels = job->inputs, .down = job->down, .across = job->across};
  for (int64_t done = 0; done < count; done += some.rows * some.count) {
    const int64_t image = (first + done) / windows_in_an_image(job);
    const int64_t place = (first + done) % windows_in_an_image(job);
    const int64_t channel = (image * job->args->request.groups + group) * job->inputs;
    some.image = lt_element(job->x, channel * job->down.size * job->across.size);
    some.row = place / in_row;
    some.column = place % in_row;
    some.count = lt_min(in_row - some.column, count - done);
    some.rows = 1;
    if (some.count == in_row)
      some.rows = lt_min((count - done) / in_row, job->down.positions - some.row);
    lt_layers[patches->dtype].gather_patches(lt_element(patches, done), patches->strides[0], &some);
  }
}

static void store_tile(const lt_array *product, const convolution_job *job, int64_t group,
                       int64_t first) {
  const int64_t count = product->shape[1], in_image = windows_in_an_image(job);
  const double *biases = (const double *)job->args->biases.data;
  for (int64_t done = 0, run; done < count; done += run) {
    const int64_t image = (first + done) / in_image, place = (first + done) % in_image;
    const int64_t first_channel = (image * job->args->request.groups + group) * job->outputs;
    run = lt_min(in_image - place, count - done);
    for (int64_t k = 0; k < job->outputs; k++) {
      char *out = lt_element(job->out, (first_channel + k) * in_image + place);
      const double bias = biases ? biases[group * job->outputs + k] : 0;
      lt_layers[product->dtype].scale_and_shift(out, lt_element(product, k * count + done), run, 1,
                                                bias);
    }
  }
}

static lt_status convolve_tiles(const void *argument, int64_t begin, int64_t end) {
  const convolution_job *job = argument;
  const lt_dtype dtype = job->x->dtype;
  LT_SCOPED_ARRAY lt_array patch_room = {0}, product_room = {0};
  LT_TRY(lt_array_new(&patch_room, dtype, 2, (int64_t[]){job->depth, job->tile + LT_PATCH_SLACK}));
  LT_TRY(lt_vector_new(&product_room, dtype, job->outputs * job->tile));
  for (int64_t item = begin; item < end; item++) {
    const int64_t group = item / job->tiles, first = item % job->tiles * job->tile;
    const int64_t count = lt_min(job->tile, job->windows - first);
    const char *own_weights = lt_element(&job->args->weights, group * job->outputs * job->depth);
    const lt_array weights = lt_matrix_over(own_weights, dtype, job->outputs, job->depth);
    const lt_array patches = lt_narrowed(&patch_room, 1, 0, count);
    const lt_array product = lt_matrix_over(product_room.data, dtype, job->outputs, count);
    gather_tile(&patches, job, group, first);
    LT_TRY(lt_matmul(&product, &weights, &patches));
    store_tile(&product, job, group, first);
  }
  return LT_OK;
}

static lt_status convolve_packed(const convolution_args *args, const lt_array *out,
                                 const lt_array *x) {
  const lt_window *window = &args->request.window;
  const lt_array *weights = &args->weights;
  if (lt_can_filter(window, weights, x))
    return lt_filter_channels(out, x, weights, (const double *)args->biases.data, window);
  convolution_job job = {.args = args,
                         .out = out,
                         .x = x,
                         .down = lt_slide_over(window, x, 0),
                         .across = lt_slide_over(window, x, 1),
                         .inputs = weights->shape[1],
                         .outputs = weights->shape[0] / args->request.groups,
                         .depth = lt_product(weights->ndim - 1, weights->shape + 1),
                         .windows = lt_numel(out) / weights->shape[0]};
  const int64_t fitting = TILE / (job.depth + job.outputs) / WINDOW_UNIT * WINDOW_UNIT;
  job.tile = lt_min(job.windows, lt_max(FEWEST_WINDOWS, fitting));
  job.tiles = lt_ceil_div(job.windows, job.tile);
  const int64_t work = job.tile * job.depth * (1 + job.outputs / LT_MULTIPLIES_PER_OPERATION);
  return lt_parallel_for(args->request.groups * job.tiles, lt_grain(work), convolve_tiles, &job);
}

static lt_status run_convolution(const void *argument, const lt_array *out, const lt_array *given) {
  const convolution_args *args = argument;
  const lt_dtype dtype = args->weights.dtype;
  if (lt_numel(out) == 0) return LT_OK;
  LT_SCOPED_ARRAY lt_array x = {0}, wide = {0};
  LT_TRY(lt_array_packed(&x, given, dtype));
  if (dtype == out->dtype) return convolve_packed(args, out, &x);
  LT_TRY(lt_array_new(&wide, dtype, out->ndim, out->shape));
  LT_TRY(convolve_packed(args, &wide, &x));
  return lt_copy(out, &wide);
}

static lt_status refuse_layout(const lt_convolution *request, const lt_tensor *x) {
  const char *image = request->window.dims == 1 ? "length" : "height, width";
  const char *taps = request->window.dims == 1 ? "taps" : "rows, columns";
  return lt_fail("x has shape %s and w has %s, but they must be {..., channels, %s} and {outputs, "
                 "channels / groups, %s}",
                 lt_describe(x).chars, lt_describe(request->weights).chars, image, taps);
}

static lt_status measure_convolution(const void *args, lt_shape *shape, const lt_tensor *x) {
  const lt_convolution *request = &((const convolution_args *)args)->request;
  const lt_tensor *weights = request->weights;
  const int channel_dim = lt_ndim(x) - request->window.dims - 1;
  if (channel_dim < 0 ||
      x->array.shape[channel_dim] != lt_capped_mul(weights->array.shape[1], request->groups))
    return refuse_layout(request, x);
  LT_TRY(lt_measure_positions(shape, &request->window, x));
  LT_TRY(lt_pair_names(&shape->labels[channel_dim], x, weights, 1));
  shape->sizes[channel_dim] = weights->array.shape[0];
  shape->labels[channel_dim] = lt_label_of(weights, 0);
  return request->biases ? lt_pair_names(&shape->labels[channel_dim], weights, request->biases, 0)
                         : LT_OK;
}

static lt_status check_weights(lt_convolution *request, const lt_tensor *x) {
  const lt_array *weights = &request->weights->array;
  const int dims = request->window.dims;
  if (weights->ndim != 2 + dims || lt_product(dims, weights->shape + 2) == 0)
    return refuse_layout(request, x);
  for (int k = 0; k < dims; k++) request->window.taps[2 - dims + k] = weights->shape[2 + k];
  if (weights->shape[0] % request->groups != 0)
    return lt_fail("w has shape %s, whose %" PRId64 " outputs do not make %" PRId64 " equal groups",
                   lt_describe(request->weights).chars, weights->shape[0], request->groups);
  if (!request->biases || lt_has_shape(&request->biases->array, 1, weights->shape)) return LT_OK;
  return lt_fail("w has shape %s and b has %s, but they must be {outputs, ...} and {outputs}",
                 lt_describe(request->weights).chars, lt_describe(request->biases).chars);
}

static void release_args(convolution_args *args) {
  lt_array_release(&args->weights);
  lt_array_release(&args->biases);
}

lt_status lt_convolve(lt_tensor *result, const lt_tensor *x, lt_convolution request) {
  enum { CONVOLUTION_COST = 32 }; // simple operations for each element
  LT_TRY(check_weights(&request, x));
  lt_dtype dtype = lt_promote(lt_dtype_of(x), lt_dtype_of(request.weights));
  if (request.biases) dtype = lt_promote(dtype, lt_dtype_of(request.biases));
  dtype = lt_real_dtype(dtype);
  __attribute__((cleanup(release_args))) convolution_args args = {.request = request};
  LT_TRY(lt_array_packed(&args.weights, &request.weights->array, lt_computed_as(dtype)));
  if (request.biases) LT_TRY(lt_array_packed(&args.biases, &request.biases->array, LT_FLOAT64));
  return lt_run_measured(
      result, &(lt_measured){measure_convolution, run_convolution, &args, dtype, CONVOLUTION_COST},
      x);
}
