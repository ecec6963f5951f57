// Attention takes a block of queries through the keys, a block at a time, so the scores of just one
// pair of blocks exist at once. Each query keeps its largest score so far, and rescales its sums
// when that rises.
#include <math.h>
#include <string.h>

#include "base/pool.h"
#include "compute/algebra/matmul.h"
#include "kernel/along.h"
#include "kernel/kernel.h"
#include "kernel/layers.h"
#include "layers/blocks.h"
#include "layers/layers.h"
#include "tensor/plan.h"

enum { QUERIES = 96, KEYS = LT_SOFTMAX_RUN }; // in a block
enum { Q, K, V, MASK };                       // the operands

typedef struct {
  const lt_attention_request *request;
  const lt_array *out, *operands;
  lt_array mask; // as large as the scores
  double scale;
  int64_t blocks; // of queries, in each matrix
} attention_job;

// One block of queries, and a thread's memory for it. The arrays are in the dtype of the work.
typedef struct {
  const attention_job *job;
  lt_array k, v, mask;  // the matrices that it attends to
  int64_t first, count; // of its queries
  lt_array queries;     // scaled
  lt_array scores, terms, masks, part, sums;
  double largest[QUERIES], totals[QUERIES]; // of each query's scores and terms
} block;

static void release_block(block *b) {
  lt_array *const owned[] = {&b->queries, &b->scores, &b->terms, &b->masks, &b->part, &b->sums};
  for (int k = 0; k < LT_COUNT_OF(owned); k++) lt_array_release(owned[k]);
}

static lt_status allocate_block(block *b) {
  const lt_array *q = &b->job->operands[Q], *v = &b->job->operands[V];
  const lt_dtype dtype = lt_computed_as(b->job->out->dtype);
  const int64_t queries = lt_min(QUERIES, q->shape[q->ndim - 2]);
  const int64_t keys = lt_min(KEYS, v->shape[v->ndim - 2]);
  LT_TRY(lt_vector_new(&b->queries, dtype, queries * q->shape[q->ndim - 1]));
  LT_TRY(lt_vector_new(&b->scores, dtype, queries * keys));
  LT_TRY(lt_vector_new(&b->terms, dtype, queries * keys));
  if (b->job->request->mask)
    LT_TRY(
        lt_vector_new(&b->masks, b->job->mask.dtype == LT_BOOL ? LT_BOOL : dtype, queries * keys));
  LT_TRY(lt_vector_new(&b->part, dtype, queries * v->shape[v->ndim - 1]));
  return lt_vector_new(&b->sums, dtype, queries * v->shape[v->ndim - 1]);
}

// Some of a vector's memory, with a row for each of the block's queries.
static lt_array rows_in(const block *b, const lt_array *room, int64_t columns) {
  return lt_matrix_over(room->data, room->dtype, b->count, columns);
}

static void exclude(char *scores, lt_dtype dtype, int64_t count) {
  lt_cell lowest = {0};
  lt_kernels.cast[LT_FLOAT64][dtype](&lowest, &(double){-INFINITY}, 1);
  lt_fill_run(scores, dtype, lowest, count);
}

static lt_status apply_mask(const block *b, const lt_array *scores, int64_t first_key) {
  const lt_array rows = lt_narrowed(&b->mask, 0, b->first, b->count);
  const lt_array given = lt_narrowed(&rows, 1, first_key, scores->shape[1]);
  const lt_array masks = rows_in(b, &b->masks, scores->shape[1]);
  const int64_t count = lt_numel(scores);
  LT_TRY(lt_copy(&masks, &given));
  if (masks.dtype != LT_BOOL) {
    lt_kernels.map[LT_OP_add][scores->dtype](scores->data,
                                             (const void *[]){scores->data, masks.data}, count);
    return LT_OK;
  }
  exclude(b->terms.data, scores->dtype, count); // the terms are not in use yet
  lt_kernels.map[LT_OP_where][scores->dtype](
      scores->data, (const void *[]){masks.data, scores->data, b->terms.data}, count);
  return LT_OK;
}

// Writes the terms of one query's scores, and gives what its earlier sums must be multiplied by.
static double exponentiate_row(block *b, int64_t row, int64_t first_key, int64_t keys) {
  const lt_dtype dtype = b->scores.dtype;
  const lt_softmax_loops *loops = &lt_along_loops.softmax[dtype];
  const char *scores = lt_element(&b->scores, row * keys);
  char *terms = lt_element(&b->terms, row * keys);
  int64_t seen = keys;
  if (b->job->request->is_causal) seen = lt_max(0, lt_min(keys, b->first + row + 1 - first_key));
  if (seen < keys)
    memset(terms + seen * lt_dtype_size(dtype), 0, (keys - seen) * lt_dtype_size(dtype));
  if (seen == 0) return 1;
  const double earlier = b->largest[row];
  const double own = loops->largest(scores, seen);
  b->largest[row] = own > earlier ? own : earlier;
  const bool has_risen = first_key > 0 && b->largest[row] != earlier;
  const double rescale = has_risen ? exp(earlier - own) : 1;
  b->totals[row] =
      b->totals[row] * rescale + loops->exponentiate(terms, scores, seen, b->largest[row], false);
  return rescale;
}

