// Matrices of float64 are read and written where they lie, and others through copies.
#include "compute/algebra/lapack_tiny.h"

#include "array/view.h"
#include "compute/map.h"

int64_t lt_elements_in_matrices(const lt_stacks *stacks) {
  int64_t elements = 0;
  for (int k = 0; k < stacks->count; k++) elements += lt_product(2, stacks->of[k].shape + 1);
  return elements;
}

lt_tiny_loop lt_tiny_loop_for(lt_routine routine, const lt_stacks *in) {
  if (lt_elements_in_matrices(in) > LT_TINY_ELEMENTS) return NULL;
  for (int k = 0; k < in->count; k++)
    if (in->of[k].shape[2] == 0 || in->of[k].shape[2] > LT_NARROW) return NULL;
  if (in->of->shape[1] < in->of->shape[2]) return NULL;
  if (routine == lt_solve) return lt_tiny_loops.solve;
  if (routine == lt_invert) return lt_tiny_loops.invert;
  if (routine == lt_determinant) return lt_tiny_loops.determinant;
  if (routine == lt_log_determinant) return lt_tiny_loops.log_determinant;
  if (routine == lt_singular_values) return lt_tiny_loops.singular_values;
  if (routine == lt_loose_svd) return lt_tiny_loops.loose_svd;
  if (routine == lt_cholesky) return lt_tiny_loops.cholesky;
  if (routine == lt_qr) return lt_tiny_loops.qr;
  if (routine == lt_least_squares) return lt_tiny_loops.least_squares;
  return NULL;
}

static void release_copies(lt_stacks *copies) {
  for (int k = 0; k < copies->count; k++) lt_array_release(&copies->of[k]);
}

// Describes some matrices of each stack; or, unless they are of float64, room for them in `copies`.
static lt_status describe(lt_tiny_stack *described, lt_stacks *copies, const lt_stacks *stacks,
                          int64_t first, int64_t count) {
  for (int k = 0; k < stacks->count; k++) {
    lt_array part = lt_narrowed(&stacks->of[k], 0, first, count);
    copies->count++;
    if (part.dtype != LT_FLOAT64) {
      LT_TRY(lt_array_new(&copies->of[k], LT_FLOAT64, 3, part.shape));
      part = copies->of[k];
    }
    described[k] = (lt_tiny_stack){.data = (double *)part.data,
                                   .rows = part.shape[1],
                                   .columns = part.shape[2],
                                   .stack_stride = part.strides[0],
                                   .row_stride = part.strides[1],
                                   .column_stride = part.strides[2]};
  }
  return LT_OK;
}

lt_status lt_run_tiny(bool *is_done, lt_tiny_loop loop, const lt_stacks *out, const lt_stacks *in,
                      int64_t first, int64_t count) {
  __attribute__((cleanup(release_copies))) lt_stacks out_copies = {0}, in_copies = {0};
  lt_tiny_stack results[LT_MOST_FACTORS], operands[LT_MOST_FACTORS];
  LT_TRY(describe(results, &out_copies, out, first, count));
  LT_TRY(describe(operands, &in_copies, in, first, count));
  for (int k = 0; k < in->count; k++) {
    const lt_array part = lt_narrowed(&in->of[k], 0, first, count);
    if (in_copies.of[k].storage) LT_TRY(lt_copy(&in_copies.of[k], &part));
  }
  loop(results, operands, count, is_done);
  for (int k = 0; k < out->count; k++) {
    const lt_array part = lt_narrowed(&out->of[k], 0, first, count);
    if (out_copies.of[k].storage) LT_TRY(lt_copy(&part, &out_copies.of[k]));
  }
  return LT_OK;
}
