// Builds a recipe from a lutensor.Program, and runs it on columns.
#include "bind/encoder/recipe.h"

#include <math.h>

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "bind/encoder/description.h"
#include "encoder/recipe/run.h"

enum { MOST_INSTRUCTIONS = 1 << 16 };

static void close_recipe(void *recipe) { lt_derivation_release(recipe); }

const lt_derivation *lt_arg_recipe(lt_call *call, int index) {
  return lt_arg_handle(call, index, close_recipe);
}

// Gives their count. In Lua they count from 1.
static int64_t read_places(lt_call *call, int list, int64_t **places) {
  const int64_t count = lt_list_length(call->L, list);
  lt_check(call, lt_resize(places, 0, count, sizeof **places));
  for (int64_t k = 0; k < count; k++) {
    (*places)[k] = lt_arg_integer(call, lt_push_item(call->L, list, k + 1)) - 1;
    lua_pop(call->L, 1);
  }
  return count;
}

static lt_op op_named(lt_call *call, const char *name) {
  for (lt_op op = 0; (int)op < LT_PUBLIC_OP_COUNT; op++)
    if (!*name || strcmp(lt_ops[op].name, name) == 0) return op;
  lt_refuse(call, "there is no operation \"%.40s\"", name);
}

static lt_time_part part_named(lt_call *call, const char *name) {
#define NAME_OF(part) #part,
  static const char *const names[] = {LT_TIME_PARTS(NAME_OF)};
  for (int part = 0; part < LT_COUNT_OF(names); part++)
    if (!*name || strcmp(names[part], name) == 0) return part;
  lt_refuse(call, "there is no part of time \"%.40s\"", name);
}

static void read_numbers(lt_description table, lt_instruction *instruction) {
  const lt_string dtype = lt_get_string(table, "dtype");
  instruction->dtype = LT_FLOAT64;
  if (dtype.length > 0) lt_check(table.call, lt_dtype_parse(dtype.bytes, &instruction->dtype));
  instruction->op = op_named(table.call, lt_get_string(table, "op").bytes);
  instruction->number = lt_get_number(table, "number", NAN);
  instruction->flag = lt_get_flag(table, "flag");
  lt_get_vector(table, "numbers", &instruction->numbers);
}

static void read_texts(lt_description table, lt_instruction *instruction) {
  lt_call *call = table.call;
  const lt_string text = lt_get_string(table, "text");
  lt_check(call, lt_copy_text(&instruction->text.bytes, text.bytes, (int64_t)text.length));
  instruction->text.length = text.length;
  if (instruction->operation->has_pattern)
    lt_check(call, lt_pattern_compile(&instruction->pattern, lt_get_string(table, "pattern")));
  lt_get_strings(table, "keys", &instruction->keys.strings);
  lt_check(call, lt_index_strings(&instruction->keys));
  lt_get_strings(table, "strings", &instruction->strings);
}

static void read_format(lt_description table, lt_instruction *instruction) {
  const int entry = lt_push_entry(table, "format");
  if (!entry) return;
  const char *given = lt_arg_string(table.call, entry, NULL);
  lt_time_format *format = &instruction->format;
  lt_check(table.call, lt_copy_text(&format->text, given, (int64_t)strlen(given)));
  lt_check(table.call, lt_time_format_open(format, format->text));
  if (instruction->type == LT_INSTANTS) lt_check(table.call, lt_check_readable(format));
  lt_pop_entry(table);
}

static void read_times(lt_description table, lt_instruction *instruction) {
  const lt_string zone = lt_get_string(table, "zone");
  const char *order = lt_get_string(table, "date_order").bytes;
  if (zone.length > 0) lt_check(table.call, lt_zone_open(&instruction->zone, zone.bytes));
  if (strcmp(order, "day_first") == 0) instruction->date_order = LT_DAY_FIRST;
  if (strcmp(order, "month_first") == 0) instruction->date_order = LT_MONTH_FIRST;
  instruction->part = part_named(table.call, lt_get_string(table, "part").bytes);
  read_format(table, instruction);
}

static void read_input_rules(lt_description table, const lt_derivation *recipe,
                             lt_instruction *instruction) {
  if (!instruction->operation->reads_input) return;
  instruction->input = lt_get_integer(table, "input", 0, (lt_range){1, recipe->input_count}) - 1;
  instruction->rules = lt_read_rules(lt_push_inner_table(table, "rules"), &recipe->missing);
  instruction->rules.split = (lt_string){NULL, 0};
  lt_pop_entry(table);
}

static void read_instruction(lt_description table, const lt_derivation *recipe,
                             lt_instruction *instruction) {
  lt_call *call = table.call;
  const char *name = lt_get_string(table, "computes").bytes;
  instruction->operation = lt_operation_named(name);
  if (!instruction->operation) lt_refuse(call, "a recipe has no operation \"%.40s\"", name);
  instruction->type = strchr(instruction->operation->signature, '>')[1];
  instruction->operand_count =
      read_places(call, lt_push_inner_table(table, "operands").index, &instruction->operands);
  lt_pop_entry(table);
  if (!lt_last_instruction_fits(recipe)) lt_refuse(call, "%s has the wrong operands", name);
  lt_phrase_add(&instruction->subject, "%s", lt_get_string(table, "subject").bytes);
  instruction->is_boolean = lt_get_flag(table, "is_boolean");
  read_input_rules(table, recipe, instruction);
  read_numbers(table, instruction);
  read_texts(table, instruction);
  read_times(table, instruction);
}

