// A position is found among the running totals of its row.
#include "tensor/sampling.h"

#include "array/walk.h"
#include "base/pool.h"
#include "compute/map.h"
#include "kernel/kernel.h"
#include "tensor/plan.h"

enum { PICK_COST = 8 }; // simple operations for each element

typedef struct {
  int64_t *out;
  lt_walk weights;
  const double *shares;
  int64_t width, picks; // in each row
} pick_job;

// A power of 2 that keeps a row's total far from overflowing, and from losing digits.
static double scale_for(double total) {
  if (total > 0x1p900) return 0x1p-600;
  return total < 0x1p-900 ? 0x1p600 : 1;
}

// Gives the last of the totals.
static double add_up(double *totals, const double *weights, int64_t width, double scale) {
  double total = 0;
  for (int64_t i = 0; i < width; i++) {
    total += weights[i] * scale;
    totals[i] = total;
  }
  return total;
}

// Some picks of one row.
typedef struct {
  int64_t *out;
  const double *shares, *totals;
  int64_t width;
} row_job;

static lt_status pick_in_row(const void *argument, int64_t begin, int64_t end) {
  const row_job *row = argument;
  const double total = row->totals[row->width - 1];
  double levels[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    // A share is below 1, so its level is below the total, even once it is rounded.
    for (int64_t i = 0; i < n; i++) levels[i] = row->shares[at + i] * total;
    lt_kernels.rank[LT_FLOAT64](row->out + at, levels, n, row->totals, row->width, LT_TIE_HIGH);
    for (int64_t i = 0; i < n; i++) row->out[at + i]++;
  }
  return LT_OK;
}

static lt_status pick_in_rows(const void *argument, int64_t begin, int64_t end) {
  const pick_job *job = argument;
  const int64_t width = job->width;
  LT_SCOPED double *room = NULL;
  LT_ALLOC(room, (end - begin + 1) * width);
  double *totals = room;
  const double *weights =
      lt_walk_read(&job->weights, begin * width, (end - begin) * width, LT_FLOAT64, room + width);
  for (int64_t k = begin; k < end; k++, weights += width) {
    const double scale = scale_for(add_up(totals, weights, width, 1));
    if (scale != 1) add_up(totals, weights, width, scale);
    const row_job row = {job->out + k * job->picks, job->shares + k * job->picks, totals, width};
    LT_TRY(lt_parallel_for(job->picks, lt_grain(PICK_COST), pick_in_row, &row));
  }
  return LT_OK;
}

static lt_status run_picks(const void *args, const lt_array *out, const lt_array *operands) {
  (void)args;
  if (lt_numel(out) == 0) return LT_OK;
  LT_SCOPED_ARRAY lt_array shares = {0};
  LT_TRY(lt_array_packed(&shares, &operands[1], LT_FLOAT64));
  const int last = out->ndim - 1;
  pick_job job = {.out = (int64_t *)out->data,
                  .shares = (const double *)shares.data,
                  .width = operands[0].shape[last],
                  .picks = out->shape[last]};
  if (job.width == 0) return lt_fail("there are no weights to pick by");
  lt_walk_init(&job.weights, &operands[0]);
  const int64_t grain = lt_grain(PICK_COST * (job.width + job.picks));
  return lt_parallel_for(lt_product(last, out->shape), grain, pick_in_rows, &job);
}

lt_status lt_pick_by_weight(lt_tensor *result, const lt_tensor *weights, const lt_tensor *shares) {
  if (lt_ndim(weights) == 0 || lt_ndim(shares) == 0)
    return lt_fail("needs rows of weights and of shares");
  lt_plan plan;
  lt_plan_start(&plan, run_picks, NULL, LT_INT64);
  plan.cost = PICK_COST;
  lt_plan_operand(&plan, weights, 1);
  lt_plan_operand(&plan, shares, 1);
  LT_TRY(lt_plan_loop(&plan));
  LT_TRY(lt_plan_keep(&plan, 1, lt_ndim(shares) - 1));
  return lt_plan_execute(&plan, result);
}
