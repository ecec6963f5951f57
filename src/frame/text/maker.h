// Making a text column on all threads, from strings that a task gives one after another.
#pragma once

#include "frame/column.h"

// Where one thread's strings go.
typedef struct {
  lt_pool_builder strings;
  int32_t *places;
  int64_t count, room;
  char *scratch; // for the task's own use
  int64_t scratch_size;
} lt_outlet;

// Adds a row. An empty string is a gap.
lt_status lt_emit(lt_outlet *outlet, lt_string text);

// The same for a padded string, and quicker.
lt_status lt_emit_padded(lt_outlet *outlet, lt_string text);

// Makes `scratch` at least this large. What it held is lost if it has to grow.
lt_status lt_reserve_scratch(lt_outlet *outlet, int64_t size);

// Emits any number of strings for each item from `begin` up to `end`.
typedef lt_status (*lt_string_task)(const void *job, lt_outlet *outlet, int64_t begin, int64_t end);

// The column has all that the task emits for `count` items, in order.
lt_status lt_make_text(lt_column *column, int64_t count, lt_string_task task, const void *job);
