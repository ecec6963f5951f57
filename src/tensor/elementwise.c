// Plans elementwise operations. tensor/promote.c chooses their dtypes.
#include "tensor/elementwise.h"

#include "compute/map.h"
#include "tensor/plan.h"
#include "tensor/promote.h"
#include "tensor/small_write.h"

typedef struct {
  lt_recipe recipe;
  lt_timing timing;
} map_args;

static lt_status run_map(const void *argument, const lt_array *out, const lt_array *operands) {
  const map_args *args = argument;
  return lt_follow(out, &args->recipe, operands);
}

// Values that make the operation fail are left for run_map to report, at the call.
static lt_status put_off_map(const void *argument, lt_array *out, const lt_array *operands) {
  const map_args *args = argument;
  if (lt_check_map(args->recipe.op, args->recipe.dtype, operands) != LT_OK) return LT_OK;
  return lt_defer(out, &args->recipe, operands, args->timing);
}

static lt_status run_mixed(const void *argument, const lt_array *out, const lt_array *operands) {
  const map_args *args = argument;
  return lt_compare_mixed(args->recipe.op, out, operands);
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

// Finishes a started plan, and carries it out.
static lt_status execute(lt_plan *plan, lt_tensor *result, const lt_tensor *const *operands,
                         const lt_dtype *weak_as, int count) {
  converted rooms[LT_MAX_OPERANDS];
  lt_status status = plan_operands(plan, operands, weak_as, count, rooms);
  if (status == LT_OK) status = lt_plan_execute(plan, result);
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
  const int count = lt_ops[op].operands;
  lt_promotion promotion;
  LT_TRY(lt_promote_operands(&promotion, op, operands));
  const map_args args = {{.kind = LT_RECIPE_MAP, .op = op, .dtype = promotion.dtype}, timing};
  lt_plan plan;
  lt_plan_start(&plan, run_map, &args, lt_result_dtype(op, promotion.dtype));
  plan.weak = true;
  for (int k = 0; k < count; k++) plan.weak &= operands[k]->weak;
  if (promotion.mixed_signs) {
    plan.run = run_mixed;
    for (int k = 0; k < count; k++) LT_TRY(lt_realise_tensor(operands[k]));
  } else if (!plan.weak) {
    plan.put_off = put_off_map;
  }
  const bool can_fail = lt_map_can_fail(op, promotion.dtype);
  if (can_fail) LT_TRY(lt_realise_tensor(operands[1])); // to check it
  plan.spreading = can_fail || promotion.mixed_signs ? LT_SPREADS_STORED : LT_SPREADS_PROMISED;
  return execute(&plan, result, operands, promotion.weak_as, count);
}

static const lt_recipe cast_recipe = {.kind = LT_RECIPE_CAST};

lt_status lt_convert(lt_tensor *result, const lt_tensor *x, lt_dtype dtype, lt_timing timing) {
  lt_tensor_share(result, x);
  lt_array *out = &result->array;
  lt_array_release(out);
  LT_TRY(lt_array_lay_out(out, dtype, x->array.ndim, x->array.shape));
  if (dtype != lt_dtype_of(x)) LT_TRY(lt_defer(out, &cast_recipe, &x->array, timing));
  if (lt_is_deferred(result)) return LT_OK;
  LT_TRY(lt_array_allocate(out));
  return lt_follow(out, &cast_recipe, &x->array);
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

// Whether the comparison holds of any pair of elements. It is never stored, and stops at the first.
static lt_status holds_anywhere(bool *holds, lt_op op, const lt_tensor *const *operands) {
  lt_backlog backlog = {0};
  LT_SCOPED_TENSOR lt_tensor answers = {0};
  LT_TRY(lt_elementwise(&answers, op, operands, (lt_timing){&backlog, .trusts_exposed = true}));
  const lt_recipe any = {.kind = LT_RECIPE_REDUCE,
                         .reduction = LT_REDUCE_any,
                         .dims = lt_all_dims(answers.array.ndim)};
  const lt_array out = lt_array_over(holds, LT_BOOL, 0, NULL);
  return lt_follow(&out, &any, &answers.array);
}

lt_status lt_difference_wraps(bool *wraps, const lt_tensor *const *operands) {
  *wraps = false;
  if (!is_unsigned_with_a_number(operands)) return LT_OK;
  return holds_anywhere(wraps, LT_OP_lt, operands);
}

// The target is the first operand, so that the source is broadcast against it.
static lt_status run_assign(const void *args, const lt_array *out, const lt_array *operands) {
  (void)args;
  return lt_follow(out, &cast_recipe, &operands[1]);
}

lt_status lt_assign(lt_tensor *target, const lt_tensor *source) {
  if (lt_try_small_assign(target, source)) return LT_OK;
  lt_dtype dtype = lt_dtype_of(target);
  lt_plan plan;
  lt_plan_start(&plan, run_assign, NULL, dtype);
  plan.spreading = LT_SPREADS_PROMISED;
  const lt_tensor *operands[] = {target, source};
  const lt_dtype weak_as[] = {dtype, dtype};
  return execute(&plan, target, operands, weak_as, LT_COUNT_OF(operands));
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
  LT_SCOPED_TENSOR lt_tensor left = {0};
  LT_SCOPED_TENSOR lt_tensor right = {0};
  lt_array_share(&left.array, &a->array);
  lt_array_share(&right.array, &b->array);
  bool differs = false;
  LT_TRY(holds_anywhere(&differs, LT_OP_ne, (const lt_tensor *[]){&left, &right}));
  *equal = !differs;
  return LT_OK;
}
