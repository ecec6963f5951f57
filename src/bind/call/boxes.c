// The checks that every tensor passes on its way into a binding.
#include "bind/call/boxes.h"

#include "array/foreign.h"
#include "base/interrupt.h"
#include "bind/call/holdings.h"
#include "bind/call/option_table.h"
#include "bind/call/refusals.h"
#include "bind/call/scope.h"
#include "tensor/defer.h"

static _Noreturn void refuse_freed(lt_call *call, const lt_box *box) {
  if (box->abandoned)
    lt_refuse(call, "this tensor was never stored, since its fused function did not return it");
  lt_refuse(call, "this tensor was released by free()");
}

lt_box *lt_arg_deferred_box(lt_call *call, int index) {
  lt_box *box = lt_to_box(call->L, call->context, index);
  if (!box) return NULL;
  if (box->freed) refuse_freed(call, box);
  if (lt_is_batch(&box->tensor)) return lt_narrow_to_scope(call, index, box);
  return box;
}

lt_box *lt_arg_box(lt_call *call, int index) {
  lt_box *box = lt_arg_deferred_box(call, index);
  if (box && box->tensor.deferred) lt_check(call, lt_realise(&box->tensor));
  return box;
}

lt_tensor *lt_arg_target(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  if (!box) lt_refuse_value(call, index, "a tensor to write to");
  if (box->narrowed)
    lt_refuse(call, "a batch from outside cond, while_loop or scan cannot be written to; "
                    "return a new value");
  lt_check(call, lt_prepare_write(&box->tensor.array));
  if (!call->holds_interrupts) call->holds_interrupts = lt_hold_interrupts();
  return &box->tensor;
}

int lt_find_target(lt_call *call) {
  if (lt_has_flag(call->entry, LT_IN_PLACE)) return 1;
  if (!call->options) return 0;
  return lt_option(call, "out");
}

lt_tensor *lt_push_target(lt_call *call) {
  const int index = lt_find_target(call);
  if (!index) return lt_push_result(call);
  lt_tensor *target = lt_arg_target(call, index);
  lua_pushvalue(call->L, index);
  return target;
}
