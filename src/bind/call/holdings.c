// What a call makes and holds: its results, temporaries and handles. The dispatcher releases them.
#include <string.h>

#include "bind/args/arguments.h"
#include "bind/args/options.h"

lt_tensor *lt_push_result(lt_call *call) {
  lt_box *box = lt_push_box(call->L, call->context);
  box->next = call->results;
  call->results = box;
  return &box->tensor;
}

lt_tensor *lt_push_new(lt_call *call, lt_dtype dtype, const lt_shape *shape) {
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_tensor_new(result, dtype, shape));
  return result;
}

lt_tensor *lt_push_target(lt_call *call) {
  int index = call->entry->function.flags & LT_IN_PLACE ? 1 : lt_option(call, "out");
  if (!index) return lt_push_result(call);
  lt_tensor *target = lt_arg_target(call, index);
  lua_pushvalue(call->L, index);
  return target;
}

void lt_adopt(lt_call *call, lt_box *box) {
  lua_State *L = call->L;
  int anchor = call->given + 1;
  if (call->anchored == 0) {
    lua_newtable(L);
    lua_replace(L, anchor);
  }
  lua_pushvalue(L, -1);
  lua_rawseti(L, anchor, ++call->anchored);
  box->next = call->temporaries;
  call->temporaries = box;
}

lt_tensor *lt_temporary(lt_call *call) {
  lt_box *box = lt_push_box(call->L, call->context);
  lt_adopt(call, box);
  lua_pop(call->L, 1);
  return &box->tensor;
}

void *lt_scratch(lt_call *call, int64_t count, int64_t item_size) {
  lt_tensor *holder = lt_temporary(call);
  lt_check(call, lt_vector_new(&holder->array, LT_UINT8, lt_capped_mul(count, item_size)));
  return holder->array.data;
}

static void *hold_object(lt_call *call, lt_tensor *holder, const void *initial, size_t size,
                         void (*close)(void *)) {
  lt_check(call, lt_vector_new(&holder->array, LT_UINT8, (int64_t)size));
  lt_on_release(holder->array.storage, close);
  return memcpy(holder->array.storage, initial, size);
}

void *lt_scratch_object(lt_call *call, const void *initial, size_t size, void (*close)(void *)) {
  return hold_object(call, lt_temporary(call), initial, size, close);
}

void *lt_push_handle(lt_call *call, const void *initial, size_t size, void (*close)(void *)) {
  return hold_object(call, lt_push_result(call), initial, size, close);
}

void *lt_arg_handle(lt_call *call, int index, void (*close)(void *)) {
  const lt_box *box = lt_arg_box(call, index);
  void *object = box ? box->tensor.array.storage : NULL;
  if (!object || !lt_closes_with(object, close))
    lt_refuse_value(call, index, "a handle of the right kind");
  return object;
}

// From a callback or a finaliser, an enclosing call may still be using the tensor. The handle is
// then dead at once, but its memory is left to the collector.
void lt_free_box(const lt_call *call, lt_box *box) {
  box->freed = true;
  if (!call->nested) lt_tensor_release(&box->tensor);
}