static lt_status attend_to_keys(block *b, int64_t first_key, int64_t keys) {
  const int64_t width = b->v.shape[1];
  const lt_array own_keys = lt_narrowed(&b->k, 0, first_key, keys);
  const lt_array key_columns = lt_transposed(&own_keys, 0, 1);
  const lt_array values = lt_narrowed(&b->v, 0, first_key, keys);
  const lt_array queries = rows_in(b, &b->queries, b->k.shape[1]);
  const lt_array scores = rows_in(b, &b->scores, keys), terms = rows_in(b, &b->terms, keys);
  const lt_array part = rows_in(b, first_key == 0 ? &b->sums : &b->part, width);
  LT_TRY(lt_matmul(&scores, &queries, &key_columns));
  if (b->job->request->mask) LT_TRY(apply_mask(b, &scores, first_key));
  double rescales[QUERIES];
  for (int64_t row = 0; row < b->count; row++)
    rescales[row] = exponentiate_row(b, row, first_key, keys);
  LT_TRY(lt_matmul(&part, &terms, &values));
  if (first_key == 0) return LT_OK;
  for (int64_t row = 0; row < b->count; row++)
    lt_layers[part.dtype].scale_and_add(lt_element(&b->sums, row * width), lt_row_of(&part, row),
                                        width, rescales[row]);
  return LT_OK;
}

static lt_status start_block(block *b, int64_t matrix) {
  const attention_job *job = b->job;
  const lt_array q = lt_matrix_at(&job->operands[Q], matrix);
  b->k = lt_matrix_at(&job->operands[K], matrix);
  b->v = lt_matrix_at(&job->operands[V], matrix);
  if (job->request->mask) b->mask = lt_matrix_at(&job->mask, matrix);
  b->count = lt_min(QUERIES, q.shape[0] - b->first);
  for (int64_t row = 0; row < b->count; row++) {
    b->largest[row] = -INFINITY;
    b->totals[row] = 0;
  }
  const lt_array given = lt_narrowed(&q, 0, b->first, b->count);
  const lt_array queries = rows_in(b, &b->queries, q.shape[1]);
  LT_TRY(lt_copy(&queries, &given));
  lt_layers[queries.dtype].scale_and_shift(queries.data, queries.data, lt_numel(&queries),
                                           job->scale, 0);
  return LT_OK;
}

// A query that may attend to no key gives zeros.
static void finish_block(const block *b, int64_t matrix) {
  const lt_array *out = b->job->out;
  const int64_t width = b->v.shape[1];
  const lt_dtype dtype = b->sums.dtype;
  char *first = lt_element(out, (matrix * out->shape[out->ndim - 2] + b->first) * width);
  const lt_array shares =
      lt_matrix_over(dtype == out->dtype ? first : b->sums.data, dtype, b->count, width);
  for (int64_t row = 0; row < b->count; row++) {
    const double share = b->totals[row] == 0 ? 0 : 1 / b->totals[row];
    lt_layers[dtype].scale_and_shift(lt_row_of(&shares, row), lt_element(&b->sums, row * width),
                                     width, share, 0);
  }
  if (dtype != out->dtype) lt_kernels.cast[dtype][out->dtype](first, shares.data, b->count * width);
}

static lt_status attend_blocks(const void *argument, int64_t begin, int64_t end) {
  const attention_job *job = argument;
  __attribute__((cleanup(release_block))) block b = {.job = job};
  LT_TRY(allocate_block(&b));
  for (int64_t item = begin; item < end; item++) {
    b.first = item % job->blocks * QUERIES;
    LT_TRY(start_block(&b, item / job->blocks));
    const int64_t keys =
        job->request->is_causal ? lt_min(b.k.shape[0], b.first + b.count) : b.k.shape[0];
    for (int64_t first = 0; first < keys; first += KEYS)
      LT_TRY(attend_to_keys(&b, first, lt_min(KEYS, keys - first)));
    finish_block(&b, item / job->blocks);
  }
  return LT_OK;
}

static lt_status refuse_layout(lt_phrase q, lt_phrase k, lt_phrase v) {
  return lt_fail("q, k and v have shapes %s, %s and %s, but must be {..., queries, width}, {..., "
                 "keys, width} and {..., keys, values}",
                 q.chars, k.chars, v.chars);
}

