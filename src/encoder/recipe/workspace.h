// One thread's memory for running a recipe, and what an operation is given of it.
#pragma once

#include "encoder/recipe/recipe.h"

enum { LT_LONGEST_DERIVED_TEXT = 1 << 24 }; // bytes

// Initialise to {0}.
typedef struct {
  const lt_derivation *recipe;
  int64_t rows;         // that it has room for, at most a group
  lt_string *values;    // `rows` for each instruction. A number or an instant takes half of one.
  lt_matcher *matchers; // one for each instruction that has a pattern, in order
  int64_t matcher_count;

  // For the text that operations make. Each block starts with the address of the one before it.
  char *block;
  int64_t used, room; // in that block
} lt_workspace;

lt_status lt_workspace_start(lt_workspace *work, const lt_derivation *recipe, int64_t rows);

static inline void *lt_values_of(const lt_workspace *work, int64_t instruction) {
  return work->values + instruction * work->rows;
}

// Gives up the text of the last rows.
void lt_workspace_clear(lt_workspace *work);

#define LT_SCOPED_WORKSPACE __attribute__((cleanup(lt_workspace_release)))
void lt_workspace_release(lt_workspace *work);

// Some rows of a recipe's inputs.
typedef struct {
  const lt_feature_input *inputs;
  int64_t first, count;
  int64_t first_in_source; // the row of the inputs' first, from 1, for messages; or 0 for a record
} lt_recipe_rows;

// One instruction's work on some rows.
struct lt_instruction_call {
  const lt_instruction *instruction;
  lt_workspace *work;
  lt_recipe_rows rows;
  lt_matcher *matcher;
  void *out;
  int64_t row; // among these, that it is at. If it fails, the message names that one.
};

static inline const void *lt_operand(const lt_instruction_call *call, int64_t k) {
  return lt_values_of(call->work, call->instruction->operands[k]);
}

// A loop over the rows, for an operation that may fail.
#define LT_EACH_ROW(call) for ((call)->row = 0; (call)->row < (call)->rows.count; (call)->row++)

// Room for a text that lasts until the workspace is cleared.
lt_status lt_room_for_text(lt_instruction_call *call, size_t length, char **room);

// Makes a copy of the text the result for the current row.
lt_status lt_give_text(lt_instruction_call *call, lt_string text);
