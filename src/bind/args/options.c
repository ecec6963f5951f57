// Each option is pushed, and then read as an argument would be.
#include "bind/args/options.h"

#include "bind/args/arguments.h"
#include "bind/args/names.h"
#include "tensor/labels.h"

bool lt_option_flag(lt_call *call, const char *key, bool otherwise) {
  int index = lt_option(call, key);
  return index ? lt_arg_flag(call, index) : otherwise;
}

double lt_option_number(lt_call *call, const char *key, double otherwise) {
  int index = lt_option(call, key);
  return index ? lt_arg_number(call, index) : otherwise;
}

lt_scalar lt_option_scalar(lt_call *call, const char *key, lt_scalar otherwise) {
  int index = lt_option(call, key);
  return index ? lt_arg_scalar(call, index) : otherwise;
}

lt_dtype lt_option_dtype(lt_call *call, lt_dtype otherwise) {
  int index = lt_option(call, "dtype");
  return index ? lt_arg_dtype(call, index) : otherwise;
}

int64_t lt_option_base(lt_call *call) {
  int index = lt_option(call, "base");
  if (!index) return 1;
  const int64_t base = lt_arg_integer(call, index);
  if (base != 0 && base != 1) lt_refuse_value(call, index, "0 or 1");
  return base;
}

const char *lt_option_name(lt_call *call) {
  int index = lt_option(call, "name");
  return index ? lt_arg_name(call, index) : NULL;
}

bool lt_option_is(lt_call *call, const char *key, const char *usual, const char *other) {
  int index = lt_option(call, key);
  if (!index) return false;
  if (lt_equals_string(call->L, index, usual)) return false;
  if (lt_equals_string(call->L, index, other)) return true;
  lt_refuse(call, "%s must be \"%s\" or \"%s\", not %s", key, usual, other,
            lt_value_text(call, index).chars);
}

int lt_arg_choice(lt_call *call, int index, const char *const *words) {
  for (int k = 0; words[k]; k++)
    if (lt_equals_string(call->L, index, words[k])) return k;
  lt_phrase choices = {""};
  for (int k = 0; words[k]; k++) {
    if (k > 0) lt_phrase_add(&choices, words[k + 1] ? ", " : " or ");
    lt_phrase_add(&choices, "\"%s\"", words[k]);
  }
  lt_refuse_value(call, index, choices.chars);
}

void lt_option_names(lt_call *call, lt_label *labels, int ndim) {
  int index = lt_option(call, "names");
  if (index) lt_arg_names(call, index, labels, ndim);
}

void lt_apply_names_option(lt_call *call, lt_tensor *result) {
  if (!call->options) return;
  lt_shape shape = lt_shape_of(result);
  int top = lua_gettop(call->L);
  lt_option_names(call, shape.labels, shape.ndim);
  lt_check(call, lt_set_labels(result, shape.labels));
  lua_settop(call->L, top);
}
