// Plans elementwise operations. tensor/promote.c chooses their dtypes.
#include "tensor/elementwise.h"

#include <string.h>

#include "compute/map.h"
#include "tensor/defer.h"
#include "tensor/promote.h"

typedef struct {
  lt_op op;
  lt_dtype dtype; // that it works in
} map_args;

static lt_status run_map(const void *argument, const lt_array *out, const lt_array *operands) {
  const map_args *args = argument;
  return lt_map(args->op, args->dtype, out, operands);
}

static lt_status run_mixed(const void *argument, const lt_array *out, const lt_array *operands) {
  const map_args *args = argument;
  return lt_compare_mixed(args->op, out, operands);
}

// A weak operand, once it has taken the operation's dtype.
typedef struct {
  lt_tensor tensor;
  lt_cell value; // the element of a Lua value, which then needs no allocation
} converted;

// Adds an operand to the plan. A weak one of another dtype is converted into `room`, which the plan
// then holds in its place. The caller releases that, even after a failure.
static lt_status add_operand(lt_plan *plan, const lt_tensor *operand, lt_dtype dtype,
                             converted *room) {
  if (!operand->weak || lt_dtype_of(operand) == dtype) {
    lt_plan_operand(plan, operand, 0);
    return LT_OK;
  }
  room->tensor = (lt_tensor){.weak = true};
  lt_plan_operand(plan, &room->tensor, 0);
  if (lt_is_batch(operand)) return lt_clone_checked(&room->tensor, operand, dtype);
  room->tensor.array.data = (char *)&room->value;
  room->tensor.array.dtype = dtype;
  return lt_scalar_store(lt_value_at(&operand->array, 0), dtype, &room->value);
}

static lt_status plan_operands(lt_plan *plan, const lt_tensor *const *operands,
                               const lt_dtype *weak_as, int count, converted *rooms) {
  for (int k = 0; k < count; k++) LT_TRY(add_operand(plan, operands[k], weak_as[k], &rooms[k]));
  plan->writes = LT_WRITES_ANY;
  return lt_plan_loop(plan);
}

static lt_status run_or_defer(const lt_plan *plan, lt_tensor *result, lt_timing timing) {
  if (timing == LT_NOW) return lt_plan_execute(plan, result);
  const map_args *args = plan->args;
  return lt_defer(result, plan, args->op, args->dtype);
}

// Finishes a started plan, and carries it out. Only a plan of run_map can be LT_LATER.
static lt_status execute(lt_plan *plan, lt_tensor *result, const lt_tensor *const *operands,
                         const lt_dtype *weak_as, int count, lt_timing timing) {
  converted rooms[LT_MAX_OPERANDS];
  lt_status status = plan_operands(plan, operands, weak_as, count, rooms);
  if (status == LT_OK) status = run_or_defer(plan, result, timing);
  for (int k = 0; k < plan->count; k++)
    if (plan->operands[k] == &rooms[k].tensor) lt_tensor_release(&rooms[k].tensor);
  return status;
}

// A square is a multiplication, and far quicker than a power.
static bool squares_a_float(lt_op op, const lt_tensor *const *operands) {
  return op == LT_OP_pow && lt_is_float(lt_dtype_of(operands[0])) && lt_is_lua_value(operands[1]) &&
         lt_scalar_double(lt_value_at(&operands[1]->array, 0)) == 2;
}

// Only a new tensor can wait, and only if a chain can compute it and will not fail.
static bool can_defer(const lt_plan *plan, const map_args *args, const lt_tensor *result) {
  return !plan->weak && plan->run == run_map && !lt_map_can_fail(args->op, args->dtype) &&
         !lt_is_target(result);
}

