// The interpreter of formulas, for each float.
#include <string.h>

#include "kernel/formulas.h"
#include "kernel/loops/lanes.h"

// The vectors of the running value. So many pay for choosing each instruction, and still leave some
// registers free.
enum { VECTORS = 8 };

#define EACH_VECTOR LT_UNROLL_FULLY for (int64_t k = 0; k < VECTORS; k++)

// Both move the first few lanes of a vector.
#if VECTOR_BYTES == 64
#define BYTE_MASK(x, lanes) _bzhi_u64(~(uint64_t)0, (lanes) * sizeof *(x))
#define LOAD_LANES(v, x, lanes) ((v) = (VECTOR)_mm512_maskz_loadu_epi8(BYTE_MASK(x, lanes), x))
#define STORE_LANES(x, v, lanes) _mm512_mask_storeu_epi8(x, BYTE_MASK(x, lanes), (__m512i)(v))
#else
static __attribute__((noinline)) words load_bytes(const void *x, size_t bytes) {
  words v = {0};
  memcpy(&v, x, bytes);
  return v;
}

static __attribute__((noinline)) void store_bytes(void *x, words v, size_t bytes) {
  memcpy(x, &v, bytes);
}

#define LOAD_LANES(v, x, lanes) ((v) = (VECTOR)load_bytes(x, (lanes) * sizeof *(x)))
#define STORE_LANES(x, v, lanes) store_bytes(x, (words)(v), (lanes) * sizeof *(x))
#endif

// The sum or the product of two NaNs is the first of them. The compiler would feel free to swap the
// operands, and the sign of such a NaN would then depend on how a chain was cut into formulas.
#if VECTOR_BYTES > 16
#define IN_ORDER(name, a, b)                                                                       \
  ({                                                                                               \
    VECTOR result;                                                                                 \
    __asm__("v" name SUFFIX " %2, %1, %0" : "=v"(result) : "v"(a), "vm"(b));                       \
    result;                                                                                        \
  })
#elif defined(__x86_64__)
#define IN_ORDER(name, a, b)                                                                       \
  ({                                                                                               \
    VECTOR result = a;                                                                             \
    __asm__(name SUFFIX " %1, %0" : "+x"(result) : "x"(b));                                        \
    result;                                                                                        \
  })
#endif

#ifdef IN_ORDER
#define SUM(a, b) IN_ORDER("add", a, b)
#define PRODUCT(a, b) IN_ORDER("mul", a, b)
#else
#define SUM(a, b) ((a) + (b))
#define PRODUCT(a, b) ((a) * (b))
#endif

#define ID FLOAT32
#define T float
#define SUFFIX "ps"
#include "kernel/loops/formula_body.h"

#define ID FLOAT64
#define T double
#define SUFFIX "pd"
#include "kernel/loops/formula_body.h"

INSTALLER(formula) {
  (void)table;
  lt_formula_loops[LT_FLOAT32] = run_FLOAT32;
  lt_formula_loops[LT_FLOAT64] = run_FLOAT64;
}
