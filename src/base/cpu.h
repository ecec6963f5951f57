// What the processor offers.
#pragma once

#include <stdint.h>

// `make ISAS=baseline` leaves out the loops of the wider sets, for a quicker build.
#if defined(__x86_64__) && !defined(LT_BASELINE_ONLY)
#define LT_WIDE_KERNELS
#endif

enum { LT_CACHE_LINE = 64 };

enum { LT_BYTES_AHEAD = 2048 }; // how far a loop prefetches, as it goes along an array

// Asks for memory that will soon be read. It need not exist.
static inline void lt_prefetch(const char *bytes, int64_t size) {
  for (int64_t at = 0; at < size; at += LT_CACHE_LINE) __builtin_prefetch(bytes + at);
  __asm__ volatile(""); // gcc drops a call to a function that does nothing but prefetch
}

// Each one includes those before it.
typedef enum { LT_ISA_BASELINE, LT_ISA_AVX2, LT_ISA_AVX512, LT_ISA_COUNT } lt_isa;

extern const char *const lt_isa_names[LT_ISA_COUNT];

lt_isa lt_cpu_best_isa(void);

// The cores that this process may keep busy, given its affinity and any container quota.
int lt_cpu_cores(void);
