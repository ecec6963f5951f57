// The elementwise loops: kernel/ops.h, expanded for each dtype.
#include <math.h>
#include <sleef.h>
#include <string.h>

#include "base/half.h"
#include "kernel/loops/quick.h"
#include "kernel/loops/terms.h"

// For each rule: the C types of the result and of the first two operands.
#define TYPES_SAME T, T, T
#define TYPES_COUNTED T, T, T
#define TYPES_SUMMED T, T, T
#define TYPES_REAL T, T, T
#define TYPES_LOGIC T, T, T
#define TYPES_TEST uint8_t, T, T
#define TYPES_COMPARE uint8_t, T, T
#define TYPES_NEAR uint8_t, T, T
#define TYPES_CHOICE T, uint8_t, T
#define TYPES_FILL T, T, uint8_t

// Every loop names four operands. Those that the operation lacks repeat its last one, and the
// compiler drops their loads.
#define OPERAND(k, operands) in[(k) < (operands) ? (k) : (operands)-1]

// A loop whose body takes single elements, which the compiler vectorises. R, A and B are the types
// of the result and of the first two operands. TYPED_LOOP lets TYPES_rule expand into those three.
#define ELEMENT_LOOP(name, operands, rule, body) TYPED_LOOP(name, operands, body, TYPES_##rule)
#define TYPED_LOOP(...) LOOP_OF_TYPES(__VA_ARGS__)
#define LOOP_OF_TYPES(name, operands, body, R, A, B)                                               \
  static void TYPED(name##_loop)(void *out, const void *const *in, int64_t n) {                    \
    const A *as = in[0];                                                                           \
    const B *bs = OPERAND(1, operands);                                                            \
    const T *cs = OPERAND(2, operands);                                                            \
    const T *ds = OPERAND(3, operands);                                                            \
    LT_VECTORISE                                                                                   \
    LT_UNROLL                                                                                      \
    for (int64_t i = 0; i < n; i++) {                                                              \
      A a = as[i];                                                                                 \
      B b = bs[i];                                                                                 \
      T c = cs[i];                                                                                 \
      T d = ds[i];                                                                                 \
      (void)a;                                                                                     \
      (void)b;                                                                                     \
      (void)c;                                                                                     \
      (void)d;                                                                                     \
      ((R *)out)[i] = STORED(body);                                                                \
    }                                                                                              \
  }

#define VECTOR TYPED(vector)

