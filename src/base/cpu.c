// Probes for instruction sets and cores.
#include "base/cpu.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/integer.h"

const char *const lt_isa_names[LT_ISA_COUNT] = {"baseline", "avx2", "avx512"};

lt_isa lt_cpu_best_isa(void) {
#ifdef LT_WIDE_KERNELS
#define HAS(feature) __builtin_cpu_supports(feature)
  if (!(HAS("avx2") && HAS("fma") && HAS("bmi2"))) return LT_ISA_BASELINE;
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

// The file holds a quota and a period, or "max" and a period.
static int64_t cores_in_quota(void) {
  FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
  if (!file) return INT64_MAX;
  char line[64] = "", *rest = line;
  int64_t quota = fgets(line, sizeof line, file) ? strtoll(line, &rest, 10) : 0;
  int64_t period = strtoll(rest, NULL, 10);
  fclose(file);
  return quota > 0 && period > 0 ? lt_ceil_div(quota, period) : INT64_MAX;
}

int lt_cpu_cores(void) { return (int)lt_max(1, lt_min(cores_in_affinity(), cores_in_quota())); }
