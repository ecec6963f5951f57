// Neural layers, with PyTorch's layouts. Each takes a tensor with any leading dims, or a batch.
#pragma once

#include "tensor/tensor.h"

// Over the last dim. `weights` and `biases` are plain vectors, or NULL.
typedef struct {
  const lt_tensor *weights, *biases;
  double eps;
  bool centres;
} lt_norm_request;

lt_status lt_normalise(lt_tensor *result, const lt_tensor *x, lt_norm_request request);

enum { LT_SAME_PADDING = -1 }; // as much as keeps the size

// Each pair is for the rows and then the columns of an image. A signal is an image of one row.
typedef struct {
  int dims; // that the window slides along: 1 or 2
  int64_t taps[2], stride[2], dilation[2], padding[2];
} lt_window;

typedef struct {
  lt_window window;                  // whose taps come from the weights
  const lt_tensor *weights, *biases; // plain; the second may be NULL
  int64_t groups;
} lt_convolution;

lt_status lt_convolve(lt_tensor *result, const lt_tensor *x, lt_convolution request);
lt_status lt_pool_images(lt_tensor *result, const lt_tensor *x, lt_window window, bool takes_max);

typedef struct {
  const lt_tensor *mask; // or NULL
  bool is_causal;
  double scale; // or NaN, for 1 / sqrt of the width
} lt_attention_request;

lt_status lt_attend(lt_tensor *result, const lt_tensor *q, const lt_tensor *k, const lt_tensor *v,
                    lt_attention_request request);

// From each row of a to each row of b.
lt_status lt_distances(lt_tensor *result, const lt_tensor *a, const lt_tensor *b);
