// Reads the Lua tables that describe an encoder and its recipe, and the columns that those are
// given.
#pragma once

#include "bind/call/call.h"
#include "encoder/input.h"

// A Lua table on the stack. The lt_get_ functions read its entries, and leave the stack as it was.
typedef struct {
  lt_call *call;
  int index;
} lt_description;

lt_description lt_table_at(lt_call *call, int index);

// Pushes an entry and gives its index; or pushes nothing and gives 0, if it is nil.
int lt_push_entry(lt_description table, const char *key);

void lt_pop_entry(lt_description table);

// Pushes an entry that must be a table.
lt_description lt_push_inner_table(lt_description table, const char *key);

// False if it is absent.
bool lt_get_flag(lt_description table, const char *key);

double lt_get_number(lt_description table, const char *key, double otherwise);

typedef struct {
  int64_t least, most;
} lt_range;

int64_t lt_get_integer(lt_description table, const char *key, int64_t otherwise, lt_range allowed);

// Empty if it is absent. The table keeps the bytes alive.
lt_string lt_get_string(lt_description table, const char *key);

// Shares the strings of a pool, if there is one.
void lt_get_strings(lt_description table, const char *key, lt_strings *strings);

// Allocates the numbers of a list, if there is one, and gives their count.
int64_t lt_get_numbers(lt_description table, const char *key, int64_t most, double **numbers);

void lt_read_missing(lt_description table, lt_missing *missing);

// The result's `split` points into a string of the table.
lt_field_rules lt_read_rules(lt_description table, const lt_missing *missing);

// Copies a vector as float64, if there is one.
void lt_get_vector(lt_description table, const char *key, lt_array *vector);

// Levels are a pool of strings, or a vector of numbers.
void lt_read_levels(lt_call *call, int index, lt_feature_input *input);

// The vector at one index, and the levels that its codes stand for at another, unless that has nil.
lt_feature_input lt_arg_input(lt_call *call, int vector, int levels, int64_t rows);
