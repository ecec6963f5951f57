// All that differs between instruction sets. The Makefile defines LT_ISA as the set's name.
#pragma once

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "kernel/kernel.h"

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

// Begins the function by which a file adds its loops to `table`.
#define INSTALLER(file) void PASTE(lt_install_##file##_, LT_ISA)(lt_kernel_table * table)

// For #if. With any other LT_ISA it is an undefined name, which counts as 0.
#define IS_BASELINE_baseline 1
#define IS_BASELINE PASTE(IS_BASELINE_, LT_ISA)

// For a function whose callers pass constants, so that each call becomes code of its own.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// The loop that follows has no dependence between iterations, whatever its pointers alias.
#ifdef __clang__
#define LT_VECTORISE _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define LT_VECTORISE _Pragma("GCC ivdep")
#endif

// clang unrolls by itself. The baseline has so many loops that it would slow the build.
#if IS_BASELINE || defined(__clang__)
#define LT_UNROLL
#else
#define LT_UNROLL _Pragma("GCC unroll 4")
#endif

// The loop that follows has a short, constant count.
#ifdef __clang__
#define LT_UNROLL_FULLY _Pragma("unroll")
#else
#define LT_UNROLL_FULLY _Pragma("GCC unroll 32")
#endif

// SLEEF has each function in three forms. The plain one is the quickest. In the STEADY one, a
// lane's result does not depend on the other lanes. The PORTABLE one also gives the same bits on
// every processor. STREAM_VECTOR copies one vector to aligned memory, bypassing the cache.
#if !IS_BASELINE && defined(__AVX512F__)
#define VECTOR_BYTES 64
#define INTRINSIC(name) _mm512_##name
#define SLEEF_FLOAT32(name, error) Sleef_##name##f16_##error##avx512f
#define SLEEF_FLOAT64(name, error) Sleef_##name##d8_##error##avx512f
#define STEADY(name) finz_##name
#define PORTABLE_FLOAT64(name, error) Sleef_cinz_##name##d8_##error##avx512fnofma
#define STREAM_VECTOR(to, from) _mm512_stream_si512((void *)(to), _mm512_loadu_si512(from))
#elif !IS_BASELINE
#define VECTOR_BYTES 32
#define INTRINSIC(name) _mm256_##name
#define SLEEF_FLOAT32(name, error) Sleef_##name##f8_##error##avx2
#define SLEEF_FLOAT64(name, error) Sleef_##name##d4_##error##avx2
#define STEADY(name) finz_##name
#define PORTABLE_FLOAT64(name, error) Sleef_cinz_##name##d4_##error##avx
#define STREAM_VECTOR(to, from)                                                                    \
  _mm256_stream_si256((void *)(to), _mm256_loadu_si256((void *)(from)))
#elif defined(__x86_64__)
#define VECTOR_BYTES 16
#define SLEEF_FLOAT32(name, error) Sleef_##name##f4_##error##sse2
#define SLEEF_FLOAT64(name, error) Sleef_##name##d2_##error##sse2
#define STEADY(name) cinz_##name
#define PORTABLE_FLOAT64(name, error) Sleef_cinz_##name##d2_##error##sse2
#define STREAM_VECTOR(to, from) _mm_stream_si128((void *)(to), _mm_loadu_si128((void *)(from)))
#elif defined(__aarch64__)
#define VECTOR_BYTES 16
#define SLEEF_FLOAT32(name, error) Sleef_##name##f4_##error##advsimd
#define SLEEF_FLOAT64(name, error) Sleef_##name##d2_##error##advsimd
#define STEADY(name) finz_##name
#define PORTABLE_FLOAT64(name, error) Sleef_cinz_##name##d2_##error##advsimdnofma
#else
#define VECTOR_BYTES 16
#define SLEEF_FLOAT32(name, error) Sleef_##name##f4_##error
#define SLEEF_FLOAT64(name, error) Sleef_##name##d2_##error
#define STEADY(name) name
#define PORTABLE_FLOAT64(name, error) Sleef_##name##d2_##error
#endif

// MIN and MAX give their second operand if either is NaN.
#ifdef INTRINSIC
#define FMA_FLOAT32 INTRINSIC(fmadd_ps)
#define FMA_FLOAT64 INTRINSIC(fmadd_pd)
#define MIN_FLOAT32 INTRINSIC(min_ps)
#define MIN_FLOAT64 INTRINSIC(min_pd)
#define MAX_FLOAT32 INTRINSIC(max_ps)
#define MAX_FLOAT64 INTRINSIC(max_pd)
#define SQRT_FLOAT32 INTRINSIC(sqrt_ps)
#define SQRT_FLOAT64 INTRINSIC(sqrt_pd)
#define FLOOR_FLOAT32 INTRINSIC(floor_ps)
#define FLOOR_FLOAT64 INTRINSIC(floor_pd)
#endif

// Whether a comparison of vectors holds in any lane.
typedef int64_t words __attribute__((vector_size(VECTOR_BYTES)));
#define ANY_LANE(mask) any_word((words)(mask))

static inline bool any_word(words w) {
#if VECTOR_BYTES == 64
  return _mm512_test_epi64_mask((__m512i)w, (__m512i)w) != 0;
#elif VECTOR_BYTES == 32
  return !_mm256_testz_si256((__m256i)w, (__m256i)w);
#else
  return (w[0] | w[1]) != 0;
#endif
}

// In a body that is included once per dtype: `name`, made unique to the dtype ID.
#define TYPED(name) PASTE(name##_, ID)
#define DTYPE PASTE(LT_, ID)

// In such a body: how many elements of its C type T fill a vector.
#define LANES ((int64_t)(VECTOR_BYTES / sizeof(T)))

// The kinds, in a form that #if can test. A body's includer defines KIND as one of them.
#define BOOLEAN 1
#define UNSIGNED 2
#define SIGNED 3
#define FLOATING 4
