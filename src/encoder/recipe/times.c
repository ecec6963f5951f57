// A recipe's operations on time. Each calls what the method of a time column does.
#include <math.h>

#include "encoder/recipe/workspace.h"

static const lt_time_format *format_of(const lt_instruction *instruction) {
  return instruction->format.text ? &instruction->format : NULL;
}

static lt_status refuse_time(const lt_instruction *instruction, lt_string text,
                             lt_time_outcome outcome) {
  const lt_phrase shown = lt_quoted(text);
  if (outcome == LT_TIME_SKIPPED)
    return lt_fail("%s is a time that the zone's clocks skip; write its offset", shown.chars);
  if (outcome == LT_TIME_MISFIT && format_of(instruction))
    return lt_fail("%s is no date in the format \"%s\"", shown.chars, instruction->format.text);
  if (outcome == LT_TIME_MISFIT)
    return lt_fail("%s is no date that exists, or has an unusual form", shown.chars);
  if (instruction->date_order == LT_ORDER_UNKNOWN)
    return lt_fail(
        "fitting met no date like %s, so the order of its day and month is unknown; give "
        "T.time a format, or write the year first",
        shown.chars);
  return lt_fail("%s is no date with the %s first, as fitting met them", shown.chars,
                 instruction->date_order == LT_DAY_FIRST ? "day" : "month");
}

static lt_status read_times(lt_instruction_call *call) {
  const lt_instruction *instruction = call->instruction;
  const lt_time_rules rules = {format_of(instruction), &instruction->zone,
                               instruction->date_order == LT_MONTH_FIRST};
  const lt_string *texts = lt_operand(call, 0);
  int64_t *out = call->out;
  LT_EACH_ROW (call) {
    const lt_time_outcome outcome = lt_parse_time(&out[call->row], texts[call->row], &rules);
    const bool follows_order = outcome == LT_TIME_EITHER_ORDER || outcome == LT_TIME_THIS_ORDER;
    const bool is_read =
        outcome == LT_TIME_READ || (follows_order && instruction->date_order != LT_ORDER_UNKNOWN);
    if (!is_read) return refuse_time(instruction, texts[call->row], outcome);
  }
  return LT_OK;
}

static lt_status spell_times(lt_instruction_call *call) {
  const lt_instruction *instruction = call->instruction;
  const int64_t *instants = lt_operand(call, 0);
  lt_time_text room;
  LT_EACH_ROW (call) {
    lt_string text;
    LT_TRY(lt_spell_instant(&text, &room, instants[call->row], &instruction->zone,
                            format_of(instruction)));
    LT_TRY(lt_give_text(call, text));
  }
  return LT_OK;
}

static lt_array vector_of(const lt_instruction_call *call, int64_t operand, lt_dtype dtype) {
  return lt_array_over(lt_operand(call, operand), dtype, 1, &call->rows.count);
}

static lt_status find_part(lt_instruction_call *call) {
  const lt_array instants = vector_of(call, 0, LT_INT64);
  return lt_find_time_part(call->out, &instants, &call->instruction->zone, call->instruction->part);
}

static lt_status floor_times(lt_instruction_call *call) {
  const lt_array instants = vector_of(call, 0, LT_INT64);
  return lt_floor_instants(call->out, &instants, &call->instruction->zone, call->instruction->part);
}

static lt_status fill_with_1970(lt_instruction_call *call) {
  memset(call->out, 0, call->rows.count * sizeof(int64_t));
  return LT_OK;
}

// The instruction's number is the nanoseconds in a unit.
static lt_status move(lt_instruction_call *call) {
  const int64_t unit = (int64_t)call->instruction->number;
  const lt_array origins = vector_of(call, 0, LT_INT64);
  const lt_array numbers = vector_of(call, 1, LT_FLOAT64);
  if (lt_instants_of_numbers(call->out, &numbers, unit, &origins) == LT_OK) return LT_OK;
  // Its message counts rows within the group, so the row is found again.
  const int64_t one = 1;
  LT_EACH_ROW (call) {
    const lt_array origin = lt_array_over(lt_element(&origins, call->row), LT_INT64, 1, &one);
    const lt_array number = lt_array_over(lt_element(&numbers, call->row), LT_FLOAT64, 1, &one);
    if (lt_instants_of_numbers(call->out, &number, unit, &origin) != LT_OK) break;
  }
  return lt_fail("it gives a time outside the years %d to %d; T.time takes a unit, such as \"ms\"",
                 LT_FIRST_YEAR, LT_LAST_YEAR);
}

static lt_status seconds_between(lt_instruction_call *call) {
  const int64_t *later = lt_operand(call, 0);
  const int64_t *earlier = lt_operand(call, 1);
  double *out = call->out;
  for (int64_t i = 0; i < call->rows.count; i++) {
    const bool is_gap = later[i] == LT_NO_TIME || earlier[i] == LT_NO_TIME;
    out[i] = is_gap ? NAN : (double)(later[i] - earlier[i]) / (double)LT_MICROSECONDS_IN_SECOND;
  }
  return LT_OK;
}

const lt_operation lt_time_operations[] = {
    {"read_times", "t>i", .run = read_times},
    {"spell_times", "i>t", .run = spell_times},
    {"time_part", "i>n", .run = find_part},
    {"floor_times", "i>i", .run = floor_times},
    {"start_of_1970", ">i", .run = fill_with_1970},
    {"move_times", "in>i", .run = move},
    {"seconds_between", "ii>n", .run = seconds_between},
    {0},
};
