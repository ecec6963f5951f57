// Reading arguments, and the messages for wrong ones.
#include "bind/arguments.h"

#include <string.h>

#include "base/interrupt.h"
#include "bind/lists.h"
#include "bind/scope.h"
#include "bind/values.h"
#include "tensor/defer.h"
#include "tensor/index.h"
#include "tensor/labels.h"

static lt_phrase parameter_name(const lt_call *call, int position) {
  const char *text = call->entry->function.parameters;
  for (int k = 1; k < position && strchr(text, ','); k++) text = strchr(text, ',') + 1;
  text += strspn(text, " [");
  lt_phrase name = {""};
  lt_phrase_add(&name, "%.*s", (int)strcspn(text, ",]"), text);
  return *text == '.' ? (lt_phrase){"each operand"} : name;
}

static lt_phrase subject(const lt_call *call, int index) {
  bool is_entry = index > call->given && call->list;
  if (is_entry) index = call->list;
  lt_phrase text = {""};
  lt_phrase_add(&text, "%s%s", is_entry ? "each entry of " : "",
                index <= call->given ? parameter_name(call, index).chars
                : call->option       ? call->option
                                     : "the value");
  return text;
}

lt_phrase lt_value_text(lt_call *call, int index) {
  lua_State *L = call->L;
  lt_phrase text = {""};
  lt_scalar value;
  const lt_box *box = lt_to_box(L, call->context, index);
  if (lt_to_scalar(call, index, &value)) return lt_scalar_text(value);
  if (box && box->tensor.weak && !lt_is_batch(&box->tensor) && !box->freed)
    return lt_scalar_text(lt_value_at(&box->tensor.array, 0));
  if (box)
    lt_phrase_add(&text, "a %s of shape %s", lt_is_batch(&box->tensor) ? "batch" : "tensor",
                  lt_describe(&box->tensor).chars);
  else if (lua_type(L, index) == LUA_TUSERDATA && luaL_getmetafield(L, index, "__name"))
    lt_phrase_add(&text, "a %s", lua_tostring(L, -1));
  else if (lua_type(L, index) == LUA_TSTRING)
    lt_phrase_add(&text, "\"%.60s\"", lua_tostring(L, index));
  else
    lt_phrase_add(&text, lua_isnoneornil(L, index) ? "nil" : "a %s", luaL_typename(L, index));
  return text;
}

void lt_refuse_value(lt_call *call, int index, const char *wanted) {
  lt_refuse(call, "%s must be %s, not %s", subject(call, index).chars, wanted,
            lt_value_text(call, index).chars);
}

// For sizes that were written one by one, as Torch7 takes them.
static _Noreturn void suggest_braces(lt_call *call, int first) {
  bool is_method = call->entry->function.flags & LT_METHOD;
  lt_phrase sizes = {""};
  for (int k = first; k <= call->count && lua_type(call->L, k) != LUA_TTABLE; k++)
    lt_phrase_add(&sizes, "%s%s", k > first ? ", " : "", lt_value_text(call, k).chars);
  if (first == call->entry->allowed && first == 1 + is_method)
    lt_refuse(call, "%s must be one table; write %s%s{%s}", parameter_name(call, first).chars,
              is_method ? "x:" : "T.", call->entry->name, sizes.chars);
  lt_refuse(call, "%s must be one table, such as {2, 3}; the arguments are (%s)",
            parameter_name(call, first).chars, call->entry->function.parameters);
}

static bool takes_a_list(const char *parameter) {
  static const char *const lists[] = {"shape", "dims", "counts", "data"};
  for (int k = 0; k < LT_COUNT_OF(lists); k++)
    if (strcmp(parameter, lists[k]) == 0) return true;
  return false;
}

