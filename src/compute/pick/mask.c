// A first pass packs the flags and counts them block by block. After it, each block knows where its
// results go, so the threads can take blocks in any order.
#include "compute/pick/mask.h"

#include "array/walk.h"
#include "base/pool.h"
#include "compute/map.h"
#include "kernel/picks.h"

enum {
  BLOCK_WORDS = LT_BLOCK / 64, // that hold the bits of a block
  BYTES_TO_PACK = 256 * 1024,  // that one thread takes at a time
  BLOCKS_AT_ONCE = LT_CHUNK_WORK / LT_BLOCK,
};

static int64_t count_blocks(const lt_mask *mask) { return lt_ceil_div(mask->length, LT_BLOCK); }

static int64_t length_of(const lt_mask *mask, int64_t block) {
  return lt_min(LT_BLOCK, mask->length - block * LT_BLOCK);
}

// The bits of the blocks from `begin` up to `end`.
static lt_bits bits_of(const lt_mask *mask, int64_t begin, int64_t end) {
  return (lt_bits){.words = mask->words + begin * BLOCK_WORDS,
                   .count = mask->starts[end] - mask->starts[begin]};
}

// Goes through an array beside its mask. The items, here and in list_job, are blocks.
typedef struct {
  const lt_mask *mask;
  lt_walk x;              // has an element for each bit
  const lt_array *packed; // has one for each set bit; unused while packing
} walk_job;

static void run_walk(lt_task task, int64_t grain, const lt_mask *mask, const lt_array *x,
                     const lt_array *packed) {
  walk_job job;
  job.mask = mask;
  job.packed = packed;
  lt_walk_init(&job.x, x);
  lt_parallel_run(count_blocks(mask), grain, task, &job);
}

// Leaves each block's count in the place of the next one's start.
static lt_status pack_chunk(const void *argument, int64_t begin, int64_t end) {
  const walk_job *job = argument;
  const lt_mask *mask = job->mask;
  lt_block buffer;
  for (int64_t block = begin; block < end; block++) {
    const int64_t n = length_of(mask, block);
    const uint8_t *flags = lt_walk_read(&job->x, block * LT_BLOCK, n, LT_BOOL, &buffer);
    mask->starts[block + 1] = lt_picks.pack_flags(mask->words + block * BLOCK_WORDS, flags, n);
  }
  return LT_OK;
}

static lt_status pack(lt_mask *mask, const lt_array *x) {
  mask->length = lt_numel(x);
  const int64_t blocks = count_blocks(mask);
  const int64_t words = blocks * BLOCK_WORDS;
  LT_ALLOC(mask->words, words + blocks + 1); // the starts come after the words
  mask->starts = (int64_t *)mask->words + words;
  const int64_t grain = BYTES_TO_PACK / LT_BLOCK / lt_dtype_size(x->dtype);
  run_walk(pack_chunk, grain, mask, x, NULL);
  mask->starts[0] = 0;
  for (int64_t block = 0; block < blocks; block++) mask->starts[block + 1] += mask->starts[block];
  mask->count = mask->starts[blocks];
  return LT_OK;
}

// In row-major order, a transposed array would use one element of each cache line that it loads.
static bool is_better_copied(const lt_array *x) {
  if (x->ndim < 2 || lt_numel(x) < LT_CHUNK_WORK) return false;
  return lt_abs(x->strides[x->ndim - 1]) * lt_dtype_size(x->dtype) >= LT_CACHE_LINE;
}

lt_status lt_mask_of(lt_mask *mask, const lt_array *x) {
  if (!is_better_copied(x)) return pack(mask, x);
  LT_SCOPED_ARRAY lt_array copy = {0};
  LT_TRY(lt_array_clone(&copy, x, x->dtype));
  return pack(mask, &copy);
}

void lt_mask_invert(lt_mask *mask) {
  const int64_t words = mask->length / 64;
  const int spare_bits = (int)(mask->length % 64);
  for (int64_t k = 0; k < words; k++) mask->words[k] = ~mask->words[k];
  if (spare_bits > 0) mask->words[words] ^= ((uint64_t)1 << spare_bits) - 1;
  for (int64_t block = 0; block <= count_blocks(mask); block++)
    mask->starts[block] = lt_min(block * LT_BLOCK, mask->length) - mask->starts[block];
  mask->count = mask->length - mask->count;
}

// Lists the set bits, as row-major indices or as positions in each dim.
typedef struct {
  const lt_mask *mask;
  int64_t *out;
  int64_t first;        // for indices: that of the first bit
  int ndim;             // for positions
  const int64_t *shape; // for positions
} list_job;

static lt_status list_chunk(const void *argument, int64_t begin, int64_t end) {
  const list_job *job = argument;
  lt_picks.list_bits(job->out + job->mask->starts[begin], job->first + begin * LT_BLOCK,
                     bits_of(job->mask, begin, end));
  return LT_OK;
}

