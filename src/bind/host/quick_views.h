// The views whose arguments are all whole numbers, in one form that the FFI can call.
#pragma once

#include "tensor/tensor.h"

typedef struct {
  const char *name; // of the public function
  // Where the numbers come from, after x: "numbers", "a list" or "a number and a list".
  const char *takes;
  // Gives false for anything that needs the function's binding, errors included. It never copies.
  bool (*make)(lt_tensor *result, const lt_tensor *x, const int64_t *numbers, int count);
} lt_quick_view;

// The last has no name.
extern const lt_quick_view lt_quick_views[];
