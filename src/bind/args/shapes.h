// Readers of shapes and dims, which work as those of bind/args/arguments.h do.
#pragma once

#include "bind/args/arguments.h"
#include "bind/args/names.h"

// Sizes may be negative, for the operation to judge.
lt_shape lt_arg_shape(lt_call *call, int index);

// A constructor's first argument, with the names from the options.
lt_shape lt_arg_new_shape(lt_call *call);

// A number or a name, as a dim from 0. A place is a dim, or the end: where a new dim can go.
int lt_arg_dim(lt_call *call, int index, const lt_tensor *x);
int lt_arg_place(lt_call *call, int index, const lt_tensor *x);

// The dim at an argument position, or the one with number `otherwise` if none was given.
int lt_optional_dim(lt_call *call, int position, const lt_tensor *x, int otherwise);

// One dim or a list of different ones. Gives their count.
int lt_arg_dims(lt_call *call, int index, const lt_tensor *x, int *dims);
lt_dim_set lt_arg_dim_set(lt_call *call, int index, const lt_tensor *x);