// The plan has given the mask the leading dims, and left it at most two of its own.
static lt_status spread_mask(lt_array *spread, const lt_array *mask, int leading, int64_t queries,
                             int64_t keys) {
  const int64_t wanted[] = {queries, keys};
  const lt_array own = lt_only_dims(mask, ~lt_all_dims(leading));
  for (int d = 0; d < own.ndim; d++)
    if (own.shape[d] != 1 && own.shape[d] != wanted[2 - own.ndim + d])
      return lt_fail("the mask ends in %s, which does not broadcast to the %s of {queries, keys}",
                     lt_shape_text(&own).chars, lt_sizes_text(2, wanted).chars);
  const lt_array matrix = lt_broadcast(&own, 2, wanted);
  *spread = lt_only_dims(mask, lt_all_dims(leading));
  lt_add_dims(spread, &matrix, lt_all_dims(2));
  return LT_OK;
}

static lt_status run_attention(const void *args, const lt_array *out, const lt_array *operands) {
  enum { WORK_PER_SCORE = 4, WORK_PER_BLOCK = 1024 };
  const int leading = out->ndim - 2;
  const int64_t *q = operands[Q].shape + leading, *k = operands[K].shape + leading,
                *v = operands[V].shape + leading;
  if (q[1] != k[1] || k[0] != v[0])
    return refuse_layout(lt_shape_text(&operands[Q]), lt_shape_text(&operands[K]),
                         lt_shape_text(&operands[V]));
  attention_job job = {
      .request = args, .out = out, .operands = operands, .blocks = lt_ceil_div(q[0], QUERIES)};
  job.scale = isnan(job.request->scale) ? 1 / sqrt((double)lt_max(q[1], 1)) : job.request->scale;
  if (job.request->mask) LT_TRY(spread_mask(&job.mask, &operands[MASK], leading, q[0], k[0]));
  if (lt_numel(out) == 0) return LT_OK;
  if (k[0] == 0) {
    lt_fill(out, LT_BOOL, &(uint8_t){0});
    return LT_OK;
  }
  const int64_t per_score = WORK_PER_SCORE + (q[1] + v[1]) / LT_MULTIPLIES_PER_OPERATION;
  const int64_t work = lt_capped_mul(lt_min(QUERIES, q[0]) * k[0], per_score);
  const int64_t items = lt_product(leading, out->shape) * job.blocks;
  return lt_parallel_for(items, lt_grain(lt_capped_add(work, WORK_PER_BLOCK)), attend_blocks, &job);
}

static lt_status check_operands(const lt_tensor *q, const lt_tensor *k, const lt_tensor *v,
                                const lt_tensor *mask) {
  if (lt_ndim(q) < 2 || lt_ndim(k) < 2 || lt_ndim(v) < 2)
    return refuse_layout(lt_describe(q), lt_describe(k), lt_describe(v));
  if (mask && lt_is_integer(lt_dtype_of(mask)))
    return lt_fail("mask must be bool, which is true where a query may attend; or floats, which "
                   "are added to the scores; not %s",
                   lt_dtype_name(lt_dtype_of(mask)));
  lt_label width = lt_label_of(q, lt_ndim(q) - 1), keys = lt_label_of(k, lt_ndim(k) - 2);
  LT_TRY(lt_pair_names(&width, q, k, lt_ndim(k) - 1));
  return lt_pair_names(&keys, k, v, lt_ndim(v) - 2);
}

lt_status lt_attend(lt_tensor *result, const lt_tensor *q, const lt_tensor *k, const lt_tensor *v,
                    lt_attention_request request) {
  enum { ATTENTION_COST = 32 }; // simple operations for each element
  LT_TRY(check_operands(q, k, v, request.mask));
  const lt_dtype dtype = lt_promote(lt_promote(lt_dtype_of(q), lt_dtype_of(k)), lt_dtype_of(v));
  lt_plan plan;
  lt_plan_start(&plan, run_attention, &request, lt_real_dtype(dtype));
  plan.cost = ATTENTION_COST;
  lt_plan_operand(&plan, q, 2);
  lt_plan_operand(&plan, k, 2);
  lt_plan_operand(&plan, v, 2);
  if (request.mask) lt_plan_operand(&plan, request.mask, (int)lt_min(2, lt_ndim(request.mask)));
  LT_TRY(lt_plan_loop(&plan));
  LT_TRY(lt_plan_keep(&plan, Q, lt_ndim(q) - 2));
  LT_TRY(lt_plan_keep(&plan, V, lt_ndim(v) - 1));
  return lt_plan_execute(&plan, result);
}
