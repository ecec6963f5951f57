// The tensors that a call makes. The dispatcher releases its temporaries when it ends, and its
// results too if it fails.
#pragma once

#include "bind/call/call.h"

// Pushes an empty result. If it ends up plain and weak, the caller gets a Lua value instead.
lt_tensor *lt_push_result(lt_call *call);

// Pushes a result of this dtype and shape, whose elements are not yet written.
lt_tensor *lt_push_new(lt_call *call, lt_dtype dtype, const lt_shape *shape);

// An empty tensor that lasts until the call ends. The stack is left as it was.
lt_tensor *lt_temporary(lt_call *call);

// The same, but pushes it.
lt_box *lt_push_temporary(lt_call *call);

// Makes the box on top of the stack a temporary, and leaves it there.
void lt_adopt(lt_call *call, lt_box *box);

// Keeps the value on top of the stack from the collector until the call ends, and leaves it there.
void lt_anchor(lt_call *call);

// Does what x:free() does.
void lt_free_box(const lt_call *call, lt_box *box);
