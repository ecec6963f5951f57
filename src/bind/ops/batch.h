// The part of brackets that a batch answers.
#pragma once

#include "bind/call/call.h"

// b[key], which gives its count of results.
int lt_index_batch(lt_call *call, const lt_tensor *batch);

// b[key] = value
void lt_assign_to_batch(lt_call *call, const lt_tensor *batch);
