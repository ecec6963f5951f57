// The elementwise operations, one row each. Loops, functions, methods and in-place forms follow.
#pragma once

#include <stdbool.h>

// X(name, form, domain, rule, body, help)
//
// The form is how it is called; see LT_FORM_UNARY and the rest.
// The domain is the dtypes that get a loop:
//   ALL, NUMBER (no bool), FLOAT, INTEGER, BITS (integers and bool), BOOL,
//   MATHS (floats; the body takes vectors, and does what loops/quick_body.h leaves),
//   DIVIDE and POWER (MATHS, and integers too).
// The rule gives the dtypes of the operands and of the result; see lt_op_rule.
// The body is an expression in the operands a, b, c and d. Its helpers are in loops/map_body.h.
// clang-format off
#define LT_PUBLIC_OPS(X) \
  X(neg,         UNARY,  NUMBER,  SAME,    -a,                           "-x") \
  X(abs,         UNARY,  ALL,     SAME,    ABS(a),                       "the absolute value") \
  X(sign,        UNARY,  NUMBER,  SAME,    ISNAN(a) ? a : SIGN(a),       "-1, 0 or 1") \
  X(square,      UNARY,  NUMBER,  COUNTED, a * a,                        "x * x") \
  X(reciprocal,  UNARY,  FLOAT,   REAL,    1 / a,                        "1 / x") \
  X(sqrt,        UNARY,  MATHS,   REAL,    TYPED(root)(a),               "the square root") \
  X(rsqrt,       UNARY,  MATHS,   REAL,    1 / TYPED(root)(a),           "1 / sqrt(x)") \
  X(exp,         UNARY,  MATHS,   REAL,    SLEEF_TO(709, exp, a),        "e ^ x") \
  X(expm1,       UNARY,  MATHS,   REAL,    SLEEF(expm1, u10)(a),         "e ^ x - 1, accurate near 0") \
  X(log,         UNARY,  MATHS,   REAL,    SLEEF(log, u10)(a),           "the natural logarithm") \
  X(log1p,       UNARY,  MATHS,   REAL,    SLEEF_TO(1e37, log1p, a),     "log(1 + x), accurate near 0") \
  X(log2,        UNARY,  MATHS,   REAL,    SLEEF(log2, u10)(a),          "the logarithm to base 2") \
  X(log10,       UNARY,  MATHS,   REAL,    SLEEF(log10, u10)(a),         "the logarithm to base 10") \
  X(sin,         UNARY,  MATHS,   REAL,    SLEEF_STEADY(sin, a),         "the sine") \
  X(cos,         UNARY,  MATHS,   REAL,    SLEEF_STEADY(cos, a),         "the cosine") \
  X(tan,         UNARY,  MATHS,   REAL,    SLEEF_STEADY(tan, a),         "the tangent") \
  X(asin,        UNARY,  MATHS,   REAL,    SLEEF(asin, u10)(a),          "the inverse sine") \
  X(acos,        UNARY,  MATHS,   REAL,    SLEEF(acos, u10)(a),          "the inverse cosine") \
  X(atan,        UNARY,  MATHS,   REAL,    SLEEF(atan, u10)(a),          "the inverse tangent") \
  X(sinh,        UNARY,  MATHS,   REAL,    SLEEF_TO(88, sinh, a),        "the hyperbolic sine") \
  X(cosh,        UNARY,  MATHS,   REAL,    SLEEF_TO(88, cosh, a),        "the hyperbolic cosine") \
  X(tanh,        UNARY,  MATHS,   REAL,    SLEEF(tanh, u35)(a),          "the hyperbolic tangent") \
  X(asinh,       UNARY,  MATHS,   REAL,    SLEEF_TO(1e18, asinh, a),     "the inverse hyperbolic sine") \
  X(acosh,       UNARY,  MATHS,   REAL,    SLEEF_TO(1e18, acosh, a),     "the inverse hyperbolic cosine") \
  X(atanh,       UNARY,  MATHS,   REAL,    SLEEF(atanh, u10)(a),         "the inverse hyperbolic tangent") \
  X(erf,         UNARY,  MATHS,   REAL,    SLEEF(erf, u10)(a),           "the error function") \
  X(erfinv,      UNARY,  MATHS,   REAL,    ERFINV(SLEEF, a),             "the inverse of the error function") \
  X(lgamma,      UNARY,  MATHS,   REAL,    LGAMMA(SLEEF, a),             "log |gamma(x)|") \
  X(sigmoid,     UNARY,  MATHS,   REAL,    1 / (1 + EXP(-a)),            "1 / (1 + e ^ -x)") \
  X(relu,        UNARY,  NUMBER,  SUMMED,  TYPED(maximum)(a, 0),         "maximum(x, 0)") \
  X(floor,       UNARY,  ALL,     SAME,    WHOLE(floor, a),              "rounded down") \
  X(ceil,        UNARY,  ALL,     SAME,    WHOLE(ceil, a),               "rounded up") \
  X(round,       UNARY,  ALL,     SAME,    WHOLE(rint, a),               "rounded, with ties to even") \
  X(trunc,       UNARY,  ALL,     SAME,    WHOLE(trunc, a),              "rounded towards zero") \
  X(isnan,       UNARY,  ALL,     TEST,    ISNAN(a),                     "whether x is NaN") \
  X(isinf,       UNARY,  ALL,     TEST,    ISINF(a),                     "whether x is infinite") \
  X(isfinite,    UNARY,  ALL,     TEST,    !(ISNAN(a) | ISINF(a)),       "neither NaN nor infinite") \
  X(signbit,     UNARY,  ALL,     TEST,    SIGNBIT(a),                   "whether x is negative, or is -0") \
  X(logical_not, UNARY,  BOOL,    LOGIC,   a ^ 1,                        "whether x is zero") \
  X(bitwise_not, UNARY,  BITS,    SAME,    INVERT(a),                    "every bit flipped") \
  X(add,         BINARY, ALL,     SAME,    a + b,                        "a + b") \
  X(sub,         BINARY, NUMBER,  SAME,    a - b,                        "a - b") \
  X(mul,         BINARY, ALL,     SAME,    a * b,                        "a * b") \
  X(div,         BINARY, FLOAT,   REAL,    a / b,                        "a / b, as floats") \
  X(idiv,        BINARY, DIVIDE,  COUNTED, TYPED(quotient)(a, b),        "a / b, rounded down") \
  X(mod,         BINARY, DIVIDE,  COUNTED, TYPED(modulo)(a, b),          "a % b, with the sign of b") \
  X(pow,         BINARY, POWER,   COUNTED, TYPED(power)(a, b),           "a ^ b") \
  X(atan2,       BINARY, MATHS,   REAL,    SLEEF(atan2, u10)(a, b),      "the angle of the point (b, a)") \
  X(hypot,       BINARY, MATHS,   REAL,    SLEEF(hypot, u05)(a, b),      "sqrt(a * a + b * b)") \
  X(logaddexp,   BINARY, MATHS,   REAL,    LOGADDEXP(SLEEF, a, b),       "log(e ^ a + e ^ b), without overflow") \
  X(copysign,    BINARY, FLOAT,   REAL,    LIBM(copysign)(a, b),         "a with the sign of b") \
  X(nextafter,   BINARY, FLOAT,   REAL,    TYPED(next_after)(a, b),      "the next float after a, towards b") \
  X(minimum,     BINARY, ALL,     SAME,    TYPED(minimum)(a, b),         "the smaller; NaN propagates") \
  X(maximum,     BINARY, ALL,     SAME,    TYPED(maximum)(a, b),         "the larger; NaN propagates") \
  X(eq,          BINARY, ALL,     COMPARE, a == b,                       "a == b") \
  X(ne,          BINARY, ALL,     COMPARE, a != b,                       "a ~= b") \
  X(lt,          BINARY, ALL,     COMPARE, a < b,                        "a < b") \
  X(le,          BINARY, ALL,     COMPARE, a <= b,                       "a <= b") \
  X(gt,          BINARY, ALL,     COMPARE, a > b,                        "a > b") \
  X(ge,          BINARY, ALL,     COMPARE, a >= b,                       "a >= b") \
  X(logical_and, BINARY, BOOL,    LOGIC,   a & b,                        "whether both are non-zero") \
  X(logical_or,  BINARY, BOOL,    LOGIC,   a | b,                        "whether either is non-zero") \
  X(logical_xor, BINARY, BOOL,    LOGIC,   a ^ b,                        "whether just one is non-zero") \
  X(bitwise_and, BINARY, BITS,    SAME,    a & b,                        "the bits set in both") \
  X(bitwise_or,  BINARY, BITS,    SAME,    a | b,                        "the bits set in either") \
  X(bitwise_xor, BINARY, BITS,    SAME,    a ^ b,                        "the bits set in just one") \
  X(shift_left,  BINARY, INTEGER, COUNTED, TYPED(shift_left)(a, b),      "a moved up by b bits") \
  X(shift_right, BINARY, INTEGER, COUNTED, TYPED(shift_right)(a, b),     "a moved down by b bits") \
  X(where,       WHERE,  ALL,     CHOICE,  a ? b : c,                    "a where cond holds, else b") \
  X(masked_fill, MASK,   ALL,     FILL,    b ? c : a,                    "value where mask holds") \
  X(fill_nan,    VALUE,  ALL,     SAME,    ISNAN(a) ? b : a,             "value in place of NaN") \
  X(clamp,       BOUNDS, ALL,     SAME,    TYPED(clamp)(a, b, c),        "x kept within lo..hi") \
  X(isclose,     CLOSE,  FLOAT,   NEAR,    TYPED(is_close)(a, b, c, d),  "|a - b| <= atol + rtol * |b|")

