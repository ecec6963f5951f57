// The layers' loops of one dtype, given its ID, its C type T, an integer MASK of the same width and
// SQRT.

#include "kernel/loops/vectors_body.h"

// The sum of x - y, or of its squares. If `others` is NULL, y is `constant`. Runs are added in a
// double, so that a long row stays accurate.
ALWAYS_INLINE double TYPED(sum_of_differences)(const T *x, const T *others, T constant, int64_t n,
                                               bool squares) {
  enum { RUN = 64 * LANES };
  const VECTOR same = SPREAD(constant);
  double total = 0;
  for (int64_t i = 0; i < n;) {
    const int64_t end = lt_min(n, i + RUN);
    VECTOR sums = {0};
    for (; i + LANES <= end; i += LANES) {
      const VECTOR d = TYPED(load)(x + i) - (others ? TYPED(load)(others + i) : same);
      sums += squares ? d * d : d;
    }
    if (i < end) {
      const VECTOR d = TYPED(load_padded)(x + i, end - i, same) -
                       (others ? TYPED(load_padded)(others + i, end - i, same) : same);
      sums += squares ? d * d : d;
      i = end;
    }
    total += TYPED(sum_of_lanes)(sums);
  }
  return total;
}

static double TYPED(squared_distance)(const void *a, const void *b, int64_t n) {
  if (!b) return TYPED(sum_of_differences)(a, NULL, 0, n, true);
  return TYPED(sum_of_differences)(a, b, 0, n, true);
}

ALWAYS_INLINE void TYPED(weigh_row)(T *out, const T *x, const lt_norm_rows *rows, T mean, T scale) {
  const T *weights = rows->weights;
  const T *biases = rows->biases;
  const int64_t n = rows->length;
  LT_VECTORISE
  for (int64_t i = 0; i < n; i++) {
    T y = (x[i] - mean) * scale;
    if (weights) y *= weights[i];
    if (biases) y += biases[i];
    out[i] = y;
  }
}

// Each pass takes a few rows, so that the processor has others to work on while one's sum is
// finished. The mean is summed from the first element, which keeps the digits of a row that is far
// from 0.
static void TYPED(normalise)(const lt_norm_rows *rows) {
  enum { AT_ONCE = 4 };
  const int64_t n = rows->length;
  const double share = 1 / (double)n;
  for (int64_t first = 0; first < rows->count; first += AT_ONCE) {
    const int64_t count = lt_min(AT_ONCE, rows->count - first);
    const T *x = (const T *)rows->in + first * n;
    T means[AT_ONCE] = {0}, scales[AT_ONCE];
    for (int64_t k = 0; rows->centres && k < count; k++)
      means[k] =
          (T)(x[k * n] + share * TYPED(sum_of_differences)(x + k * n, NULL, x[k * n], n, false));
    for (int64_t k = 0; k < count; k++)
      scales[k] = 1 / SQRT((T)(rows->eps + share * TYPED(sum_of_differences)(x + k * n, NULL,
                                                                             means[k], n, true)));
    for (int64_t k = 0; k < count; k++)
      TYPED(weigh_row)((T *)rows->out + (first + k) * n, x + k * n, rows, means[k], scales[k]);
  }
}

// These two write whole vectors, and so past the end.

ALWAYS_INLINE void TYPED(clear)(T *out, int64_t n) {
  for (int64_t i = 0; i < n; i += LANES) memset(out + i, 0, sizeof(VECTOR));
}

ALWAYS_INLINE void TYPED(copy_every)(T *out, const T *x, int64_t stride, int64_t n) {
  if (stride > 2) {
    for (int64_t i = 0; i < n; i++) out[i] = x[i * stride];
    return;
  }
  for (int64_t i = 0; i < n; i += LANES) {
    const int64_t left = (n - i - 1) * stride + 1; // elements that may be read
    VECTOR v = TYPED(load_padded)(x + i * stride, lt_min(left, LANES), (VECTOR){0});
    if (stride == 2) {
      const VECTOR next = TYPED(load_padded)(x + 2 * i + LANES,
                                             lt_max(0, lt_min(left - LANES, LANES)), (VECTOR){0});
      v = SHUFFLE(v, next, LANE_NUMBERS(VECTOR_MASK) * 2);
    }
    memcpy(out + i, &v, sizeof v);
  }
}

