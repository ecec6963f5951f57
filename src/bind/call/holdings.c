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

// The dispatcher leaves a slot for the table just above the arguments. Most calls never fill it.
void lt_anchor(lt_call *call) {
  lua_State *L = call->L;
  const int table = call->given + 1;
  if (call->anchored == 0) {
    lua_newtable(L);
    lua_replace(L, table);
  }
  call->anchored++;
  lua_pushvalue(L, -1);
  lua_rawseti(L, table, call->anchored);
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
