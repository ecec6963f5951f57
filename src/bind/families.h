// The functions of each file of bindings. Each list ends with an entry that has no name.
#pragma once

#include "bind/call/call.h"

// clang-format off
#define LT_FAMILIES(X) \
  X(constructor) X(sequence) X(random) X(query) X(elementwise) X(reduce) X(view) X(copy) X(index) \
  X(onehot) X(along) X(search) X(algebra) X(naming) X(batch) X(scope) X(column) X(csv) X(encoder) \
  X(file) X(t7) X(json) X(parquet) X(exchange) X(object) X(environment) X(interrupt) X(fuse) \
  X(terminal) X(declaration)
// clang-format on

#define LT_DECLARE_FAMILY(name) extern const lt_function lt_##name##_functions[];
LT_FAMILIES(LT_DECLARE_FAMILY)

// The parts of brackets and of field access that a batch answers. Each gives a count of results.
int lt_index_batch(lt_call *call, const lt_tensor *batch);
void lt_assign_to_batch(lt_call *call, const lt_tensor *batch);
int lt_push_property(lt_call *call, const lt_tensor *x, const char *key);

// For T.fuse. They bypass the dispatcher, whose mode they deal with; their upvalue is the context.
int lt_run_fused(lua_State *L);
int lt_can_fuse(lua_State *L);