// What one tap meets in one row of the image, for each channel.
ALWAYS_INLINE void TYPED(gather_tap)(T *to, int64_t channel_pitch, const lt_patches *patches,
                                     int64_t row, span inside) {
  const lt_slide down = patches->down, across = patches->across;
  const int64_t count = patches->count, channels = patches->channels;
  const int64_t copied = row >= 0 && row < down.size ? inside.end - inside.begin : 0;
  const int64_t zeros = copied > 0 ? inside.begin : 0;
  const T *from = (const T *)patches->image + (copied > 0 ? row * across.size + inside.start : 0);
  for (int64_t channel = 0; channel < channels; channel++) {
    TYPED(clear)(to, zeros);
    TYPED(copy_every)(to + zeros, from, across.stride, copied);
    TYPED(clear)(to + zeros + copied, count - zeros - copied);
    from += down.size * across.size;
    to += channel_pitch;
  }
}

static void TYPED(gather_patches)(void *matrix, int64_t pitch, const lt_patches *given) {
  const lt_patches patches = *given; // which no store can then change
  const lt_slide down = patches.down, across = patches.across;
  const int64_t channel_pitch = down.taps * across.taps * pitch;
  for (int64_t tap_across = 0; tap_across < across.taps; tap_across++) {
    const span inside = span_of_tap(across, tap_across, patches.column, patches.count);
    for (int64_t tap_down = 0; tap_down < down.taps; tap_down++) {
      const int64_t top = patches.row * down.stride + tap_down * down.dilation - down.before;
      T *to = (T *)matrix + (tap_down * across.taps + tap_across) * pitch;
      for (int64_t k = 0; k < patches.rows; k++) {
        const int64_t row = top + k * down.stride;
        TYPED(gather_tap)(to + k * patches.count, channel_pitch, &patches, row, inside);
      }
    }
  }
}

// Several rows go at once, since each one's sum waits for its last step.
ALWAYS_INLINE void TYPED(filter_rows)(T *out, const T *image, const lt_filtering *how, int rows) {
  enum { MOST_ROWS = 4 };
  for (int64_t column = 0; column < how->columns; column += LANES) {
    VECTOR sums[MOST_ROWS];
    for (int k = 0; k < rows; k++) sums[k] = SPREAD((T)how->bias);
    for (int64_t tap = 0; tap < how->taps; tap++) {
      const T weight = ((const T *)how->weights)[tap];
      const T *x = image + how->offsets[tap] + column;
      for (int k = 0; k < rows; k++) sums[k] += weight * TYPED(load)(x + k * how->pitch);
    }
    const int64_t bytes = lt_min(LANES, how->columns - column) * (int64_t)sizeof(T);
    for (int k = 0; k < rows; k++)
      store_first(out + k * how->columns + column, bytes, (words)sums[k]);
  }
}

static void TYPED(filter)(void *out, const lt_filtering *given) {
  enum { AT_ONCE = 4 };
  const lt_filtering how = *given; // which no store can then change
  const T *image = how.image;
  int64_t row = 0;
  for (; row + AT_ONCE <= how.rows; row += AT_ONCE)
    TYPED(filter_rows)((T *)out + row * how.columns, image + row * how.pitch, &how, AT_ONCE);
  for (; row < how.rows; row++)
    TYPED(filter_rows)((T *)out + row * how.columns, image + row * how.pitch, &how, 1);
}

// NaN wins.
ALWAYS_INLINE T TYPED(pooled)(T a, T b, bool takes_max) {
  if (!takes_max) return a + b;
  return ((b > a) | (b != b)) ? b : a;
}

// Each result pools `taps` elements that are `apart`. Its first is `stride` after the last one's.
ALWAYS_INLINE void TYPED(pool_line)(T *out, const T *x, int64_t n, int64_t stride, int64_t taps,
                                    int64_t apart, bool takes_max) {
  const T *second = taps > 1 ? x + apart : NULL;
  LT_VECTORISE
  for (int64_t i = 0; i < n; i++)
    out[i] = second ? TYPED(pooled)(x[i * stride], second[i * stride], takes_max) : x[i * stride];
  for (int64_t tap = 2; tap < taps; tap++) {
    LT_VECTORISE
    for (int64_t i = 0; i < n; i++)
      out[i] = TYPED(pooled)(out[i], x[i * stride + tap * apart], takes_max);
  }
}

ALWAYS_INLINE void TYPED(pool_rows)(T *out, const T *image, lt_slide down, lt_slide across,
                                    bool takes_max, T *line) {
  const int64_t width = across.size, n = across.positions;
  for (int64_t row = 0; row < down.positions; row++) {
    TYPED(pool_line)
    (line, image + row * down.stride * width, width, 1, down.taps, width, takes_max);
    if (across.stride == 2) // the usual one, which is worth a loop of its own
      TYPED(pool_line)(out + row * n, line, n, 2, across.taps, 1, takes_max);
    else
      TYPED(pool_line)(out + row * n, line, n, across.stride, across.taps, 1, takes_max);
  }
}

