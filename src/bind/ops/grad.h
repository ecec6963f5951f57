// For T.grad.
#pragma once

#include "bind/call/context.h"

// These bypass the dispatcher. Their upvalue is the context.
extern const luaL_Reg lt_direct_grad_functions[];
