// Readers of the names of dims, which work as those of bind/args/arguments.h do.
#pragma once

#include "bind/call/call.h"

// NULL for the wildcard.
const char *lt_arg_name(lt_call *call, int index);

// A list of exactly `ndim` names, which it puts on the labels.
void lt_arg_names(lt_call *call, int index, lt_label *labels, int ndim);
