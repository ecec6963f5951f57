// Running totals, differences and softmax.
#include "compute/scan.h"

#include "array/view.h"
#include "compute/lines.h"
#include "compute/map.h"

// The total is kept in 8 bytes. Signed and unsigned integers wrap alike.
#define DEFINE_CUMULATE(name, T, Total)                                                            \
  static lt_status name(const void *multiply, const lt_line *line) {                               \
    const T *x = line->in;                                                                         \
    T *out = line->out;                                                                            \
    Total total = out[0] = x[0];                                                                   \
    if (*(const bool *)multiply)                                                                   \
      for (int64_t i = 1; i < line->length; i++) out[i] = (T)(total *= x[i]);                      \
    else                                                                                           \
      for (int64_t i = 1; i < line->length; i++) out[i] = (T)(total += x[i]);                      \
    return LT_OK;                                                                                  \
  }

DEFINE_CUMULATE(cumulate_float32, float, double)
DEFINE_CUMULATE(cumulate_float64, double, double)
DEFINE_CUMULATE(cumulate_integers, uint64_t, uint64_t)

lt_status lt_cumulate(const lt_array *out, const lt_array *x, int dim, bool multiply) {
  lt_dtype work = lt_computed_as(out->dtype);
  lt_line_function function = {cumulate_integers, &multiply, work, work, .cost = 4};
  if (lt_is_float(work)) function.apply = work == LT_FLOAT32 ? cumulate_float32 : cumulate_float64;
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}

lt_status lt_diff(const lt_array *out, const lt_array *x, int dim) {
  int64_t length = out->shape[dim];
  lt_array operands[] = {lt_narrowed(x, dim, length > 0, length), lt_narrowed(x, dim, 0, length)};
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
  softmax_args args = {lt_kernels.softmax[work], logarithm};
  lt_line_function function = {softmax_line, &args, work, work, .cost = 4};
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}
