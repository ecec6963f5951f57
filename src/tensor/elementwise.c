// Plans elementwise operations. tensor/promote.c chooses their dtypes.
#include "tensor/elementwise.h"

#include <string.h>

#include "compute/map.h"
#include "tensor/defer.h"
#include "tensor/promote.h"

typedef struct {
  lt_op op;
  lt_dtype dtype;
} map_args;

static lt_status run_map(const void *argument, const lt_array *out, const lt_array *operands) {
  const map_args *args = argument;
  return lt_map(args->op, args->dtype, out, operands);
}

static lt_status run_mixed(const void *argument, const lt_array *out, const lt_array *operands) {
  return lt_compare_mixed(((const map_args *)argument)->op, out, operands);
}

// Room for a weak operand, once it has taken the operation's dtype.
typedef struct {
  lt_tensor tensor;
  lt_cell value;
} yielded;

// Adds an operand to the plan; a weak one as `dtype`. The caller releases `room`.
static lt_status add_operand(lt_plan *plan, const lt_tensor *operand, lt_dtype dtype,
                             yielded *room) {
  bool yields = operand->weak && lt_dtype_of(operand) != dtype;
  lt_plan_operand(plan, yields ? &room->tensor : operand, 0);
  if (!yields) return LT_OK;
  room->tensor = (lt_tensor){.weak = true};
  if (lt_is_batch(operand)) return lt_clone_checked(&room->tensor, operand, dtype);
  room->tensor.array.data = (char *)&room->value;
  room->tensor.array.dtype = dtype;
  return lt_scalar_store(lt_value_at(&operand->array, 0), dtype, &room->value);
}

// With `deferring`, which are the plan's own arguments, the result may be left to compute later.
static lt_status execute(lt_plan *plan, lt_tensor *result, const lt_tensor *const *operands,
                         const lt_dtype *dtypes, int count, const map_args *deferring) {
  yielded rooms[LT_MAX_OPERANDS];
  lt_status status = LT_OK;
  for (int k = 0; k < count && status == LT_OK; k++)
    status = add_operand(plan, operands[k], dtypes[k], &rooms[k]);
  plan->writes = LT_WRITES_ANY;
  if (status == LT_OK) status = lt_plan_loop(plan);
  if (status == LT_OK)
    status = deferring ? lt_defer(result, plan, deferring->op, deferring->dtype)
                       : lt_plan_execute(plan, result);
  for (int k = 0; k < plan->count; k++)
    if (plan->operands[k] == &rooms[k].tensor) lt_tensor_release(&rooms[k].tensor);
  return status;
}

// A square is a multiplication, and far quicker than a power.
static bool squares_a_float(lt_op op, const lt_tensor *const *operands) {
  return op == LT_OP_pow && lt_is_float(lt_dtype_of(operands[0])) && lt_is_lua_value(operands[1]) &&
         lt_scalar_double(lt_value_at(&operands[1]->array, 0)) == 2;
}

lt_status lt_elementwise(lt_tensor *result, lt_op op, const lt_tensor *const *operands,
                         lt_timing timing) {
  if (squares_a_float(op, operands)) op = LT_OP_square;
  lt_promotion promotion;
  LT_TRY(lt_promote_operands(&promotion, op, operands));
  map_args args = {op, promotion.dtype};
  lt_plan plan;
  lt_plan_start(&plan, promotion.mixed_signs ? run_mixed : run_map, &args,
                lt_result_dtype(op, promotion.dtype));
  plan.weak = true;
  for (int k = 0; k < lt_ops[op].operands; k++) plan.weak &= operands[k]->weak;
  const bool may_wait = timing == LT_LATER && !plan.weak && !promotion.mixed_signs &&
                        !lt_map_can_fail(op, promotion.dtype) && !lt_is_target(result);
  for (int k = 0; k < lt_ops[op].operands && !may_wait; k++) LT_TRY(lt_realise(operands[k]));
  return execute(&plan, result, operands, promotion.weak_as, lt_ops[op].operands,
                 may_wait ? &args : NULL);
}

// A bound that lies beyond every value of an integer dtype has no effect, so it need not fit.
static bool is_idle_bound(const lt_tensor *bound, const lt_tensor *x, double side) {
  if (!lt_is_lua_value(bound) || x->weak) return false;
  lt_scalar value = lt_value_at(&bound->array, 0);
  return lt_scalar_is_whole(value) && !lt_scalar_fits(value, lt_dtype_of(x)) &&
         side * lt_scalar_double(value) > 0;
}

lt_status lt_clamp(lt_tensor *result, const lt_tensor *x, const lt_tensor *low,
                   const lt_tensor *high, lt_timing timing) {
  if (low && is_idle_bound(low, x, -1)) low = NULL;
  if (high && is_idle_bound(high, x, 1)) high = NULL;
  const lt_tensor *operands[] = {x, low ? low : high ? high : x, high};
  return lt_elementwise(result,
                        !high ? LT_OP_maximum
                        : low ? LT_OP_clamp
                              : LT_OP_minimum,
                        operands, timing);
}

static bool is_unsigned_with_a_number(const lt_tensor *const *operands) {
  if (operands[0]->weak == operands[1]->weak) return false;
  const lt_tensor *number = operands[0]->weak ? operands[0] : operands[1];
  const lt_dtype dtype = lt_dtype_of(operands[0]->weak ? operands[1] : operands[0]);
  if (lt_dtype_kind(dtype) != LT_KIND_UNSIGNED) return false;
  if (lt_common_dtype(operands, 2) != dtype) return false;
  // A number that does not fit is an error, and needs no warning too.
  return lt_is_batch(number) || lt_scalar_fits(lt_value_at(&number->array, 0), dtype);
}

lt_status lt_difference_wraps(bool *wraps, const lt_tensor *const *operands) {
  *wraps = false;
  if (!is_unsigned_with_a_number(operands)) return LT_OK;
  LT_SCOPED_TENSOR lt_tensor is_less = {0};
  LT_TRY(lt_elementwise(&is_less, LT_OP_lt, operands, LT_NOW));
  *wraps = memchr(is_less.array.data, true, lt_numel(&is_less.array)) != NULL;
  return LT_OK;
}

static lt_status run_assign(const void *args, const lt_array *out, const lt_array *operands) {
  (void)args;
  return lt_copy(out, &operands[1]);
}

lt_status lt_assign(lt_tensor *target, const lt_tensor *source) {
  lt_dtype dtype = lt_dtype_of(target);
  lt_plan plan;
  lt_plan_start(&plan, run_assign, NULL, dtype);
  return execute(&plan, target, (const lt_tensor *[]){target, source}, (lt_dtype[]){dtype, dtype},
                 2, NULL);
}

lt_status lt_equal(bool *equal, const lt_tensor *a, const lt_tensor *b) {
  *equal = lt_is_batch(a) == lt_is_batch(b) &&
           lt_has_shape(&a->array, b->array.ndim, b->array.shape) &&
           (!lt_is_batch(a) || lt_sizes_equal(a->sizes, b->sizes));
  if (!*equal) return LT_OK;
  const lt_tensor left = {.array = a->array}, right = {.array = b->array};
  LT_SCOPED_TENSOR lt_tensor same = {0};
  LT_TRY(lt_elementwise(&same, LT_OP_eq, (const lt_tensor *[]){&left, &right}, LT_NOW));
  *equal = !memchr(same.array.data, 0, lt_numel(&same.array));
  return LT_OK;
}