static void TYPED(pool)(void *out, const void *image, lt_slide down, lt_slide across,
                        bool takes_max, void *scratch) {
  if (takes_max) {
    TYPED(pool_rows)(out, image, down, across, true, scratch);
    return;
  }
  TYPED(pool_rows)(out, image, down, across, false, scratch);
  const T taps = (T)(down.taps * across.taps);
  const int64_t n = down.positions * across.positions;
  for (int64_t i = 0; i < n; i++) ((T *)out)[i] /= taps;
}

static void TYPED(scale_and_shift)(void *out, const void *x, int64_t n, double scale,
                                   double shift) {
  LT_VECTORISE
  for (int64_t i = 0; i < n; i++) ((T *)out)[i] = ((const T *)x)[i] * (T)scale + (T)shift;
}

static void TYPED(scale_and_add)(void *out, const void *x, int64_t n, double scale) {
  LT_VECTORISE
  for (int64_t i = 0; i < n; i++) ((T *)out)[i] = ((T *)out)[i] * (T)scale + ((const T *)x)[i];
}

static bool TYPED(finish_distances)(void *out, const void *products, int64_t n, double square,
                                    const void *squares) {
  enum { MOST_CANCELLED = 16 }; // which loses four bits
  MASK has_left_some = 0;
  LT_VECTORISE
  for (int64_t i = 0; i < n; i++) {
    const T total = (T)square + ((const T *)squares)[i];
    const T rest = total - 2 * ((const T *)products)[i];
    const bool is_accurate = rest * MOST_CANCELLED > total; // and so neither NaN nor infinite
    const T root = SQRT(rest);
    ((T *)out)[i] = is_accurate ? root : -1;
    has_left_some |= !is_accurate;
  }
  return has_left_some != 0;
}

// `rows` is a constant in each call. It does one vector of columns, of which `n` are wanted.
ALWAYS_INLINE void TYPED(few_distances)(T *out, const T *a, const T *b, const lt_few_dims *how,
                                        int64_t n, int rows) {
  VECTOR sums[POINTS_AT_ONCE] = {0};
  for (int64_t d = 0; d < how->width; d++) {
    const VECTOR others = TYPED(load_padded)(b + d * how->columns, n, (VECTOR){0});
    for (int k = 0; k < rows; k++) {
      const VECTOR gap = a[k * how->width + d] - others;
      sums[k] += gap * gap;
    }
  }
  for (int k = 0; k < rows; k++) {
    T roots[LANES];
    TYPED(store)(roots, sums[k]);
    for (int lane = 0; lane < LANES; lane++) roots[lane] = SQRT(roots[lane]);
    TYPED(store_few)(out + k * how->pitch, n, TYPED(load)(roots));
  }
}

static void TYPED(distances_in_few_dims)(void *out, const lt_few_dims *given) {
  const lt_few_dims how = *given;
  for (int64_t row = 0; row < how.rows;) {
    const bool has_several = row + POINTS_AT_ONCE <= how.rows;
    const T *a = (const T *)how.a + row * how.width;
    T *distances = (T *)out + row * how.pitch;
    for (int64_t at = 0; at < how.columns; at += LANES) {
      const T *b = (const T *)how.b_by_columns + at;
      const int64_t n = lt_min(LANES, how.columns - at);
      if (has_several)
        TYPED(few_distances)(distances + at, a, b, &how, n, POINTS_AT_ONCE);
      else
        TYPED(few_distances)(distances + at, a, b, &how, n, 1);
    }
    row += has_several ? POINTS_AT_ONCE : 1;
  }
}

static void TYPED(install)(void) {
  lt_layers[DTYPE] = (lt_layer_loops){.normalise = TYPED(normalise),
                                      .gather_patches = TYPED(gather_patches),
                                      .filter = TYPED(filter),
                                      .pool = TYPED(pool),
                                      .scale_and_shift = TYPED(scale_and_shift),
                                      .scale_and_add = TYPED(scale_and_add),
                                      .squared_distance = TYPED(squared_distance),
                                      .finish_distances = TYPED(finish_distances),
                                      .distances_in_few_dims = TYPED(distances_in_few_dims)};
}

#undef ID
#undef T
#undef MASK
#undef SQRT
