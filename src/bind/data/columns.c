// The C half of frames.
#include "bind/data/columns.h"

#include "bind/args/arguments.h"
#include "bind/call/binding.h"

static void set_vector(lt_call *call, const char *key, const lt_array *vector) {
  lt_array_share(&lt_push_result(call)->array, vector);
  lua_setfield(call->L, -2, key);
}

void lt_push_column_parts(lt_call *call, int list, int64_t place, const lt_column *column,
                          const lt_array *lengths) {
  lua_State *L = call->L;
  lua_newtable(L);
  set_vector(call, "values", &column->values);
  if (lengths) set_vector(call, "lengths", lengths);
  if (column->is_text) {
    lt_push_pool(call, &column->pool);
    lua_setfield(L, -2, "pool");
  }
  lua_pushvalue(L, -1);
  lt_set_item(L, list, place + 1);
}

void lt_push_built(lt_call *call, int names, lt_builder *columns, lt_builder *lengths,
                   int64_t count) {
  const int list = lt_push_list(call->L, count);
  for (int64_t k = 0; k < count; k++) {
    lt_builder *builder = &columns[k];
    const lt_string name = lt_string_at(call, names, k);
    const bool has_lists = lengths[k].dtype != LT_NO_DTYPE;
    if (has_lists) lt_check(call, lt_builder_finish(&lengths[k]));
    if (lt_builder_finish(builder) != LT_OK)
      lt_refuse(call, "column \"%.80s\": %s", name.bytes, lt_message());
    if (builder->warning && !builder->has_warned) {
      builder->has_warned = true;
      lt_warn(call, "column %s %s", lt_quoted(name).chars, builder->warning);
    }
    lt_push_column_parts(call, list, k, &builder->finished,
                         has_lists ? &lengths[k].finished.values : NULL);
    lua_pushboolean(call->L, builder->marks_missing_times);
    lua_setfield(call->L, -2, "are_instants");
    lua_pop(call->L, 1);
  }
}

static void release_column(void *column) { lt_column_release(column); }

lt_column *lt_scratch_column(lt_call *call) {
  return lt_scratch_object(call, &(lt_column){0}, sizeof(lt_column), release_column);
}

int lt_return_text(lt_call *call, const lt_column *column, lt_status status) {
  lt_check(call, status);
  lt_push_pool(call, &column->pool);
  lt_array_share(&lt_push_result(call)->array, &column->values);
  return 2;
}

static lt_column borrow_column(lt_call *call, int lists, int64_t place) {
  lua_State *L = call->L;
  const int vector = lt_push_item(L, lists, place + 1);
  const int pool = lt_push_item(L, lists + 1, place + 1);
  const lt_tensor *values = lt_arg_tensor_or_batch(call, vector);
  lt_column column = {.values = values->array, .is_text = lua_istable(L, pool)};
  if (lt_is_batch(values)) column.lists = &values->sizes->runs;
  if (lua_type(L, pool) == LUA_TSTRING) column.zone = lua_tostring(L, pool);
  if (column.is_text) column.pool = *lt_arg_pool(call, pool);
  lua_pop(L, 2);
  return column;
}

lt_table lt_arg_table(lt_call *call, int index) {
  const int64_t count = lt_list_length(call->L, index);
  lt_string *names = lt_scratch(call, count, sizeof *names);
  lt_column *columns = lt_scratch(call, count, sizeof *columns);
  for (int64_t k = 0; k < count; k++) {
    names[k] = lt_string_at(call, index, k);
    columns[k] = borrow_column(call, index + 1, k);
  }
  const int64_t rows = count > 0 ? lt_column_rows(&columns[0]) : 0;
  return (lt_table){names, columns, count, rows};
}

lt_number_style lt_arg_marks(lt_call *call, int index) {
  const char *marks = lt_arg_string(call, index, NULL);
  if (!*marks) lt_refuse_value(call, index, "a decimal mark");
  return (lt_number_style){marks[0], marks[1]};
}
