// Scopes: inside a function that control flow calls, only some of a batch's examples are active.
// lua/lutensor/control/scope.lua knows which. Here, each batch carries the number of the scope that
// made it, so that one from further out is noticed, and narrowed, whenever it is used.
#pragma once

#include "bind/call/call.h"

// The scope of the running coroutine, or LT_NO_SCOPE outside control flow.
enum { LT_NO_SCOPE = -1 };
int64_t lt_current_scope(const lt_call *call);
void lt_set_current_scope(const lt_call *call, int64_t scope);

// Replaces the batch at this index by its active examples, if it is from another scope.
lt_box *lt_narrow_to_scope(lt_call *call, int index, lt_box *box);

// An example's number, from 1, in the batch that the user knows.
int64_t lt_outermost_example(lt_call *call, int64_t example);

// Refuses the call inside a scope. It is for functions that treat a batch as a list, which in there
// holds only the active examples. `instead` names what the user can write.
void lt_refuse_in_scope(lt_call *call, const char *instead);
