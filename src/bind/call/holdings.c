// Each tensor is in a box that the collector owns, so not even an error inside Lua can leak it.
#include "bind/call/holdings.h"

static lt_box *push_box(lt_call *call) {
  lt_box *box = lt_push_box(call->L, call->context);
  if (!box) lt_leave(call, LT_ERROR);
  return box;
}

lt_tensor *lt_push_result(lt_call *call) {
  lt_box *box = push_box(call);
  box->next = call->results;
  call->results = box;
  return &box->tensor;
}

lt_tensor *lt_push_new(lt_call *call, lt_dtype dtype, const lt_shape *shape) {
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_tensor_new(result, dtype, shape));
  return result;
}

// The dispatcher leaves a slot just above the arguments. It holds the first value itself, since few
// calls have more; and then a list of them all.
void lt_anchor(lt_call *call) {
  lua_State *L = call->L;
  const int slot = call->given + 1;
  call->anchored++;
  if (call->anchored == 2) {
    const int list = lt_push_list(L, 4);
    lua_pushvalue(L, slot);
    lt_set_item(L, list, 1);
    lua_replace(L, slot);
  }
  lua_pushvalue(L, -1);
  if (call->anchored == 1)
    lua_replace(L, slot);
  else
    lt_set_item(L, slot, call->anchored);
}

void lt_adopt(lt_call *call, lt_box *box) {
  lt_anchor(call);
  box->next = call->temporaries;
  call->temporaries = box;
}

lt_box *lt_push_temporary(lt_call *call) {
  lt_box *box = push_box(call);
  lt_adopt(call, box);
  return box;
}

lt_tensor *lt_temporary(lt_call *call) {
  lt_box *box = lt_push_temporary(call);
  lua_pop(call->L, 1);
  return &box->tensor;
}

// From a callback or a finaliser, an enclosing call may still be using the tensor. The box is
// then unusable at once, but its memory is left to the collector.
void lt_free_box(const lt_call *call, lt_box *box) {
  box->freed = true;
  if (!call->nested) lt_tensor_release(&box->tensor);
}