static int compile_recipe(lt_call *call) {
  const lt_description program = lt_table_at(call, 1);
  lt_derivation *recipe = lt_push_handle(call, &(lt_derivation){0}, sizeof *recipe, close_recipe);
  recipe->input_count = lt_get_integer(program, "input_count", 0, (lt_range){0, MOST_INSTRUCTIONS});
  lt_read_missing(program, &recipe->missing);
  const int list = lt_push_inner_table(program, "instructions").index;
  const int64_t count = lt_list_length(call->L, list);
  if (count == 0 || count > MOST_INSTRUCTIONS)
    lt_refuse(call, "a recipe has %" PRId64 " instructions", count);
  lt_check(call, lt_resize(&recipe->instructions, 0, count, sizeof *recipe->instructions));
  for (int64_t k = 0; k < count; k++) {
    // It is counted before it is read, so that a refusal half way releases what it has by then.
    recipe->instructions[k] = (lt_instruction){0};
    recipe->count = k + 1;
    read_instruction(lt_table_at(call, lt_push_item(call->L, list, k + 1)), recipe,
                     &recipe->instructions[k]);
    lua_pop(call->L, 1);
  }
  lt_pop_entry(program);
  return 1;
}

enum { ARG_RECIPE = 1, ARG_VECTORS, ARG_LEVELS, ARG_ROWS, ARG_FIRST_ROW, ARG_OUTPUTS };

static lt_recipe_rows read_rows(lt_call *call, const lt_derivation *recipe) {
  lua_State *L = call->L;
  const int64_t count = lt_arg_extent(call, ARG_ROWS).size;
  lt_feature_input *inputs = lt_scratch(call, recipe->input_count, sizeof *inputs);
  for (int64_t k = 0; k < recipe->input_count; k++) {
    const int vector = lt_push_item(L, ARG_VECTORS, k + 1);
    inputs[k] = lt_arg_input(call, vector, lt_push_item(L, ARG_LEVELS, k + 1), count);
    lua_settop(L, vector - 1);
  }
  return (lt_recipe_rows){inputs, 0, count, lt_arg_extent(call, ARG_FIRST_ROW).size};
}

// Gives a list with a vector for each of the instructions in `outputs`.
static int derive_numbers(lt_call *call) {
  const lt_derivation *recipe = lt_arg_recipe(call, ARG_RECIPE);
  const lt_recipe_rows rows = read_rows(call, recipe);
  int64_t **outputs =
      lt_scratch_object(call, &(int64_t *){NULL}, sizeof(int64_t *), lt_release_variable);
  const int64_t count = read_places(call, ARG_OUTPUTS, outputs);
  lt_array **vectors = lt_scratch(call, count, sizeof(lt_array *));
  const int list = lt_push_list(call->L, count);
  for (int64_t k = 0; k < count; k++) {
    const int64_t output = (*outputs)[k];
    if (output < 0 || output >= recipe->count || recipe->instructions[output].type != LT_NUMBERS)
      lt_refuse(call, "an output gives no numbers");
    vectors[k] = &lt_push_result(call)->array;
    lt_set_item(call->L, list, k + 1);
  }
  lt_check(call, lt_derive_numbers(vectors, *outputs, count, recipe, rows));
  return 1;
}

static int derive_text(lt_call *call) {
  const lt_derivation *recipe = lt_arg_recipe(call, ARG_RECIPE);
  if (recipe->instructions[recipe->count - 1].type != LT_TEXTS)
    lt_refuse(call, "the recipe gives no text");
  const lt_recipe_rows rows = read_rows(call, recipe);
  lt_column *text = lt_scratch_column(call);
  return lt_return_text(call, text, lt_derive_text(text, recipe, rows));
}

// For each elementwise operation, by name: its count of `operands`, and whether it `is_test`.
static int list_operations(lt_call *call) {
  lua_State *L = call->L;
  lua_newtable(L);
  for (lt_op op = 0; (int)op < LT_PUBLIC_OP_COUNT; op++) {
    lua_newtable(L);
    lua_pushinteger(L, lt_ops[op].operands);
    lua_setfield(L, -2, "operands");
    lua_pushboolean(L, lt_op_is_test(op));
    lua_setfield(L, -2, "is_test");
    lua_setfield(L, -2, lt_ops[op].name);
  }
  return 1;
}

static int signature(lt_call *call) {
  const lt_operation *operation = lt_operation_named(lt_arg_string(call, 1, NULL));
  if (!operation) lt_refuse_value(call, 1, "an operation of recipes");
  lua_pushstring(call->L, operation->signature);
  return 1;
}

#define ROWS_PARAMETERS "recipe, vectors, levels, rows, first_row"

const lt_function lt_recipe_functions[] = {
    {"compile_recipe", "program", NULL, compile_recipe, LT_PRIVATE, 0},
    {"derive_numbers", ROWS_PARAMETERS ", outputs", NULL, derive_numbers, LT_PRIVATE, 0},
    {"derive_text", ROWS_PARAMETERS, NULL, derive_text, LT_PRIVATE, 0},
    {"elementwise_operations", "", NULL, list_operations, LT_PRIVATE, 0},
    {"instruction_signature", "name", NULL, signature, LT_PRIVATE, 0},
    {0},
};
