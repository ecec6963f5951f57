// A position is found among the running totals of its row.
#include "tensor/sampling.h"

#include "base/pool.h"
#include "compute/map.h"
#include "kernel/kernel.h"
#include "tensor/plan.h"

enum { PICK_COST = 8 }; // simple operations for each element

typedef struct {
  int64_t *out;
  double *totals; // which start as the weights
  const double *shares;
  int64_t width, picks; // in each row
} pick_job;

// They are scaled to end in exactly 1, which no share reaches. Dividing by the largest comes first,
// so that the sum cannot overflow.
static lt_status add_up_rows(const void *argument, int64_t begin, int64_t end) {
  const pick_job *job = argument;
  for (double *row = job->totals + begin * job->width; row < job->totals + end * job->width;
       row += job->width) {
    double largest = 0, total = 0;
    for (int64_t i = 0; i < job->width; i++) largest = row[i] > largest ? row[i] : largest;
    for (int64_t i = 0; i < job->width; i++) {
      total += row[i] / largest;
      row[i] = total;
    }
    for (int64_t i = 0; i < job->width; i++) row[i] /= total;
  }
  return LT_OK;
}

static lt_status pick_some(const void *argument, int64_t begin, int64_t end) {
  const pick_job *job = argument;
  for (int64_t at = begin, count; at < end; at += count) {
    count = lt_min(end - at, job->picks - at % job->picks);
    const double *totals = job->totals + at / job->picks * job->width;
    lt_kernels.rank[LT_FLOAT64](job->out + at, job->shares + at, count, totals, job->width,
                                LT_TIE_HIGH);
  }
  for (int64_t at = begin; at < end; at++) job->out[at]++;
  return LT_OK;
}

static lt_status run_picks(const void *args, const lt_array *out, const lt_array *operands) {
  (void)args;
  if (lt_numel(out) == 0) return LT_OK;
  LT_SCOPED_ARRAY lt_array totals = {0}, shares = {0};
  LT_TRY(lt_array_clone(&totals, &operands[0], LT_FLOAT64));
  LT_TRY(lt_array_packed(&shares, &operands[1], LT_FLOAT64));
  const int last = out->ndim - 1;
  const pick_job job = {(int64_t *)out->data, (double *)totals.data, (const double *)shares.data,
                        totals.shape[last], out->shape[last]};
  LT_TRY(lt_parallel_for(lt_product(last, out->shape), lt_grain(PICK_COST * job.width), add_up_rows,
                         &job));
  return lt_parallel_for(lt_numel(out), lt_grain(PICK_COST), pick_some, &job);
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
