// The trailing table of options. bind/args/options.h reads the values in it.
#pragma once

#include "bind/call/call.h"

// Sets the call's `options` and `count`, and refuses an unknown key.
void lt_find_options(lt_call *call);

// Pushes an option and gives its index; or gives 0, if it is not set.
int lt_option(lt_call *call, const char *key);