void lt_mask_list(const lt_mask *mask, int64_t first, int64_t *indices) {
  const list_job job = {.mask = mask, .out = indices, .first = first};
  lt_parallel_run(count_blocks(mask), BLOCKS_AT_ONCE, list_chunk, &job);
}

// Divides each index by `size`, and writes 1 + each remainder, `pitch` apart. With a half added, a
// product by the reciprocal is exact below 2^50, and no mask that long fits in memory.
static void split_off_dim(int64_t *indices, int64_t n, int64_t size, int64_t *out, int64_t pitch) {
  const double reciprocal = 1 / (double)size;
  for (int64_t i = 0; i < n; i++) {
    const int64_t quotient = (int64_t)(((double)indices[i] + 0.5) * reciprocal);
    out[i * pitch] = indices[i] - quotient * size + 1;
    indices[i] = quotient;
  }
}

static lt_status locate_chunk(const void *argument, int64_t begin, int64_t end) {
  const list_job *job = argument;
  const int ndim = job->ndim;
  int64_t indices[LT_BLOCK];
  for (int64_t block = begin; block < end; block++) {
    const lt_bits bits = bits_of(job->mask, block, block + 1);
    int64_t *out = job->out + job->mask->starts[block] * ndim;
    lt_picks.list_bits(indices, block * LT_BLOCK, bits);
    for (int d = ndim - 1; d > 0; d--)
      split_off_dim(indices, bits.count, job->shape[d], out + d, ndim);
    for (int64_t i = 0; i < bits.count; i++) out[i * ndim] = indices[i] + 1;
  }
  return LT_OK;
}

void lt_mask_locate(const lt_mask *mask, int ndim, const int64_t *shape, int64_t *positions) {
  const list_job job = {.mask = mask, .out = positions, .first = 1, .ndim = ndim, .shape = shape};
  if (ndim == 0) return;
  const lt_task task = ndim == 1 ? list_chunk : locate_chunk;
  lt_parallel_run(count_blocks(mask), BLOCKS_AT_ONCE / ndim, task, &job);
}

// Gives a block of x, and the step between its elements. It is copied to `buffer` only if they are
// not evenly spaced.
static void *view_block(const walk_job *job, int64_t block, void *buffer, int64_t *step) {
  const lt_array *x = &job->x.merged;
  if (x->ndim == 1) {
    *step = x->strides[0];
    return lt_element(x, block * LT_BLOCK * *step);
  }
  *step = 1;
  const int64_t n = length_of(job->mask, block);
  return (void *)lt_walk_read(&job->x, block * LT_BLOCK, n, x->dtype, buffer);
}

static lt_status take_chunk(const void *argument, int64_t begin, int64_t end) {
  const walk_job *job = argument;
  const lt_dtype dtype = job->packed->dtype;
  lt_block buffer;
  for (int64_t block = begin; block < end; block++) {
    const lt_bits bits = bits_of(job->mask, block, block + 1);
    void *out = lt_element(job->packed, job->mask->starts[block]);
    if (bits.count == LT_BLOCK) {
      lt_walk_get(&job->x, block * LT_BLOCK, LT_BLOCK, dtype, out);
    } else if (bits.count > 0) {
      int64_t step;
      const void *x = view_block(job, block, &buffer, &step);
      lt_picks.compress[dtype](out, x, step, bits);
    }
  }
  return LT_OK;
}

void lt_mask_take(const lt_array *out, const lt_array *x, const lt_mask *mask) {
  run_walk(take_chunk, BLOCKS_AT_ONCE, mask, x, out);
}

static lt_status put_chunk(const void *argument, int64_t begin, int64_t end) {
  const walk_job *job = argument;
  const lt_dtype dtype = job->packed->dtype;
  const int64_t value_step = job->packed->strides[0];
  lt_block buffer;
  for (int64_t block = begin; block < end; block++) {
    const lt_bits bits = bits_of(job->mask, block, block + 1);
    if (bits.count == 0) continue;
    void *values = lt_element(job->packed, job->mask->starts[block] * value_step);
    int64_t step;
    void *x = view_block(job, block, &buffer, &step);
    if (bits.count == LT_BLOCK)
      lt_kernels.move[dtype]((lt_grid){.data = x, .step = step},
                             (lt_grid){.data = values, .step = value_step}, 1, LT_BLOCK);
    else
      lt_picks.expand[dtype](x, step, values, value_step, bits);
    if (x == &buffer) lt_walk_put(&job->x, block * LT_BLOCK, length_of(job->mask, block), dtype, x);
  }
  return LT_OK;
}

void lt_mask_put(const lt_array *x, const lt_mask *mask, const lt_array *values) {
  run_walk(put_chunk, BLOCKS_AT_ONCE, mask, x, values);
}
