// The face of fft_baseline.so and its like, which are pocketfft built for each instruction set.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { LT_FFT_FORWARD, LT_FFT_INVERSE, LT_FFT_OF_REALS, LT_FFT_TO_REALS } lt_fft_kind;

// Rows of signals. A complex number is two floats. The spectrum of n reals has n / 2 + 1 of those.
typedef struct {
  lt_fft_kind kind;
  bool is_double;
  int64_t rows, n;
  const void *in;
  void *out;
  int64_t in_pitch, out_pitch; // bytes from one row to the next
  int64_t in_step, out_step;   // and from one number of a row to the next
} lt_fft_rows;

// Gives false if it lacked memory. Each library has one, under the name lt_fft_function.
typedef bool (*lt_fft_transform)(const lt_fft_rows *rows);
