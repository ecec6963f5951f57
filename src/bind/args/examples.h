// Reading a Lua list of examples into a batch.
#pragma once

#include "bind/call/call.h"

// Each example is a value, a tensor or a nested list. `ndim` is the rank to assume if none of them
// shows one. Only dims whose sizes differ come out dynamic.
void lt_read_examples(lt_call *call, int index, lt_dtype dtype, int ndim, lt_tensor *result);
