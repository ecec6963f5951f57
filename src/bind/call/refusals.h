// The messages for wrong arguments.
#pragma once

#include "bind/call/call.h"

// What the value at this index is to the user: "dim", "each entry of shape", an option's key.
lt_phrase lt_subject(const lt_call *call, int index);

// A value as a message shows it: 2.5, "abc", a table.
lt_phrase lt_value_text(lt_call *call, int index);

// "dim must be <wanted>, not 2.5"
_Noreturn void lt_refuse_value(lt_call *call, int index, const char *wanted);

// For sizes that were written one by one from this position on, as Torch7 takes them.
_Noreturn void lt_suggest_braces(lt_call *call, int first);

// Refuses too few arguments or too many, once the options have been found.
void lt_check_argument_count(lt_call *call);
