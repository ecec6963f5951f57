// The fields of tensors and batches, such as x.shape.
#pragma once

#include "bind/call/call.h"

// Pushes the field and gives 1; or gives 0, if there is none with this key.
int lt_push_property(lt_call *call, const lt_tensor *x, const char *key);
