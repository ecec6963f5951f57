// NumPy 2's promotion, in which a Lua number yields to a tensor's dtype.
#include "tensor/promote.h"

#include <math.h>

#include "array/walk.h"
#include "compute/map.h"

// From this size on, a double cannot hold every integer.
#define INEXACT_AS_DOUBLE 0x1p53

// Two integers below this size have a product that is exact both as an int64 and as a double.
#define SAFE_TO_MULTIPLY 0x1p26

// What Lua would see in a weak tensor: in one value, or across a batch of them.
typedef struct {
  bool whole;             // every value is an integer; if not, the bounds mean nothing
  double lowest, highest; // of the values and zero
} value_range;

static void extend_range(value_range *range, const double *values, int64_t n) {
  for (int64_t i = 0; i < n; i++) {
    range->lowest = values[i] < range->lowest ? values[i] : range->lowest;
    range->highest = values[i] > range->highest ? values[i] : range->highest;
  }
}

static bool are_whole(const double *values, int64_t n) {
  const double limit = 0x1p50; // within the range that the quick test takes
  int64_t unused[LT_BLOCK];
  if (n > 1 && lt_kernels.whole_numbers(unused, values, n, -limit, limit)) return true;
  for (int64_t i = 0; i < n; i++)
    if (!lt_scalar_is_whole(lt_number(values[i]))) return false;
  return true;
}

static value_range range_of(const lt_tensor *weak) {
  const lt_dtype dtype = lt_dtype_of(weak);
  const int64_t count = lt_numel(&weak->array);
  value_range range = {.whole = !weak->is_real};
  double values[LT_BLOCK];
  for (int64_t at = 0; at < count && range.whole; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, count - at);
    lt_kernels.cast[dtype][LT_FLOAT64](values, lt_element(&weak->array, at), n);
    range.whole = !lt_is_float(dtype) || are_whole(values, n);
    extend_range(&range, values, n);
  }
  return range;
}

static bool counts_as_float(const lt_tensor *weak) {
  return lt_is_float(lt_dtype_of(weak)) && !range_of(weak).whole;
}

static bool surely_fits(const lt_tensor *weak, lt_dtype dtype) {
  if (weak->is_real) return false;
  if (!lt_is_batch(weak)) return lt_scalar_fits(lt_value_at(&weak->array, 0), dtype);
  if (lt_promote(lt_dtype_of(weak), dtype) == dtype) return true;
  value_range range = range_of(weak);
  return range.whole && lt_scalar_fits(lt_number(range.lowest), dtype) &&
         lt_scalar_fits(lt_number(range.highest), dtype);
}

// The integer dtype that a value needs to stay exact, or LT_NO_DTYPE. Below 2^53, a batch's
// integers stand for Lua's doubles, which never wrap. So they stay integers only if they are too
// small to wrap.
static lt_dtype integer_needed(const lt_tensor *weak, bool could_wrap) {
  if (!lt_is_integer(lt_dtype_of(weak))) return LT_NO_DTYPE;
  if (!lt_is_batch(weak) || !could_wrap) return lt_widest(lt_dtype_of(weak));
  value_range range = range_of(weak);
  double size = fmax(-range.lowest, range.highest);
  if (size >= INEXACT_AS_DOUBLE) return lt_widest(lt_dtype_of(weak));
  return size < SAFE_TO_MULTIPLY ? LT_INT64 : LT_NO_DTYPE;
}

// The dtype in which a weak operand meets tensors of dtype `strong`.
static lt_dtype yield_to(lt_dtype strong, const lt_tensor *weak) {
  if (lt_is_float(strong) || lt_dtype_of(weak) == LT_BOOL) return strong;
  if (counts_as_float(weak)) return LT_FLOAT64;
  if (strong != LT_BOOL) return strong;
  return lt_dtype_of(weak) == LT_UINT64 ? LT_UINT64 : LT_INT64;
}

// Promotes only the weak tensors, or only the others. Gives LT_NO_DTYPE if there are none.
static lt_dtype promote_all(const lt_tensor *const *tensors, int64_t count, bool weak) {
  lt_dtype dtype = LT_NO_DTYPE;
  for (int64_t k = 0; k < count; k++) {
    if (tensors[k]->weak != weak) continue;
    lt_dtype own = lt_dtype_of(tensors[k]);
    dtype = dtype == LT_NO_DTYPE ? own : lt_promote(dtype, own);
  }
  return dtype;
}

// Lua values alone are worked on as Lua would: as doubles, unless there is an integer to keep
// exact.
static lt_dtype dtype_of_values(const lt_tensor *const *values, int64_t count, bool could_wrap) {
  lt_dtype integer = LT_NO_DTYPE;
  for (int64_t k = 0; k < count && integer != LT_UINT64; k++) {
    lt_dtype needed = integer_needed(values[k], could_wrap);
    if (needed != LT_NO_DTYPE) integer = needed;
  }
  if (integer == LT_NO_DTYPE)
    return promote_all(values, count, true) == LT_BOOL ? LT_BOOL : LT_FLOAT64;
  for (int64_t k = 0; k < count; k++)
    if (!surely_fits(values[k], integer)) return LT_FLOAT64;
  return integer;
}

