// Fourier transforms of tensors and batches.
#pragma once

#include "compute/fft/fourier.h"
#include "tensor/tensor.h"

enum { LT_USUAL_LENGTH = -1 }; // for `n`: the one that suits each signal

typedef struct {
  lt_fft_kind kind;
  lt_extent n;
  lt_extent hop;          // 0, unless it is cut into frames
  const lt_array *window; // or NULL
} lt_signal_request;

lt_status lt_transform_tensor(lt_tensor *result, const lt_tensor *x, lt_signal_request request);
