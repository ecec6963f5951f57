// The arithmetic is capped, so that no option can make it wrap.
#include "layers/windows.h"

lt_slide lt_slide_over(const lt_window *window, const lt_array *x, int side) {
  const bool is_single_row = side == 0 && window->dims == 1;
  if (is_single_row)
    return (lt_slide){.size = 1, .taps = 1, .stride = 1, .dilation = 1, .positions = 1};
  lt_slide slide = {.size = x->shape[x->ndim - 2 + side],
                    .taps = window->taps[side],
                    .stride = window->stride[side],
                    .dilation = window->dilation[side]};
  const int64_t reach = lt_capped_mul(slide.taps - 1, slide.dilation);
  const int64_t zeros =
      window->padding[side] == LT_SAME_PADDING ? reach : 2 * window->padding[side];
  const int64_t padded = lt_capped_add(slide.size, zeros);
  slide.before = zeros / 2;
  slide.positions = padded > reach ? (padded - reach - 1) / slide.stride + 1 : 0;
  return slide;
}

lt_status lt_measure_positions(lt_shape *shape, const lt_window *window, const lt_tensor *x) {
  *shape = lt_shape_of(x);
  for (int side = 2 - window->dims; side < 2; side++) {
    const int dim = shape->ndim - 2 + side;
    shape->sizes[dim] = lt_slide_over(window, &x->array, side).positions;
    if (shape->sizes[dim] > 0) continue;
    const lt_phrase taps = lt_sizes_text(window->dims, window->taps + 2 - window->dims);
    return lt_fail("a window of %s does not fit in the last dims of x, which has shape %s",
                   taps.chars, lt_describe(x).chars);
  }
  return LT_OK;
}
