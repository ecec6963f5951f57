// Every file of bindings, for module.c to register. Family NAME defines lt_NAME_functions, a list
// that ends with an entry that has no name.
#pragma once

#include "bind/call/call.h"

// clang-format off
#define LT_FAMILIES(X) \
  X(constructor) X(sequence) X(random) X(query) X(elementwise) X(reduce) X(view) X(copy) X(join) \
  X(index) X(onehot) X(along) X(search) X(algebra) X(naming) X(batch) X(control) X(pool) X(csv) \
  X(encoder) X(file) X(t7) X(json) X(parquet) X(exchange) X(object) X(environment) X(interrupt) \
  X(fuse) X(terminal) X(screen_text) X(declaration) X(key) X(text) X(time) X(fields) X(jsonl) \
  X(path) X(recipe) X(fitting) X(signal) X(layer) X(grad) X(api)

// Family NAME defines lt_NAME_batch_functions, a list of the same form.
#define LT_BATCH_FAMILIES(X) \
  X(constructor) X(sequence) X(random) X(query) X(elementwise) X(view) X(copy) X(join) X(index) \
  X(onehot) X(along) X(search) X(algebra) X(batch)
// clang-format on

#define LT_DECLARE_FAMILY(name) extern const lt_function lt_##name##_functions[];
LT_FAMILIES(LT_DECLARE_FAMILY)

#define LT_DECLARE_BATCH_FAMILY(name) extern const lt_batch_function lt_##name##_batch_functions[];
LT_BATCH_FAMILIES(LT_DECLARE_BATCH_FAMILY)