static lt_dtype common_dtype(const lt_tensor *const *tensors, int64_t count, bool could_wrap) {
  lt_dtype dtype = promote_all(tensors, count, false);
  if (dtype == LT_NO_DTYPE) return dtype_of_values(tensors, count, could_wrap);
  for (int64_t k = 0; k < count; k++)
    if (tensors[k]->weak) dtype = yield_to(dtype, tensors[k]);
  return dtype;
}

lt_dtype lt_common_dtype(const lt_tensor *const *tensors, int64_t count) {
  return common_dtype(tensors, count, true);
}

lt_dtype lt_dtype_to_store(const lt_tensor *const *tensors, int64_t count) {
  return common_dtype(tensors, count, false);
}

// From the operands' common dtype to the one that the operation works in.
static lt_dtype apply_rule(lt_op op, lt_dtype dtype, bool values_alone) {
  // As in Lua, a power of two numbers is a float, and an operation on integers takes whole floats.
  if (values_alone && op == LT_OP_pow) return LT_FLOAT64;
  if (values_alone && dtype == LT_FLOAT64 && !lt_kernels.map[op][dtype]) dtype = LT_INT64;
  switch (lt_ops[op].rule) {
  case LT_RULE_COUNTED: return dtype == LT_BOOL ? LT_INT8 : dtype;
  case LT_RULE_SUMMED: return dtype == LT_BOOL ? LT_INT64 : dtype;
  case LT_RULE_REAL:
  case LT_RULE_NEAR: return lt_real_dtype(dtype);
  case LT_RULE_LOGIC: return LT_BOOL;
  default: return dtype;
  }
}

static lt_dtype dtype_that_holds(const lt_tensor *weak) {
  if (surely_fits(weak, LT_INT64)) return LT_INT64;
  if (surely_fits(weak, LT_UINT64)) return LT_UINT64;
  return LT_FLOAT64;
}

// Comparing a uint8 with 300 has an answer, so a value that does not fit the other side's dtype
// takes one that holds it.
static void promote_comparison(lt_promotion *promotion, const lt_tensor *const *operands) {
  lt_dtype *sides = promotion->weak_as;
  for (int k = 0; k < 2; k++) {
    const lt_tensor *operand = operands[k];
    if (!operand->weak)
      sides[k] = lt_dtype_of(operand);
    else if (lt_is_integer(promotion->dtype) && !surely_fits(operand, promotion->dtype))
      sides[k] = dtype_that_holds(operand);
  }
  promotion->dtype = lt_promote(sides[0], sides[1]);
  promotion->mixed_signs =
      lt_is_integer(sides[0]) && lt_is_integer(sides[1]) && promotion->dtype == LT_FLOAT64;
}

static lt_status check_fill(const lt_tensor *x, const lt_tensor *value) {
  if (value->weak || lt_casts_implicitly(lt_dtype_of(value), lt_dtype_of(x))) return LT_OK;
  return lt_fail("a %s value cannot fill %s; convert one with to()",
                 lt_dtype_name(lt_dtype_of(value)), lt_dtype_name(lt_dtype_of(x)));
}

// A condition or a mask is a bool whatever the operation works in, so it has no say in that.
static bool is_condition(lt_op op, int operand) {
  return lt_operand_dtype(op, operand, LT_FLOAT64) == LT_BOOL;
}

static lt_status check_defined(lt_op op, lt_dtype dtype) {
  // A step of the wider float that such a dtype is computed in would round away.
  const bool is_too_narrow = op == LT_OP_nextafter && lt_computed_as(dtype) != dtype;
  if (lt_kernels.map[op][lt_computed_as(dtype)] && !is_too_narrow) return LT_OK;
  return lt_fail("not defined for %s; convert with to()%s", lt_dtype_name(dtype),
                 dtype == LT_BOOL ? ", or use the logical operations" : "");
}

lt_status lt_promote_operands(lt_promotion *promotion, lt_op op, const lt_tensor *const *operands) {
  const lt_tensor *deciding[LT_MAX_OPERANDS] = {operands[0]};
  int count = 0;
  bool values_alone = true;
  for (int k = 0; k < lt_ops[op].operands; k++) {
    if (is_condition(op, k)) continue;
    deciding[count++] = operands[k];
    values_alone &= operands[k]->weak;
  }
  if (lt_ops[op].rule == LT_RULE_FILL && !operands[0]->weak) {
    LT_TRY(check_fill(operands[0], operands[2]));
    count = 1; // a tensor that is filled keeps its dtype
  }
  const lt_dtype dtype = apply_rule(op, lt_common_dtype(deciding, count), values_alone);
  LT_TRY(check_defined(op, dtype));
  promotion->dtype = dtype;
  for (int k = 0; k < lt_ops[op].operands; k++)
    promotion->weak_as[k] = lt_operand_dtype(op, k, dtype);
  promotion->mixed_signs = false;
  if (lt_ops[op].rule == LT_RULE_COMPARE) promote_comparison(promotion, operands);
  return LT_OK;
}
