// Runs a loop over arrays block by block, on all threads.
#include "compute/map.h"

#include <string.h>

#include "array/overlap.h"
#include "array/view.h"
#include "array/walk.h"
#include "base/interrupt.h"
#include "base/pool.h"
#include "compute/transpose.h"

enum { BLOCKS_IN_A_CHUNK = LT_CHUNK_WORK / LT_BLOCK / 2 };

typedef struct {
  lt_map_loop loop;                  // NULL to copy the one operand
  int count;                         // of operands
  lt_dtype read_as[LT_MAX_OPERANDS]; // the dtypes that the loop takes
  lt_dtype gives;                    // the dtype that the loop writes
  lt_walk in[LT_MAX_OPERANDS], out;
  int64_t block;                          // elements that the loop takes at a time
  bool same_every_block[LT_MAX_OPERANDS]; // so the operand is read once for each chunk
  bool stream;                            // the output is written past the cache
} map_job;

static void write_block(const map_job *job, int64_t at, int64_t n, const void *const *in) {
  lt_block buffer;
  void *span = lt_walk_span(&job->out, at, n, job->gives);
  bool direct = span && !job->stream;
  const void *result = in[0];
  if (job->loop) {
    job->loop(direct ? span : &buffer, in, n);
    if (direct) return;
    result = &buffer;
  }
  if (span && job->stream)
    lt_kernels.stream(span, result, n * lt_dtype_size(job->gives));
  else
    lt_walk_put(&job->out, at, n, job->gives, result);
}

// If nothing needs a buffer, runs the loop on a whole chunk at once. Gives whether it did.
static bool map_unbuffered(const map_job *job, int64_t at, int64_t n) {
  if (!job->loop || job->stream) return false;
  void *out = lt_walk_span(&job->out, at, n, job->gives);
  if (!out) return false;
  const void *in[LT_MAX_OPERANDS];
  for (int k = 0; k < job->count; k++) {
    in[k] = lt_walk_span(&job->in[k], at, n, job->read_as[k]);
    if (!in[k]) return false;
  }
  job->loop(out, in, n);
  return true;
}

