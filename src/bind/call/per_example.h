// The fallback that makes every function take batches: call it once for each example, with that
// example in place of each batch, and put the results together. So the result for a batch is, by
// construction, the batch of the results for its examples.
//
// Where examples are sure to fare alike, as bind/call/alike.h tells, it calls the function for just
// one of them. So a view is made once for each shape, and then copied from all the examples.
#pragma once

#include "bind/call/call.h"

// `function` is the index of a closure that makes this call for one example. Gives the count of
// results.
int lt_run_per_example(lt_call *call, int function);
