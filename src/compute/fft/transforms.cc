// pocketfft puts several rows in the lanes of a vector, so it gains from each instruction set.
#define POCKETFFT_NO_MULTITHREADING // our pool shares out the rows
#define POCKETFFT_CACHE_SIZE 4      // plans, each about as large as its signal
#ifndef __clang__
#pragma GCC diagnostic ignored                                                                     \
    "-Wmaybe-uninitialized" // gcc's false alarms in pocketfft, on aarch64
#endif
#include <pocketfft_hdronly.h>

extern "C" {
#include "compute/fft/transforms.h"
}

namespace {

template <typename Real> void transform(const lt_fft_rows &job) {
  using Complex = std::complex<Real>;
  const pocketfft::shape_t shape = {static_cast<size_t>(job.rows), static_cast<size_t>(job.n)};
  const size_t along_rows = 1;
  const bool is_forward = job.kind == LT_FFT_FORWARD || job.kind == LT_FFT_OF_REALS;
  const Real scale = is_forward ? 1 : 1 / static_cast<Real>(job.n);
  const pocketfft::stride_t in = {job.in_pitch, job.in_step};
  const pocketfft::stride_t out = {job.out_pitch, job.out_step};
  const auto *complex_in = static_cast<const Complex *>(job.in);
  auto *complex_out = static_cast<Complex *>(job.out);
  if (job.kind == LT_FFT_OF_REALS)
    pocketfft::r2c(shape, in, out, along_rows, true, static_cast<const Real *>(job.in), complex_out,
                   scale);
  else if (job.kind == LT_FFT_TO_REALS)
    pocketfft::c2r(shape, in, out, along_rows, false, complex_in, static_cast<Real *>(job.out),
                   scale);
  else
    pocketfft::c2c(shape, in, out, {along_rows}, is_forward, complex_in, complex_out, scale);
}

bool try_to_transform(const lt_fft_rows *job) {
  try {
    if (job->is_double)
      transform<double>(*job);
    else
      transform<float>(*job);
    return true;
  } catch (const std::exception &) {
    return false;
  }
}

} // namespace

extern "C" __attribute__((visibility("default"))) const lt_fft_transform lt_fft_function =
    try_to_transform;