// The activations of T.nn, which lua/lutensor puts there.
#define LT_LAYER_OPS(X) \
  X(gelu,        UNARY,  MATHS,   REAL,    GELU(a),                      "x times the normal distribution up to x") \
  X(gelu_tanh,   UNARY,  MATHS,   REAL,    a / (1 + EXP(-GELU_LOGIT(a))), "gelu, approximately") \
  X(silu,        UNARY,  MATHS,   REAL,    a / (1 + EXP(-a)),            "x * sigmoid(x)")
// clang-format on

#define LT_OPS(X) LT_PUBLIC_OPS(X) LT_LAYER_OPS(X)

// The count of operands, the parameters, and the options that are operands too.
#define LT_FORM_UNARY 1, "x", ""
#define LT_FORM_BINARY 2, "a, b", ""
#define LT_FORM_VALUE 2, "x, value", ""
#define LT_FORM_WHERE 3, "cond, a, b", ""
#define LT_FORM_MASK 3, "x, mask, value", ""
#define LT_FORM_BOUNDS 3, "x, [lo], [hi]", ""
#define LT_FORM_CLOSE 4, "a, b", "rtol atol "

// LT_FIRST_OF lets a form expand into its three parts before LT_FIRST picks one.
#define LT_FIRST(first, ...) first
#define LT_FIRST_OF(...) LT_FIRST(__VA_ARGS__)
#define LT_OPERANDS_OF(form) LT_FIRST_OF(LT_FORM_##form)

