// A column may have any dtype and any step.
#include "encoder/input.h"

#include "kernel/kernel.h"

lt_feature_input lt_input_of_field(const lt_field *field) {
  static const int64_t only_code = 1;
  return (lt_feature_input){.data = (const char *)&only_code,
                            .step = 1,
                            .dtype = LT_INT64,
                            .levels = field,
                            .level_count = 1,
                            .has_codes = true};
}

void lt_read_input(const lt_feature_input *input, int64_t row, int64_t n, lt_dtype dtype,
                   void *out) {
  const int64_t element_size = lt_dtype_size(input->dtype);
  const char *from = input->data + row * input->step * element_size;
  // Ask for the next group, since the processor cannot follow so many columns by itself.
  lt_prefetch(from + n * element_size, n * element_size);
  lt_cell packed[LT_FEATURE_GROUP];
  if (input->step != 1) {
    lt_kernels.move[input->dtype]((lt_grid){packed, 0, 1}, (lt_grid){(char *)from, 0, input->step},
                                  1, n);
    from = (const char *)packed;
  }
  lt_kernels.cast[input->dtype][dtype](out, from, n);
}

void lt_read_numbers(const lt_feature_input *input, int64_t row, int64_t n, lt_dtype precision,
                     double *x) {
  if (precision == LT_FLOAT64) {
    lt_read_input(input, row, n, LT_FLOAT64, x);
    return;
  }
  lt_cell rounded[LT_FEATURE_GROUP];
  lt_read_input(input, row, n, precision, rounded);
  lt_kernels.cast[precision][LT_FLOAT64](x, rounded, n);
}
