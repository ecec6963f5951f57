// Probes for instruction sets and cores.
#include "base/cpu.h"

#ifdef LT_WIDE_KERNELS
#include <cpuid.h>
#endif
#include <sched.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/quota.h"

const char *const lt_isa_names[LT_ISA_COUNT] = {"baseline", "avx2", "avx512"};

#ifdef LT_WIDE_KERNELS
// Not every compiler's __builtin_cpu_supports knows this one.
static bool converts_halves(void) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
}
#endif

lt_isa lt_cpu_best_isa(void) {
#ifdef LT_WIDE_KERNELS
#define HAS(feature) __builtin_cpu_supports(feature)
  if (!(HAS("avx2") && HAS("fma") && HAS("bmi2") && converts_halves())) return LT_ISA_BASELINE;
  if (!(HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl")))
    return LT_ISA_AVX2;
  return LT_ISA_AVX512;
#else
  return LT_ISA_BASELINE;
#endif
}

static int64_t cores_in_affinity(void) {
#ifdef __linux__
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) == 0) return CPU_COUNT(&set);
#endif
  return sysconf(_SC_NPROCESSORS_ONLN);
}

int lt_cpu_cores(void) { return (int)lt_max(1, lt_min(cores_in_affinity(), lt_own_quota().cores)); }
