// The checks that every tensor passes on its way into a binding.
#include "bind/call/boxes.h"

#include "array/foreign.h"
#include "base/interrupt.h"
#include "bind/call/collector.h"
#include "bind/call/holdings.h"
#include "bind/call/option_table.h"
#include "bind/call/refusals.h"
#include "bind/call/scope.h"
#include "bind/call/taping.h"

static _Noreturn void refuse_freed(lt_call *call, const lt_box *box) {
  if (box->abandoned)
    lt_refuse(call, "this tensor was never stored, since its fused function did not return it");
  lt_refuse(call, "this tensor was released by free()");
}

lt_box *lt_arg_deferred_box(lt_call *call, int index) {
  lt_box *box = lt_to_box(call->L, call->context, index);
  if (!box) return NULL;
  if (box->freed) refuse_freed(call, box);
  if (lt_is_batch(&box->tensor)) box = lt_narrow_to_scope(call, index, box);
  if (lt_is_deferred(&box->tensor)) lt_settle(&box->tensor.array);
  return box;
}

lt_box *lt_arg_box(lt_call *call, int index) {
  lt_box *box = lt_arg_deferred_box(call, index);
  if (box && lt_is_deferred(&box->tensor)) lt_check(call, lt_realise(&box->tensor.array));
  return box;
}

lt_box *lt_arg_viewed_box(lt_call *call, int index) {
  lt_box *box = lt_arg_deferred_box(call, index);
  if (!box || lt_reads_exposed(&box->tensor.array)) return NULL;
  // For an example, the call on the whole batch has already decided.
  return call->nested && !call->for_example ? NULL : box;
}

// An enclosing call may be about to write to an operand, and has already dealt with its readers.
lt_timing lt_timing_of(lt_call *call) {
  if (call->nested) return LT_NOW;
  const bool is_fused = call->context->mode == LT_DEFERRING || call->context->mode == LT_RECORDING;
  return (lt_timing){.backlog = &call->context->backlog,
                     .trusts_exposed = is_fused && lt_has_flag(call->entry, LT_ELEMENTWISE)};
}

// Results that wait on the target are likely to be garbage. For a large target, finding that out
// takes less time than a copy for them would.
static void drop_dead_readers(lt_call *call, const lt_array *target) {
  enum { BYTES_COPIED_PER_HEAP_BYTE = 16 };
  if (!lt_has_mark(target->storage, LT_AWAITED)) return;
  const int64_t heap = (int64_t)lua_gc(call->L, LUA_GCCOUNT, 0) * 1024;
  if (lt_numel(target) * lt_dtype_size(target->dtype) > BYTES_COPIED_PER_HEAP_BYTE * heap)
    lt_collect_garbage(call->L, call->context);
}

// Results may still wait on it.
static lt_tensor *arg_writable(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  if (!box) lt_refuse_value(call, index, "a tensor to write to");
  if (box->narrowed)
    lt_refuse(call, "a batch from outside cond, while_loop or scan cannot be written to; "
                    "return a new value");
  lt_announce_write(call, index);
  lt_check(call, lt_prepare_write(&box->tensor.array));
  drop_dead_readers(call, &box->tensor.array);
  if (!call->holds_interrupts) call->holds_interrupts = lt_hold_interrupts();
  return &box->tensor;
}

lt_tensor *lt_arg_target(lt_call *call, int index) {
  lt_tensor *target = arg_writable(call, index);
  lt_check(call, lt_detach_readers(&target->array));
  return target;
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

// An enclosing call may have borrowed the target's elements, so they must then stay where they are.
lt_tensor *lt_push_whole_target(lt_call *call, lt_tensor **replaced) {
  *replaced = NULL;
  const int index = lt_find_target(call);
  if (!index) return lt_push_result(call);
  lt_tensor *target = arg_writable(call, index);
  const bool may_move = !call->nested && lt_has_mark(target->array.storage, LT_AWAITED);
  lt_tensor *moved = may_move ? lt_temporary(call) : NULL; // first, since it may run finalisers
  if (moved && lt_can_leave_to_readers(&target->array)) {
    lt_tensor_share(moved, target);
    lt_array_release(&moved->array);
    lt_check(call, lt_array_allocate(&moved->array));
    *replaced = target;
    target = moved;
  } else {
    lt_check(call, lt_detach_readers(&target->array));
  }
  lua_pushvalue(call->L, index);
  return target;
}
