// Running totals, differences and softmax.
#include "compute/scan.h"

#include "array/view.h"
#include "compute/lines.h"
#include "compute/map.h"

// The total is kept in 8 bytes. Signed and unsigned integers wrap alike.
#define DEFINE_CUMULATE(name, T, Total, op)                                                        \
  static lt_status name(const void *no_args, const lt_line *line) {                                \
    (void)no_args;                                                                                 \
    const T *x = line->in;                                                                         \
    T *out = line->out;                                                                            \
    Total total = x[0];                                                                            \
    out[0] = x[0];                                                                                 \
    for (int64_t i = 1; i < line->length; i++) {                                                   \
      total = total op x[i];                                                                       \
      out[i] = (T)total;                                                                           \
    }                                                                                              \
    return LT_OK;                                                                                  \
  }

DEFINE_CUMULATE(sum_float32, float, double, +)
DEFINE_CUMULATE(sum_float64, double, double, +)
DEFINE_CUMULATE(sum_integers, uint64_t, uint64_t, +)
DEFINE_CUMULATE(multiply_float32, float, double, *)
DEFINE_CUMULATE(multiply_float64, double, double, *)
DEFINE_CUMULATE(multiply_integers, uint64_t, uint64_t, *)

lt_status lt_cumulate(const lt_array *out, const lt_array *x, int dim, bool multiply) {
  lt_dtype work = lt_computed_as(out->dtype);
  lt_line_function function = {.read_as = work, .write_as = work, .cost = 4};
  if (work == LT_FLOAT32)
    function.apply = multiply ? multiply_float32 : sum_float32;
  else if (work == LT_FLOAT64)
    function.apply = multiply ? multiply_float64 : sum_float64;
  else
    function.apply = multiply ? multiply_integers : sum_integers;
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}

lt_status lt_diff(const lt_array *out, const lt_array *x, int dim) {
  int64_t length = out->shape[dim];
  int64_t second = length > 0 ? 1 : 0; // an empty result may come from an x with no second element
  lt_array operands[] = {lt_narrowed(x, dim, second, length), lt_narrowed(x, dim, 0, length)};
  return lt_map(x->dtype == LT_BOOL ? LT_OP_ne : LT_OP_sub, x->dtype, out, operands);
}

typedef struct {
  lt_softmax_loop loop;
  bool logarithm;
} softmax_args;

static lt_status softmax_line(const void *argument, const lt_line *line) {
  const softmax_args *args = argument;
  args->loop(line->out, line->in, line->length, args->logarithm);
  return LT_OK;
}

lt_status lt_softmax(const lt_array *out, const lt_array *x, int dim, bool logarithm) {
  lt_dtype work = lt_computed_as(out->dtype);
  softmax_args args = {.loop = lt_kernels.softmax[work], .logarithm = logarithm};
  lt_line_function function = {
      .apply = softmax_line, .args = &args, .read_as = work, .write_as = work, .cost = 4};
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}
