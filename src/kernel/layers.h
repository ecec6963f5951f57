// The inner loops of neural layers, for float32 and float64.
#pragma once

#include "base/dtype.h"

// Rows that are scaled to a mean square of 1, and then weighed. They lie one after another.
typedef struct {
  const void *in;
  void *out;
  int64_t count, length;
  const void *weights, *biases; // one for each column; either may be NULL
  double eps;
  bool centres; // the mean is subtracted first
} lt_norm_rows;

// How a window moves along one dim of an image.
typedef struct {
  int64_t size; // of the image
  int64_t taps; // of the window
  int64_t stride, dilation;
  int64_t before;    // zeros that come before the image
  int64_t positions; // that the window takes
} lt_slide;

// Some rows of windows, in contiguous channels.
typedef struct {
  const void *image;
  int64_t channels;
  lt_slide down, across;
  int64_t row, column; // the position of the first window
  int64_t rows, count; // and how many windows there are in each
} lt_patches;

// One channel of a convolution that reads just one. Its image has its padding, and LT_PATCH_SLACK.
typedef struct {
  const void *image, *weights;
  const int64_t *offsets; // in the image, from a window's first tap to each
  int64_t taps;
  int64_t rows, columns; // of windows, which are next to each other in a row
  int64_t pitch;         // in the image, from a row of windows to the next
  double bias;
} lt_filtering;

// Two sets of points, whose distances make a matrix.
typedef struct {
  const void *a;            // {rows, width}
  const void *b_by_columns; // {width, columns}
  int64_t rows, columns, width;
  int64_t pitch; // from one row of the distances to the next
} lt_few_dims;

enum { LT_PATCH_SLACK = 16 }; // elements past the patches that may be written

typedef struct {
  void (*normalise)(const lt_norm_rows *rows);

  // Makes each window a column of a matrix whose rows are `pitch` apart.
  void (*gather_patches)(void *matrix, int64_t pitch, const lt_patches *patches);

  void (*filter)(void *out, const lt_filtering *how);

  // Pools a whole image. `scratch` has room for one of its rows.
  void (*pool)(void *out, const void *image, lt_slide down, lt_slide across, bool takes_max,
               void *scratch);

  // out = x * scale + shift, and out = out * scale + x.
  void (*scale_and_shift)(void *out, const void *x, int64_t n, double scale, double shift);
  void (*scale_and_add)(void *out, const void *x, int64_t n, double scale);

  double (*squared_distance)(const void *a, const void *b, int64_t n); // b may be NULL, for zeros

  // Turns the products of one vector with n others into their distances, given their squared
  // lengths. It leaves -1 where that would lose too many digits, and gives whether it did so.
  bool (*finish_distances)(void *out, const void *products, int64_t n, double square,
                           const void *squares);

  void (*distances_in_few_dims)(void *out, const lt_few_dims *points);
} lt_layer_loops;

extern lt_layer_loops lt_layers[LT_DTYPE_COUNT];
