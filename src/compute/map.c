// Runs a chain over any arrays, which may overlap. One operation, or a copy, is a short chain.
#include "compute/map.h"

#include <string.h>

#include "array/overlap.h"
#include "array/view.h"
#include "array/walk.h"
#include "base/interrupt.h"
#include "base/pool.h"
#include "compute/chain/crosswise.h"
#include "compute/chain/pass.h"

// Does the work, once no input is at risk from writing the output.
static lt_status run_apart(lt_chain *chain, const lt_array *out, bool streams) {
  if (lt_numel(out) == 0) return LT_OK;
  if (lt_has_crosswise_input(chain)) return lt_run_crosswise(chain, out, streams);
  return lt_run_pass(chain, out, streams);
}

static lt_status run_in_memory_order(lt_chain *chain, const lt_array *out) {
  int order[LT_MAX_DIMS];
  lt_memory_order(out, order);
  lt_chain_permute(chain, order);
  const lt_array permuted = lt_permuted(out, order);
  return run_apart(chain, &permuted, false);
}

// Copies an input without expanding its broadcast dims, and broadcasts the copy again.
static lt_status detach(lt_array *copy, const lt_array *input) {
  lt_array distinct = *input;
  for (int d = 0; d < input->ndim; d++)
    if (input->strides[d] == 0) distinct.shape[d] = 1;
  LT_TRY(lt_array_clone(copy, &distinct, input->dtype));
  *copy = lt_broadcast(copy, input->ndim, input->shape);
  return LT_OK;
}

// Whether the output would push the inputs out of the cache, or would not fit there by itself.
static bool is_worth_streaming(const lt_chain *chain, const lt_array *out) {
  int64_t bytes = lt_numel(out) * lt_dtype_size(out->dtype);
  if (bytes < LT_STREAM_FROM) return false;
  for (int k = 0; k < chain->input_count; k++) {
    const lt_byte_span span = lt_span_of(&chain->inputs[k]);
    bytes += span.end - span.start;
  }
  return bytes >= 2 * (int64_t)LT_STREAM_FROM;
}

// An input is copied first if writing the output could change it. The copy lives in this call, so
// the rest of the work is done by a recursive one.
lt_status lt_run_chain(lt_chain *chain, const lt_array *out) {
  bool streams = is_worth_streaming(chain, out);
  for (int k = 0; k < chain->input_count; k++) {
    lt_array *input = &chain->inputs[k];
    if (!lt_may_overlap(out, input)) continue;
    streams = false; // those lines are in the cache already
    if (lt_same_elements(out, input)) continue;
    LT_SCOPED_ARRAY lt_array copy = {0};
    LT_TRY(detach(&copy, input));
    *input = copy;
    return lt_run_chain(chain, out);
  }
  lt_chain_cast(chain, chain->count - 1, out->dtype);
  if (!lt_is_contiguous(out)) return run_in_memory_order(chain, out);
  return run_apart(chain, out, streams);
}

lt_status lt_run_chain_for_part(lt_chain *chain, const lt_array *out, int64_t whole_bytes) {
  return run_apart(chain, out, whole_bytes >= LT_STREAM_FROM);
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

lt_status lt_check_map(lt_op op, lt_dtype dtype, const lt_array *operands) {
  return lt_map_can_fail(op, dtype) ? check_integer_operand(op, &operands[1]) : LT_OK;
}

lt_status lt_map(lt_op op, lt_dtype dtype, const lt_array *out, const lt_array *operands) {
  LT_TRY(lt_check_map(op, dtype, operands));
  lt_chain chain;
  lt_chain_start(&chain);
  int steps[LT_MAX_OPERANDS];
  for (int k = 0; k < lt_ops[op].operands; k++)
    steps[k] = lt_chain_input(&chain, &operands[k], lt_operand_dtype(op, k, lt_computed_as(dtype)));
  lt_chain_map(&chain, op, dtype, steps);
  return lt_run_chain(&chain, out);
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

// Whether it is written sooner than a pass could be started.
static bool is_small(const lt_array *array) {
  return lt_numel(array) * lt_dtype_size(array->dtype) <= 32 << 10;
}

lt_status lt_copy(const lt_array *out, const lt_array *source) {
  int64_t count = lt_numel(out);
  if (count == 0) return LT_OK;
  if (is_small(out) && lt_is_contiguous(out) && lt_is_contiguous(source) &&
      !lt_may_overlap(out, source)) {
    if (out->dtype == source->dtype)
      memcpy(out->data, source->data, count * lt_dtype_size(out->dtype));
    else
      lt_kernels.cast[source->dtype][out->dtype](out->data, source->data, count);
    return LT_OK;
  }
  if (lt_same_elements(out, source)) return LT_OK;
  lt_chain chain;
  lt_chain_start(&chain);
  lt_chain_input(&chain, source, out->dtype);
  return lt_run_chain(&chain, out);
}

lt_status lt_copy_part(const lt_array *out, const lt_array *source, int64_t whole_bytes) {
  lt_chain chain;
  lt_chain_start(&chain);
  lt_chain_input(&chain, source, out->dtype);
  return lt_run_chain_for_part(&chain, out, whole_bytes);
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
  if (lt_came_zeroed(array->storage)) return;
  if (is_small(array))
    memset(array->data, 0, lt_numel(array) * lt_dtype_size(array->dtype));
  else
    lt_fill(array, LT_BOOL, &(uint8_t){0});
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