void lt_check_argument_count(lt_call *call) {
  const lt_entry *entry = call->entry;
  if (call->count < entry->required)
    lt_refuse(call, "%s is missing; the arguments are (%s)",
              parameter_name(call, call->count + 1).chars, entry->function.parameters);
  if (call->count <= entry->allowed) return;
  int first = 1 + !!(entry->function.flags & LT_METHOD);
  if (first == entry->allowed && lua_type(call->L, first) == LUA_TNUMBER &&
      lua_type(call->L, first + 1) == LUA_TNUMBER &&
      takes_a_list(parameter_name(call, first).chars))
    suggest_braces(call, first);
  const char *options = entry->function.options;
  lt_refuse(call, "too many arguments; it takes (%s)%s%s", entry->function.parameters,
            options && *options ? " and a table of options: " : "", options ? options : "");
}

static lt_box *box_as_it_is(lt_call *call, int index) {
  lt_box *box = lt_to_box(call->L, call->context, index);
  if (box && box->freed)
    lt_refuse(call, box->abandoned
                        ? "this tensor was never stored, since its fused function did not return it"
                        : "this tensor was released by free()");
  return box && lt_is_batch(&box->tensor) ? lt_narrow_to_scope(call, index, box) : box;
}

lt_box *lt_arg_box(lt_call *call, int index) {
  lt_box *box = box_as_it_is(call, index);
  if (box && box->tensor.deferred) lt_check(call, lt_realise(&box->tensor));
  return box;
}

const lt_tensor *lt_arg_deferred(lt_call *call, int index) {
  const lt_box *box = box_as_it_is(call, index);
  return box ? &box->tensor : lt_arg_operand(call, index);
}

static const lt_tensor *convert(lt_call *call, int index, lt_dtype list_dtype) {
  lt_scalar value;
  bool is_value = lt_to_scalar(call, index, &value);
  if (!is_value && !lua_istable(call->L, index))
    lt_refuse_value(call, index, "a tensor, a number, a boolean or a list");
  lt_tensor *converted = lt_temporary(call);
  if (is_value)
    lt_check(call, lt_tensor_of_value(converted, value));
  else
    lt_read_nested(call, index, list_dtype, converted);
  return converted;
}

const lt_tensor *lt_arg_shareable(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  return box ? &box->tensor : convert(call, index, LT_NO_DTYPE);
}

const lt_tensor *lt_arg_tensor(lt_call *call, int index) {
  const lt_tensor *tensor = lt_arg_shareable(call, index);
  if (lt_is_batch(tensor)) lt_leave(call, LT_PER_EXAMPLE);
  return tensor;
}

const lt_tensor *lt_arg_source(lt_call *call, int index, lt_dtype dtype) {
  lt_box *box = lt_arg_box(call, index);
  if (box) return &box->tensor;
  lt_scalar value;
  if (call->values_used == LT_MAX_OPERANDS || !lt_to_scalar(call, index, &value))
    return convert(call, index, dtype);
  lt_tensor *tensor = &call->values[call->values_used].tensor;
  lt_cell *cell = &call->values[call->values_used++].cell;
  *cell = value.as;
  *tensor = (lt_tensor){.array = {.data = (char *)cell, .dtype = value.dtype}, .weak = true};
  return tensor;
}

const lt_tensor *lt_arg_operand(lt_call *call, int index) {
  return lt_arg_source(call, index, LT_NO_DTYPE);
}

const lt_tensor *lt_arg_keys(lt_call *call, int index, const lt_tensor *x) {
  return lt_arg_source(call, index, lt_is_float(lt_dtype_of(x)) ? lt_dtype_of(x) : LT_NO_DTYPE);
}

lt_tensor *lt_arg_target(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  if (!box) lt_refuse_value(call, index, "a tensor to write to");
  if (box->narrowed)
    lt_refuse(
        call,
        "a batch from outside cond, while_loop or scan cannot be written to; return a new value");
  call->holds_interrupts = call->holds_interrupts || lt_hold_interrupts();
  return &box->tensor;
}

const lt_tensor *lt_arg_batch(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  if (!box || !lt_is_batch(&box->tensor)) lt_refuse_value(call, index, "a batch");
  return &box->tensor;
}