static lt_status map_chunk(const void *argument, int64_t begin, int64_t end) {
  const map_job *job = argument;
  if (map_unbuffered(job, begin, end - begin)) return LT_OK;
  lt_block buffers[LT_MAX_OPERANDS];
  const void *in[LT_MAX_OPERANDS] = {0};
  for (int64_t at = begin; at < end; at += job->block) {
    int64_t n = lt_min(job->block, end - at);
    for (int k = 0; k < job->count; k++)
      if (at == begin || !job->same_every_block[k])
        in[k] = lt_walk_read(&job->in[k], at, n, job->read_as[k], &buffers[k]);
    write_block(job, at, n, in);
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

// A block that is a multiple of a broadcast operand's period can reuse that operand's buffer.
static void choose_block(map_job *job) {
  int64_t unit = 1;
  for (int k = 0; k < job->count; k++) {
    int64_t period = lt_walk_period(&job->in[k]);
    if (period > unit && period <= LT_BLOCK) unit = period;
  }
  job->block = unit > 1 ? LT_BLOCK / unit * unit : LT_BLOCK;
  for (int k = 0; k < job->count; k++) {
    int64_t period = lt_walk_period(&job->in[k]);
    job->same_every_block[k] = period > 0 && job->block % period == 0;
  }
}

static void start_permuted_walk(lt_walk *walk, const lt_array *array, const int *order) {
  const lt_array permuted = lt_permuted(array, order);
  lt_walk_init(walk, &permuted);
}

// Walks everything in the order of the output's memory.
static void start_walks(map_job *job, const lt_array *out, const lt_array *const *in) {
  if (lt_is_contiguous(out)) {
    lt_walk_init(&job->out, out);
    for (int k = 0; k < job->count; k++) lt_walk_init(&job->in[k], in[k]);
    return;
  }
  int order[LT_MAX_DIMS];
  lt_memory_order(out, order);
  start_permuted_walk(&job->out, out, order);
  for (int k = 0; k < job->count; k++) start_permuted_walk(&job->in[k], in[k], order);
}

// Does the work, once any operand that writing the output could change has been copied.
static lt_status run_apart(map_job *job, const lt_array *out, const lt_array *const *in) {
  int64_t count = lt_numel(out);
  job->stream = count * lt_dtype_size(out->dtype) >= LT_STREAM_FROM;
  for (int k = 0; k < job->count; k++)
    if (in[k]->data == out->data) job->stream = false; // those lines are in the cache already
  start_walks(job, out, in);
  choose_block(job);
  return lt_parallel_for(count, job->block * BLOCKS_IN_A_CHUNK, map_chunk, job);
}

// Copies an operand without expanding its broadcast dims, and broadcasts the copy again.
static lt_status detach(lt_array *copy, const lt_array *operand) {
  lt_array distinct = *operand;
  for (int d = 0; d < operand->ndim; d++)
    if (operand->strides[d] == 0) distinct.shape[d] = 1;
  LT_TRY(lt_array_clone(copy, &distinct, operand->dtype));
  *copy = lt_broadcast(copy, operand->ndim, operand->shape);
  return LT_OK;
}

// An operand is copied first if writing the output could change it, or if it is better read in
// tiles. The copy lives in this call, so the rest of the work is done by a recursive one.
static lt_status run(map_job *job, const lt_array *out, const lt_array **in) {
  for (int k = 0; k < job->count; k++) {
    const bool is_at_risk = lt_may_overlap(out, in[k]) && !lt_same_elements(out, in[k]);
    const bool is_crosswise = lt_is_crosswise(in[k]) && lt_is_contiguous(out);
    if (is_crosswise && !is_at_risk && !job->loop && in[k]->dtype == out->dtype)
      return lt_copy_crosswise(out, in[k]);
    if (!is_at_risk && !is_crosswise) continue;
    LT_SCOPED_ARRAY lt_array copy = {0};
    LT_TRY(detach(&copy, in[k]));
    const lt_array *replaced[LT_MAX_OPERANDS];
    for (int j = 0; j < job->count; j++) replaced[j] = in[j];
    replaced[k] = &copy;
    return run(job, out, replaced);
  }
  if (lt_numel(out) == 0) return LT_OK;
  return run_apart(job, out, in);
}

lt_dtype lt_operand_dtype(lt_op op, int operand, lt_dtype dtype) {
  lt_op_rule rule = lt_ops[op].rule;
  bool is_mask = (rule == LT_RULE_CHOICE && operand == 0) || (rule == LT_RULE_FILL && operand == 1);
  return is_mask ? LT_BOOL : dtype;
}

lt_dtype lt_result_dtype(lt_op op, lt_dtype dtype) {
  lt_op_rule rule = lt_ops[op].rule;
  bool gives_bool = rule == LT_RULE_TEST || rule == LT_RULE_COMPARE || rule == LT_RULE_NEAR;
  return gives_bool ? LT_BOOL : dtype;
}

// Integers have no answer for a zero divisor or a negative exponent.
bool lt_map_can_fail(lt_op op, lt_dtype dtype) {
  return lt_is_integer(dtype) && (op == LT_OP_idiv || op == LT_OP_mod || op == LT_OP_pow);
}

static lt_status check_integer_operand(lt_op op, const lt_array *b) {
  bool divides = op == LT_OP_idiv || op == LT_OP_mod;
  bool has_signed_exponent = op == LT_OP_pow && lt_dtype_kind(b->dtype) == LT_KIND_SIGNED;
  if (!divides && !has_signed_exponent) return LT_OK;
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, b);
  int64_t count = lt_numel(b);
  const int64_t period = lt_walk_period(&walk);
  if (period > 0) count = lt_min(period, count); // the rest are repeats
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, count - at);
    const int64_t *values = lt_walk_read(&walk, at, n, LT_INT64, &block);
    for (int64_t i = 0; i < n; i++) {
      if (divides && values[i] == 0)
        return lt_fail("integer division by zero at position %s",
                       lt_position_text(b, at + i).chars);
      if (!divides && values[i] < 0)
        return lt_fail("an integer cannot be raised to the negative power %" PRId64
                       "; convert it with to(\"float64\")",
                       values[i]);
    }
  }
  return LT_OK;
}

lt_status lt_map(lt_op op, lt_dtype dtype, const lt_array *out, const lt_array *operands) {
  if (lt_map_can_fail(op, dtype)) LT_TRY(check_integer_operand(op, &operands[1]));
  lt_dtype work = lt_computed_as(dtype);
  map_job job;
  job.loop = lt_kernels.map[op][work];
  job.count = lt_ops[op].operands;
  job.gives = lt_result_dtype(op, work);
  const lt_array *in[LT_MAX_OPERANDS];
  for (int k = 0; k < job.count; k++) {
    in[k] = &operands[k];
    job.read_as[k] = lt_operand_dtype(op, k, work);
  }
  return run(&job, out, in);
}