lt_status lt_elementwise(lt_tensor *result, lt_op op, const lt_tensor *const *operands,
                         lt_timing timing) {
  if (squares_a_float(op, operands)) op = LT_OP_square;
  const int count = lt_ops[op].operands;
  lt_promotion promotion;
  LT_TRY(lt_promote_operands(&promotion, op, operands));
  map_args args = {.op = op, .dtype = promotion.dtype};
  lt_plan plan;
  lt_plan_start(&plan, run_map, &args, lt_result_dtype(op, promotion.dtype));
  if (promotion.mixed_signs) plan.run = run_mixed;
  plan.weak = true;
  for (int k = 0; k < count; k++) plan.weak &= operands[k]->weak;
  if (timing == LT_LATER && !can_defer(&plan, &args, result)) timing = LT_NOW;
  if (timing == LT_NOW)
    for (int k = 0; k < count; k++) LT_TRY(lt_realise(operands[k]));
  return execute(&plan, result, operands, promotion.weak_as, count, timing);
}

typedef enum { LOWER_BOUND, UPPER_BOUND } bound_side;

// A bound that lies beyond every value of an integer dtype has no effect, so it need not fit.
static bool is_idle_bound(const lt_tensor *bound, const lt_tensor *x, bound_side side) {
  if (!lt_is_lua_value(bound) || x->weak) return false;
  lt_scalar value = lt_value_at(&bound->array, 0);
  if (!lt_scalar_is_whole(value) || lt_scalar_fits(value, lt_dtype_of(x))) return false;
  double number = lt_scalar_double(value);
  return side == LOWER_BOUND ? number < 0 : number > 0;
}

lt_status lt_clamp(lt_tensor *result, const lt_tensor *x, const lt_tensor *low,
                   const lt_tensor *high, lt_timing timing) {
  if (low && is_idle_bound(low, x, LOWER_BOUND)) low = NULL;
  if (high && is_idle_bound(high, x, UPPER_BOUND)) high = NULL;
  if (low && high)
    return lt_elementwise(result, LT_OP_clamp, (const lt_tensor *[]){x, low, high}, timing);
  if (low) return lt_elementwise(result, LT_OP_maximum, (const lt_tensor *[]){x, low}, timing);
  if (high) return lt_elementwise(result, LT_OP_minimum, (const lt_tensor *[]){x, high}, timing);
  return lt_elementwise(result, LT_OP_maximum, (const lt_tensor *[]){x, x}, timing); // a copy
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

// The target is the first operand, so that the source is broadcast against it.
static lt_status run_assign(const void *args, const lt_array *out, const lt_array *operands) {
  (void)args;
  return lt_copy(out, &operands[1]);
}

lt_status lt_assign(lt_tensor *target, const lt_tensor *source) {
  lt_dtype dtype = lt_dtype_of(target);
  lt_plan plan;
  lt_plan_start(&plan, run_assign, NULL, dtype);
  const lt_tensor *operands[] = {target, source};
  const lt_dtype weak_as[] = {dtype, dtype};
  return execute(&plan, target, operands, weak_as, LT_COUNT_OF(operands), LT_NOW);
}

static bool have_same_sizes(const lt_tensor *a, const lt_tensor *b) {
  if (lt_is_batch(a) != lt_is_batch(b)) return false;
  if (!lt_has_shape(&a->array, b->array.ndim, b->array.shape)) return false;
  return !lt_is_batch(a) || lt_sizes_equal(a->sizes, b->sizes);
}

lt_status lt_equal(bool *equal, const lt_tensor *a, const lt_tensor *b) {
  *equal = have_same_sizes(a, b);
  if (!*equal) return LT_OK;
  // Only the elements are compared, so names and weakness are left behind.
  const lt_tensor left = {.array = a->array};
  const lt_tensor right = {.array = b->array};
  LT_SCOPED_TENSOR lt_tensor same = {0};
  LT_TRY(lt_elementwise(&same, LT_OP_eq, (const lt_tensor *[]){&left, &right}, LT_NOW));
  *equal = memchr(same.array.data, false, lt_numel(&same.array)) == NULL;
  return LT_OK;
}
