// The recipe for an encoder's derived columns, in the form that it runs in: instructions that each
// compute one value for each row. lua/lutensor/features/recipe makes it from what was saved.
#pragma once

#include "encoder/input.h"
#include "frame/time/instants.h"
#include "frame/time/parse.h"
#include "kernel/ops.h"

// The types of values, as the letters that stand for them. Booleans are the numbers 0 and 1.
enum {
  LT_NUMBERS = 'n',  // doubles, with NaN for a gap
  LT_INSTANTS = 'i', // int64s, as in time/calendar.h
  LT_TEXTS = 't',    // lt_strings, of which an empty one is a gap
};

typedef struct lt_instruction lt_instruction;
typedef struct lt_instruction_call lt_instruction_call;

typedef struct {
  const char *name; // as Lua asks for it
  // A letter for each operand, a '>', and a letter for the result. After a '*', the letter before
  // it may come any number of times more.
  const char *signature;
  lt_status (*run)(lt_instruction_call *call);
  bool has_pattern;
  bool reads_input;
} lt_operation;

// Each list ends with an operation that has no name.
extern const lt_operation lt_input_operations[], lt_number_operations[], lt_text_operations[],
    lt_time_operations[];

// NULL if there is none of that name.
const lt_operation *lt_operation_named(const char *name);

// Each operation uses only some of the fields after the first few.
struct lt_instruction {
  const lt_operation *operation;
  char type;         // of its result
  int64_t *operands; // earlier instructions
  int64_t operand_count;
  lt_phrase subject; // for messages
  bool is_boolean;

  int64_t input; // the column that it reads, by its rules
  lt_field_rules rules;

  lt_op op;
  lt_dtype dtype;
  double number;
  lt_string text;   // its own copy
  bool flag;        // such as upper case, or a closed left end; see features/recipe/lowering
  lt_array numbers; // float64
  lt_string_index keys;
  lt_strings strings; // the values of those
  lt_pattern pattern;

  lt_zone zone;
  lt_time_format format;
  lt_time_part part;
  enum { LT_ORDER_UNKNOWN, LT_DAY_FIRST, LT_MONTH_FIRST } date_order;
};

// Initialise to {0}.
typedef struct {
  lt_instruction *instructions;
  int64_t count;
  int64_t input_count;
  lt_missing missing; // which the rules of its inputs point to
} lt_derivation;

// Whether the last instruction's operands come before it, and are what its operation takes.
bool lt_last_instruction_fits(const lt_derivation *recipe);

void lt_derivation_release(lt_derivation *recipe);
