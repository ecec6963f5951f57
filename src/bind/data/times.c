// The C half of time columns. Lua has their instants as an int64 vector, and a handle on a zone.
#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "compute/map.h"
#include "frame/time/instants.h"
#include "frame/time/parse.h"

// A handle is known by this function.
static void close_zone(void *zone) { *(lt_zone *)zone = (lt_zone){0}; }
static void close_format(void *format) { lt_time_format_close(format); }

static int open_zone(lt_call *call) {
  const char *name = lt_arg_string(call, 1, NULL);
  lt_zone *zone = lt_push_handle(call, &(lt_zone){0}, sizeof *zone, close_zone);
  return lt_finish(call, lt_zone_open(zone, name));
}

static const lt_zone *arg_zone(lt_call *call, int index) {
  return lt_arg_handle(call, index, close_zone);
}

static const lt_array *arg_instants(lt_call *call, int index) {
  lt_array *instants = &lt_temporary(call)->array;
  lt_check(call, lt_array_packed(instants, &lt_arg_tensor(call, index)->array, LT_INT64));
  return instants;
}

// Or NULL, if there is none.
static const lt_time_format *optional_format(lt_call *call, int index) {
  if (!lt_has_arg(call, index)) return NULL;
  lt_time_format *format =
      lt_scratch_object(call, &(lt_time_format){0}, sizeof *format, close_format);
  lt_check(call, lt_time_format_open(format, lt_arg_string(call, index, NULL)));
  return format;
}

static lt_time_part arg_part(lt_call *call, int index) {
#define PART_NAME(name) #name,
  static const char *const names[] = {LT_TIME_PARTS(PART_NAME) NULL};
  return lt_arg_choice(call, index, names);
}

static int time_part(lt_call *call) {
  const lt_array *instants = arg_instants(call, 1);
  const lt_zone *zone = arg_zone(call, 2);
  const lt_time_part part = arg_part(call, 3);
  double *out = lt_push_vector(call, LT_FLOAT64, instants->shape[0]);
  return lt_finish(call, lt_find_time_part(out, instants, zone, part));
}

static int floor_instants(lt_call *call) {
  const lt_array *instants = arg_instants(call, 1);
  const lt_zone *zone = arg_zone(call, 2);
  const lt_time_part unit = arg_part(call, 3);
  int64_t *out = lt_push_vector(call, LT_INT64, instants->shape[0]);
  return lt_finish(call, lt_floor_instants(out, instants, zone, unit));
}

static int instants_of_numbers(lt_call *call) {
  const lt_array *numbers = &lt_arg_tensor(call, 1)->array;
  const int64_t nanoseconds = lt_arg_integer(call, 2);
  const lt_array *origins = lt_has_arg(call, 3) ? arg_instants(call, 3) : NULL;
  int64_t *out = lt_push_vector(call, LT_INT64, numbers->shape[0]);
  return lt_finish(call, lt_instants_of_numbers(out, numbers, nanoseconds, origins));
}

static int text_of_instants(lt_call *call) {
  const lt_array *instants = arg_instants(call, 1);
  const lt_zone *zone = arg_zone(call, 2);
  const lt_time_format *format = optional_format(call, 3);
  lt_column *result = lt_scratch_column(call);
  return lt_return_text(call, result, lt_text_of_instants(result, instants, zone, format));
}

// Gives the instant and the outcome for each place of the pool, from 0.
static int parse_times(lt_call *call) {
  const lt_strings *strings = &lt_arg_pool(call, 1)->strings;
  lt_time_rules rules;
  rules.zone = arg_zone(call, 2);
  rules.is_month_first = lt_arg_flag(call, 3);
  rules.format = optional_format(call, 4);
  int64_t *instants = lt_push_vector(call, LT_INT64, strings->count + 1);
  uint8_t *outcomes = lt_push_vector(call, LT_UINT8, strings->count + 1);
  lt_check(call, lt_parse_times(instants, outcomes, strings, &rules));
  return 2;
}

const lt_function lt_time_functions[] = {
    {"open_zone", "zone", NULL, open_zone, LT_PRIVATE, 0},
    {"time_part", "instants, zone, part", NULL, time_part, LT_PRIVATE, 0},
    {"floor_instants", "instants, zone, unit", NULL, floor_instants, LT_PRIVATE, 0},
    {"instants_of_numbers", "numbers, nanoseconds, [origins]", NULL, instants_of_numbers,
     LT_PRIVATE, 0},
    {"text_of_instants", "instants, zone, [format]", NULL, text_of_instants, LT_PRIVATE, 0},
    {"parse_times", "pool, zone, is_month_first, [format]", NULL, parse_times, LT_PRIVATE, 0},
    {0},
};
