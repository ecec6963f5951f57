// Loads OpenBLAS, through the openblas.so that is installed beside the core.
#include "compute/algebra/openblas.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/sibling.h"
#include "kernel/kernel.h"

lt_openblas_api lt_openblas;

static bool may_set_environment;

void lt_openblas_allow_setenv(void) { may_set_environment = true; }

// As it loads, OpenBLAS starts a thread, with a buffer, for each processor that the loading thread
// may run on. We want none yet. OPENBLAS_NUM_THREADS would say so, but setting the environment is
// not safe in a host with threads.
static void *open_on_one_processor(void) {
#ifdef __linux__
  cpu_set_t allowed, only;
  const int current = sched_getcpu();
  if (current >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    CPU_ZERO(&only);
    CPU_SET(current, &only);
    sched_setaffinity(0, sizeof only, &only);
    void *library = lt_open_sibling("openblas.so");
    sched_setaffinity(0, sizeof allowed, &allowed);
    return library;
  }
#endif
  return lt_open_sibling("openblas.so");
}

// OpenBLAS chooses its kernels by the processor's model number, and takes its oldest for a model
// that it does not know. So we name those for our instruction set, unless the user has named some.
static void *open_with_our_kernels(void) {
  static const char variable[] = "OPENBLAS_CORETYPE";
  if (!may_set_environment || lt_kernels.isa == LT_ISA_BASELINE || getenv(variable))
    return open_on_one_processor();
  setenv(variable, lt_kernels.isa == LT_ISA_AVX2 ? "Haswell" : "SkylakeX", 1);
  void *library = open_on_one_processor();
  unsetenv(variable);
  return library;
}

// Runs in a child. If OpenBLAS retries a mapping for ever, the limit on CPU time ends it.
static _Noreturn void try_loading(int report) {
  const struct rlimit one_second = {.rlim_cur = 1, .rlim_max = 1};
  setrlimit(RLIMIT_CPU, &one_second);
  open_on_one_processor();
  _exit(write(report, "", 1) == 1 ? 0 : 1);
}

// The answer comes through a pipe, because a host may reap the child before we can.
static bool child_can_load(void) {
  int ends[2];
  if (pipe(ends) != 0) return false;
  const pid_t child = fork();
  if (child == 0) try_loading(ends[1]);
  close(ends[1]);
  char byte;
  ssize_t count;
  do {
    count = read(ends[0], &byte, 1);
  } while (count < 0 && errno == EINTR);
  close(ends[0]);
  if (child > 0) waitpid(child, NULL, 0);
  return count == 1;
}

// As it loads, the OpenMP build maps a buffer for every processor, even those that it may not run
// on. We cannot know beforehand which build we have. So if there is no room for all those buffers,
// a child process tries loading first.
static bool loading_will_end(void) {
  const int64_t buffers = sysconf(_SC_NPROCESSORS_CONF) + 1; // one more for the library's own code
  return lt_has_room(buffers * LT_OPENBLAS_BUFFER) || child_can_load();
}

static lt_status refuse_for_room(void) {
  return lt_fail(LT_NO_MEMORY " for OpenBLAS, which maps %d MB to work in, and as much for each "
                              "processor if it was built with OpenMP; raise any `ulimit -v`",
                 (int)(LT_OPENBLAS_BUFFER >> 20));
}

// A host, or the system's choice among builds, may give us another library than we were built for.
static lt_status check_build(void) {
  const int bits = strstr(lt_openblas.openblas_get_config(), "USE64BITINT") ? 64 : 32;
  const int our_bits = 8 * (int)sizeof(blasint);
  if (bits != our_bits)
    return lt_fail("the OpenBLAS in this process has %d-bit integers, but lutensor was built for "
                   "%d-bit ones; build lutensor against this OpenBLAS",
                   bits, our_bits);
  if (lt_openblas.openblas_get_parallel() == OPENBLAS_OPENMP && !lt_openblas.omp_set_num_threads)
    return lt_fail("OpenBLAS was built with OpenMP, but omp_set_num_threads is not to be found; "
                   "use its pthread build");
  return LT_OK;
}

static lt_status open_library(void) {
  if (!lt_has_room(LT_OPENBLAS_BUFFER) || !loading_will_end()) return refuse_for_room();
  void *library = open_with_our_kernels();
  const lt_openblas_api *functions = library ? dlsym(library, "lt_openblas_functions") : NULL;
  if (!functions) return lt_fail("cannot load OpenBLAS: %s", dlerror());
  lt_openblas = *functions;
  *(void **)&lt_openblas.omp_get_max_threads = dlsym(library, "omp_get_max_threads");
  *(void **)&lt_openblas.omp_set_num_threads = dlsym(library, "omp_set_num_threads");
  return LT_OK;
}

// Even the smallest factorisation takes a buffer, which later calls then reuse.
static lt_status map_first_buffer(void) {
  if (!lt_has_room(LT_OPENBLAS_BUFFER)) return refuse_for_room();
  const blasint one = 1;
  blasint pivot, info;
  double matrix = 1;
  lt_openblas.dgetrf_(&one, &one, &matrix, &one, &pivot, &info);
  return LT_OK;
}

lt_status lt_openblas_load(void) {
  if (!lt_openblas.openblas_get_config) LT_TRY(open_library());
  LT_TRY(check_build());
  return map_first_buffer();
}
