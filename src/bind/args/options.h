// Readers of options. Each gives `otherwise` for one that is not set.
#pragma once

#include "bind/call/option_table.h"

bool lt_option_flag(lt_call *call, const char *key, bool otherwise);
double lt_option_number(lt_call *call, const char *key, double otherwise);
lt_scalar lt_option_scalar(lt_call *call, const char *key, lt_scalar otherwise);
lt_dtype lt_option_dtype(lt_call *call, lt_dtype otherwise);

// The `base` that ids count from: 0, or by default 1.
int64_t lt_option_base(lt_call *call);

// The `name` of a new dim, or NULL.
const char *lt_option_name(lt_call *call);

// Whether the option is `other`. Its default is `usual`, and nothing else is allowed.
bool lt_option_is(lt_call *call, const char *key, const char *usual, const char *other);

// The position of a string among some words, which end with NULL. Any other value is refused.
int lt_arg_choice(lt_call *call, int index, const char *const *words);

// Puts the `names` option, if it is set, on `ndim` labels, or on a result.
void lt_option_names(lt_call *call, lt_label *labels, int ndim);
void lt_apply_names_option(lt_call *call, lt_tensor *result);