int64_t lt_begin_list(lt_call *call, int index, const char *wanted, int64_t most) {
  lua_State *L = call->L;
  if (!lua_istable(L, index)) lt_refuse_value(call, index, wanted);
  int64_t length = lt_list_length(L, index);
  if (length > most)
    lt_refuse(call, "%s has %" PRId64 " entries, and the limit is %" PRId64,
              subject(call, index).chars, length, most);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
    if (lua_type(L, -2) != LUA_TNUMBER || lua_tonumber(L, -2) < 1 ||
        lua_tonumber(L, -2) > (double)length)
      lt_refuse(call, "%s must be %s, but it has the key %s", subject(call, index).chars, wanted,
                lt_value_text(call, -2).chars);
  call->list = index;
  return length;
}

const lt_tensor *const *lt_arg_tensors(lt_call *call, int index, int64_t *count) {
  *count = lt_begin_list(call, index, "a list of tensors", LT_LONGEST_LIST);
  const lt_tensor **tensors = lt_scratch(call, *count, sizeof(const lt_tensor *));
  for (int64_t i = 0; i < *count; i++) {
    tensors[i] = lt_arg_tensor(call, lt_push_item(call->L, index, i + 1));
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  return tensors;
}

const int64_t *lt_arg_positions(lt_call *call, const lt_tensor *picks, int64_t size,
                                int64_t *count) {
  lt_check(call, lt_check_vector(picks, "what chooses examples"));
  lt_tensor *holder = lt_temporary(call);
  int64_t *positions = NULL;
  lt_status status = lt_resolve_picks(&positions, count, picks, size);
  holder->array.storage = positions;
  lt_check(call, status);
  return positions;
}

static bool to_scalar(lt_call *call, int index, lt_scalar *value) {
  const lt_box *box = lt_arg_box(call, index);
  if (!box) return lt_to_scalar(call, index, value);
  if (lt_ndim(&box->tensor) > 0) return false;
  if (lt_is_batch(&box->tensor)) lt_leave(call, LT_PER_EXAMPLE);
  *value = lt_value_at(&box->tensor.array, 0);
  return true;
}

lt_scalar lt_arg_scalar(lt_call *call, int index) {
  lt_scalar value;
  if (!to_scalar(call, index, &value)) lt_refuse_value(call, index, "a number or a boolean");
  return value;
}

lt_scalar lt_pop_returned_value(lt_call *call) {
  lt_scalar value;
  int index = lua_gettop(call->L);
  const lt_box *box = lt_arg_box(call, index);
  if ((box && lt_is_batch(&box->tensor)) || !to_scalar(call, index, &value))
    lt_refuse(call, "fn must return a number or a boolean, not %s",
              lt_value_text(call, index).chars);
  lua_pop(call->L, 1);
  return value;
}

double lt_arg_number(lt_call *call, int index) {
  lt_scalar value;
  if (!to_scalar(call, index, &value) || value.dtype == LT_BOOL)
    lt_refuse_value(call, index, "a number");
  return lt_scalar_double(value);
}

int64_t lt_arg_integer(lt_call *call, int index) {
  lt_scalar value;
  int64_t integer;
  if (!to_scalar(call, index, &value) || value.dtype == LT_BOOL || !lt_scalar_is_whole(value))
    lt_refuse_value(call, index, "a whole number");
  if (lt_scalar_store(value, LT_INT64, &integer) != LT_OK)
    lt_refuse_value(call, index, "a whole number within int64");
  return integer;
}

bool lt_arg_varies(lt_call *call, int index) {
  const lt_box *box = call->for_example ? lt_to_box(call->L, call->context, index) : NULL;
  return box && box->varies;
}

lt_extent lt_arg_extent(lt_call *call, int index) {
  int64_t size = lt_arg_integer(call, index);
  if (size < 0) lt_refuse_value(call, index, "0 or more");
  return (lt_extent){size, lt_arg_varies(call, index)};
}

bool lt_arg_flag(lt_call *call, int index) {
  lt_scalar value;
  if (!to_scalar(call, index, &value) || value.dtype != LT_BOOL)
    lt_refuse_value(call, index, "true or false");
  return value.as.flag;
}

const char *lt_arg_string(lt_call *call, int index, size_t *length) {
  if (lua_type(call->L, index) != LUA_TSTRING) lt_refuse_value(call, index, "a string");
  const char *text = lua_tolstring(call->L, index, length);
  if (!length && strlen(text) != lua_rawlen(call->L, index))
    lt_refuse(call, "%s has a zero byte in it", subject(call, index).chars);
  return text;
}

lt_dtype lt_arg_dtype(lt_call *call, int index) {
  lt_dtype dtype;
  lt_check(call, lt_dtype_parse(lt_arg_string(call, index, NULL), &dtype));
  return dtype;
}

lt_shape lt_arg_shape(lt_call *call, int index) {
  if (index <= call->count && lua_type(call->L, index) == LUA_TNUMBER) suggest_braces(call, index);
  lt_shape shape;
  shape.ndim = (int)lt_begin_list(call, index, "a list of sizes, such as {2, 3}", LT_MAX_DIMS);
  for (int d = 0; d < shape.ndim; d++) {
    int item = lt_push_item(call->L, index, d + 1);
    shape.sizes[d] = lt_arg_integer(call, item);
    shape.labels[d] = (lt_label){NULL, lt_arg_varies(call, item)};
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  return shape;
}

const char *lt_arg_name(lt_call *call, int index) {
  size_t length;
  const char *text = lt_arg_string(call, index, &length), *name;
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

static int read_dim(lt_call *call, int index, const lt_tensor *x, int places) {
  int dim, type = lua_type(call->L, index);
  if (type == LUA_TTABLE || type == LUA_TBOOLEAN || type == LUA_TNIL)
    lt_refuse_value(call, index, "a number or a name");
  lt_check(call, type == LUA_TSTRING
                     ? lt_find_named_dim(&dim, x, lt_arg_string(call, index, NULL))
                     : lt_find_numbered_dim(&dim, x, lt_arg_integer(call, index), places));
  return dim;
}

int lt_arg_dim(lt_call *call, int index, const lt_tensor *x) {
  return read_dim(call, index, x, lt_ndim(x));
}

int lt_arg_place(lt_call *call, int index, const lt_tensor *x) {
  return read_dim(call, index, x, lt_ndim(x) + 1);
}

int lt_optional_dim(lt_call *call, int position, const lt_tensor *x, int otherwise) {
  if (lt_has_arg(call, position)) return lt_arg_dim(call, position, x);
  int dim;
  lt_check(call, lt_find_numbered_dim(&dim, x, otherwise, lt_ndim(x)));
  return dim;
}

int lt_arg_dims(lt_call *call, int index, const lt_tensor *x, int *dims) {
  if (!lua_istable(call->L, index)) {
    dims[0] = lt_arg_dim(call, index, x);
    return 1;
  }
  int count = (int)lt_begin_list(call, index, "a list of dims", LT_MAX_DIMS);
  for (int k = 0; k < count; k++) {
    dims[k] = lt_arg_dim(call, lt_push_item(call->L, index, k + 1), x);
    lua_pop(call->L, 1);
    for (int before = 0; before < k; before++)
      if (dims[before] == dims[k])
        lt_refuse(call, "%s is listed twice", lt_dim_text(x, dims[k]).chars);
  }
  lt_end_list(call);
  return count;
}

lt_dim_set lt_arg_dim_set(lt_call *call, int index, const lt_tensor *x) {
  int dims[LT_MAX_DIMS];
  lt_dim_set set = 0;
  for (int k = lt_arg_dims(call, index, x, dims); k > 0; k--) set |= lt_dim_bit(dims[k - 1]);
  return set;
}