// A loop whose body takes whole vectors.
#define LANEWISE_LOOP(name, operands, rule, body)                                                  \
  static void TYPED(name##_loop)(void *out, const void *const *in, int64_t n) {                    \
    const T *as = in[0];                                                                           \
    const T *bs = OPERAND(1, operands);                                                            \
    for (int64_t i = 0; i + LANES <= n; i += LANES) {                                              \
      const VECTOR a = TYPED(load)(as + i);                                                        \
      const VECTOR b = TYPED(load)(bs + i);                                                        \
      (void)b;                                                                                     \
      TYPED(store)((T *)out + i, body);                                                            \
    }                                                                                              \
    TYPED(finish)(TYPED(name##_loop), LANES, out, as, bs, n);                                      \
  }

// A loop that tries the quick form, and runs the body where that gives NaN. A function of one NaN
// is NaN, so missing values need no second try.
#ifdef FMA_FLOAT32
#define QUICK_LOOP(name, operands, rule, body)                                                     \
  ALWAYS_INLINE VECTOR TYPED(try_##name)(VECTOR a, VECTOR b) {                                     \
    (void)b;                                                                                       \
    return PASTE(CALL_WITH_, operands)(TYPED(quick_##name), a, b);                                 \
  }                                                                                                \
  static __attribute__((noinline)) VECTOR TYPED(mend_##name)(VECTOR result, VECTOR a, VECTOR b) {  \
    (void)b;                                                                                       \
    const words is_missing = (operands) == 1 ? (words)(a != a) : (words){0};                       \
    const words is_open = (words)(result != result) & ~is_missing;                                 \
    result = TYPED(blend)(is_missing, a, result);                                                  \
    return ANY_LANE(is_open) ? TYPED(blend)(is_open, body, result) : result;                       \
  }                                                                                                \
  static void TYPED(name##_loop)(void *out, const void *const *in, int64_t n) {                    \
    const T *bs = OPERAND(1, operands);                                                            \
    TYPED(run_quick)(TYPED(try_##name), TYPED(mend_##name), out, in[0], bs, n, CONSTANT_NEITHER);  \
    TYPED(finish)(TYPED(name##_loop), AT_ONCE * LANES, out, in[0], bs, n);                         \
  }
#else
#define QUICK_LOOP LANEWISE_LOOP
#endif

#define CALL_WITH_1(function, a, b) function(a)
#define CALL_WITH_2(function, a, b) function(a, b)

// The vectors in a group of a quick loop. Each step of a formula waits for the one before, so the
// processor needs several vectors to keep busy.
enum { AT_ONCE = 4 };

// In bytes. A quick loop fetches its own memory as it goes, so that the wait overlaps its work.
enum { PREFETCH_AHEAD = 2048 };

typedef enum { CONSTANT_NEITHER, CONSTANT_A, CONSTANT_B } constant_operand;

// Loops that are written out, of which the second runs quick forms.
#define OWN_LOOP(...)
#define OWN_QUICK_LOOP(...)

#define NO_LOOP(...)

#define ELEMENT_ENTRY(name) table->map[LT_OP_##name][DTYPE] = TYPED(name##_loop);
#define LANEWISE_ENTRY ELEMENT_ENTRY
#ifdef FMA_FLOAT32
#define QUICK_ENTRY(name)                                                                          \
  ELEMENT_ENTRY(name)                                                                              \
  table->map_prefetches[LT_OP_##name][DTYPE] = true;
#else
#define QUICK_ENTRY ELEMENT_ENTRY
#endif
#define OWN_ENTRY ELEMENT_ENTRY
#define OWN_QUICK_ENTRY QUICK_ENTRY
#define NO_ENTRY(name)

// map_body.h defines FOR_ALL, FOR_NUMBER and so on as one of those kinds of loop.
#define DEFINE_LOOP(name, form, domain, rule, body, help)                                          \
  PASTE(FOR_##domain, _LOOP)(name, LT_OPERANDS_OF(form), rule, body)
#define ADD_ENTRY(name, form, domain, ...) PASTE(FOR_##domain, _ENTRY)(name)

// 1, 0 or -1. As a function with `if`s, it compiles to longer vector loops for floats.
#define SIGN(a) (T)((a) > 0 ? 1 : (a) == 0 ? 0 : -1)

// Adding a ROUNDER to a small whole number leaves it in the low bits, as an integer. That cannot
// trap, and before AVX-512 there is no vector instruction to convert 64-bit integers.
#define FLOAT_ROUNDER 0x1.8p23F
#define DOUBLE_ROUNDER 0x1.8p52

#define ID BOOL
#define T uint8_t
#define KIND BOOLEAN
#include "kernel/loops/map_body.h"

#define ID UINT8
#define T uint8_t
#define WIDTH 8
#define KIND UNSIGNED
#include "kernel/loops/map_body.h"

#define ID INT8
#define T int8_t
#define WIDTH 8
#define KIND SIGNED
#include "kernel/loops/map_body.h"

#define ID INT16
#define T int16_t
#define WIDTH 16
#define KIND SIGNED
#include "kernel/loops/map_body.h"

#define ID INT32
#define T int32_t
#define WIDTH 32
#define KIND SIGNED
#include "kernel/loops/map_body.h"

#define ID INT64
#define T int64_t
#define WIDTH 64
#define KIND SIGNED
#include "kernel/loops/map_body.h"

#define ID FLOAT32
#define T float
#define KIND FLOATING
#define LIBM(name) name##f
#define SAME_WIDTH int32_t
#include "kernel/loops/map_body.h"

#define ID FLOAT64
#define T double
#define KIND FLOATING
#define LIBM(name) name
#define SAME_WIDTH int64_t
#include "kernel/loops/map_body.h"

// Where SLEEF's log1p would overflow, adding 1 changes nothing.
static inline vector_FLOAT64 portable_log1p_of(vector_FLOAT64 a) {
  vector_FLOAT64 result = PORTABLE_FLOAT64(log1p, u10)(a);
  if (!ANY_LANE(a > 1e300)) return result;
  for (size_t i = 0; i < sizeof a / sizeof a[0]; i++)
    if (a[i] > 1e300) result[i] = PORTABLE_FLOAT64(log, u10)(a)[i];
  return result;
}

// The operations whose usual loops may differ in the last bit between instruction sets.
// clang-format off
#define PORTABLE_UNARY(X, name) X(name, 1, PORTABLE_FLOAT64(name, u10)(a))
#define PORTABLE_OPS(X) \
  PORTABLE_UNARY(X, exp) PORTABLE_UNARY(X, expm1) PORTABLE_UNARY(X, erf) \
  PORTABLE_UNARY(X, log) PORTABLE_UNARY(X, log2) PORTABLE_UNARY(X, log10) \
  PORTABLE_UNARY(X, sin) PORTABLE_UNARY(X, cos) PORTABLE_UNARY(X, tan) \
  PORTABLE_UNARY(X, asin) PORTABLE_UNARY(X, acos) PORTABLE_UNARY(X, atan) \
  PORTABLE_UNARY(X, sinh) PORTABLE_UNARY(X, cosh) PORTABLE_UNARY(X, tanh) \
  PORTABLE_UNARY(X, atanh) \
  X(asinh, 1, TYPED(beyond)(1e150, asinh, a, PORTABLE_FLOAT64(asinh, u10)(a))) \
  X(acosh, 1, TYPED(beyond)(1e150, acosh, a, PORTABLE_FLOAT64(acosh, u10)(a))) \
  X(erfinv, 1, ERFINV(PORTABLE_FLOAT64, a)) \
  X(lgamma, 1, LGAMMA(PORTABLE_FLOAT64, a)) \
  X(logaddexp, 2, LOGADDEXP(PORTABLE_FLOAT64, a, b)) \
  X(log1p, 1, portable_log1p_of(a)) \
  X(sqrt, 1, TYPED(root)(a)) \
  X(rsqrt, 1, 1 / TYPED(root)(a)) \
  X(sigmoid, 1, 1 / (1 + PORTABLE_FLOAT64(exp, u10)(-a))) \
  X(pow, 2, PORTABLE_FLOAT64(pow, u10)(a, b)) \
  X(atan2, 2, PORTABLE_FLOAT64(atan2, u10)(a, b)) \
  X(hypot, 2, PORTABLE_FLOAT64(hypot, u05)(a, b))
// clang-format on

#define PORTABLE_LOOP(name, operands, body) LANEWISE_LOOP(portable_##name, operands, REAL, body)
#define INSTALL_PORTABLE(name, operands, body)                                                     \
  table->portable[LT_OP_##name] = portable_##name##_loop_FLOAT64;

#define ID FLOAT64
#define T double
PORTABLE_OPS(PORTABLE_LOOP)
#undef ID
#undef T

// The less common dtypes have only baseline loops, which keeps the build short.
#if IS_BASELINE
#define ID UINT16
#define T uint16_t
#define WIDTH 16
#define KIND UNSIGNED
#include "kernel/loops/map_body.h"

#define ID UINT32
#define T uint32_t
#define WIDTH 32
#define KIND UNSIGNED
#include "kernel/loops/map_body.h"

#define ID UINT64
#define T uint64_t
#define WIDTH 64
#define KIND UNSIGNED
#include "kernel/loops/map_body.h"
#endif

INSTALLER(map) {
  install_BOOL(table);
  install_UINT8(table);
  install_INT8(table);
  install_INT16(table);
  install_INT32(table);
  install_INT64(table);
  install_FLOAT32(table);
  install_FLOAT64(table);
#if IS_BASELINE
  for (int op = 0; op < LT_OP_COUNT; op++) table->portable[op] = table->map[op][LT_FLOAT64];
#endif
  PORTABLE_OPS(INSTALL_PORTABLE)
#if IS_BASELINE
  install_UINT16(table);
  install_UINT32(table);
  install_UINT64(table);
#endif
}