// Compares as uint64, then corrects the places where the signed operand is negative.
lt_status lt_compare_mixed(lt_op op, const lt_array *out, const lt_array *operands) {
  const int signed_side = operands[0].dtype == LT_UINT64 ? 1 : 0;
  const int64_t zero = 0;
  const int64_t minus_one = -1;

  // Any negative number compares with any uint64 as -1 does with 0.
  const void *example[] = {&zero, &zero};
  example[signed_side] = &minus_one;
  uint8_t when_negative;
  lt_kernels.map[op][LT_INT64](&when_negative, example, 1);

  LT_SCOPED_ARRAY lt_array negative = {0};
  LT_TRY(lt_array_new(&negative, LT_BOOL, out->ndim, out->shape));
  lt_array signs[] = {operands[signed_side], lt_repeated(&zero, LT_INT64, out)};
  LT_TRY(lt_map(LT_OP_lt, LT_INT64, &negative, signs));
  LT_TRY(lt_map(op, LT_UINT64, out, operands));
  lt_array correction[] = {*out, negative, lt_repeated(&when_negative, LT_BOOL, out)};
  return lt_map(LT_OP_masked_fill, LT_BOOL, out, correction);
}

lt_status lt_copy(const lt_array *out, const lt_array *source) {
  int64_t count = lt_numel(out);
  if (count == 0) return LT_OK;
  if (count <= LT_CHUNK_WORK && lt_is_contiguous(out) && lt_is_contiguous(source) &&
      !lt_may_overlap(out, source)) {
    if (out->dtype == source->dtype)
      memcpy(out->data, source->data, count * lt_dtype_size(out->dtype));
    else
      lt_kernels.cast[source->dtype][out->dtype](out->data, source->data, count);
    return LT_OK;
  }
  if (lt_same_elements(out, source)) return LT_OK;
  map_job job;
  job.loop = NULL;
  job.count = 1;
  job.read_as[0] = out->dtype;
  job.gives = out->dtype;
  return run(&job, out, &source);
}

void lt_fill(const lt_array *out, lt_dtype dtype, const void *element) {
  lt_cell cell;
  lt_kernels.cast[dtype][out->dtype](&cell, element, 1);
  lt_array repeated = lt_repeated(&cell, out->dtype, out);
  LT_UNINTERRUPTED;
  lt_status cannot_fail = lt_copy(out, &repeated); // nothing overlaps
  (void)cannot_fail;
}

void lt_fill_run(void *data, lt_dtype dtype, lt_cell element, int64_t count) {
  if (element.u == 0) {
    memset(data, 0, count * lt_dtype_size(dtype));
    return;
  }
  const lt_grid run = {.data = data, .step = 1};
  const lt_grid repeated = {.data = &element, .step = 0};
  lt_kernels.move[dtype](run, repeated, 1, count);
}

void lt_zero_new(const lt_array *array) {
  if (!lt_came_zeroed(array->storage)) lt_fill(array, LT_BOOL, &(uint8_t){0});
}

lt_status lt_array_clone(lt_array *clone, const lt_array *source, lt_dtype dtype) {
  LT_TRY(lt_array_new(clone, dtype, source->ndim, source->shape));
  return lt_copy(clone, source);
}

lt_status lt_array_packed(lt_array *packed, const lt_array *source, lt_dtype dtype) {
  if (source->dtype != dtype || !lt_is_contiguous(source))
    return lt_array_clone(packed, source, dtype);
  lt_array_share(packed, source);
  return LT_OK;
}

lt_status lt_array_reshaped(lt_array *reshaped, const lt_array *source, int ndim,
                            const int64_t *shape) {
  LT_TRY(lt_check_shape(ndim, shape));
  LT_SCOPED_ARRAY lt_array copy = {0};
  lt_array view;
  if (!lt_reshaped(&view, source, ndim, shape)) {
    LT_TRY(lt_array_clone(&copy, source, source->dtype));
    lt_reshaped(&view, &copy, ndim, shape);
  }
  lt_array_share(reshaped, &view);
  return LT_OK;
}
