// Fourier transforms along the rows of arrays. A complex array is a float one with a last dim of 2.
#pragma once

#include "array/array.h"
#include "compute/fft/transforms.h"

typedef struct {
  lt_fft_kind kind;
  int64_t n;              // the signal's length. A row is cut, or padded with zeros, to suit that
  int64_t hop;            // if not 0, each row is cut into frames of n that start so far apart
  const lt_array *window; // n numbers that multiply each frame; or NULL
} lt_fourier;

static inline bool lt_takes_complex(lt_fft_kind kind) { return kind != LT_FFT_OF_REALS; }

// `out` is contiguous, and has the leading dims of x.
lt_status lt_transform(const lt_array *out, const lt_array *x, lt_fourier how);
