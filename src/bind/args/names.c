// A name is checked as it is read.
#include "bind/args/names.h"

#include "bind/args/arguments.h"
#include "tensor/labels.h"

const char *lt_arg_name(lt_call *call, int index) {
  size_t length;
  const char *text = lt_arg_string(call, index, &length);
  const char *name;
  lt_check(call, lt_parse_name(&name, text, length));
  return name;
}

void lt_arg_names(lt_call *call, int index, lt_label *labels, int ndim) {
  int count = (int)lt_begin_list(call, index, "a list of names", LT_MAX_DIMS);
  if (count != ndim)
    lt_refuse(call, "got %d names for %d dims; write \"*\" for a dim with no name", count, ndim);
  for (int d = 0; d < ndim; d++) {
    labels[d].name = lt_arg_name(call, lt_push_item(call->L, index, d + 1));
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
}