typedef enum {
  LT_RULE_SAME,    // operands and result have the promoted dtype
  LT_RULE_COUNTED, // the same, but bools count as int8
  LT_RULE_SUMMED,  // the same, but bools count as int64
  LT_RULE_REAL,    // the same, but integers and bools count as float64
  LT_RULE_TEST,    // SAME operands give a bool
  LT_RULE_COMPARE, // as TEST, and exact for integers that no one dtype holds
  LT_RULE_NEAR,    // REAL operands give a bool
  LT_RULE_LOGIC,   // operands count as bools
  LT_RULE_CHOICE,  // the first operand is a bool, and the rest are SAME
  LT_RULE_FILL,    // the second operand is a bool, and the rest have the dtype of the first
} lt_op_rule;

#define LT_OP_ID(name, ...) LT_OP_##name,
typedef enum { LT_OPS(LT_OP_ID) LT_OP_COUNT } lt_op;

enum { LT_PUBLIC_OP_COUNT = LT_OP_gelu, LT_MAX_OPERANDS = 4 };

typedef struct {
  const char *name;
  int operands;
  lt_op_rule rule;
  const char *help;
} lt_op_traits;

extern const lt_op_traits lt_ops[LT_OP_COUNT];

// Whether its loops give bools for operands of any dtype.
static inline bool lt_op_is_test(lt_op op) {
  const lt_op_rule rule = lt_ops[op].rule;
  return rule == LT_RULE_TEST || rule == LT_RULE_COMPARE || rule == LT_RULE_NEAR;
}
