// Random constructors, and generators.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "compute/map.h"
#include "ragged/random.h"
#include "tensor/sampling.h"

static const char generator_type[] = "lutensor.generator";

static atomic_uint forks = 1; // differs between a process and each of its ancestors

static void count_fork(void) { forks++; }

__attribute__((constructor)) static void watch_for_forks(void) {
  pthread_atfork(NULL, NULL, count_fork);
}

// Unless the user has seeded it, each process seeds it afresh, so that forked workers differ.
static lt_generator *default_generator(lt_context *context) {
  if (!context->is_seeded && context->generator_forks != forks) {
    context->generator = lt_generator_from_entropy();
    context->generator_forks = forks;
  }
  return &context->generator;
}

static bool is_generator(lua_State *L, int index) {
  if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return false;
  luaL_getmetatable(L, generator_type);
  const bool same_metatable = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return same_metatable;
}

static lt_generator *option_generator(lt_call *call) {
  lua_State *L = call->L;
  int index = lt_option(call, "generator");
  // A call on a batch must not be retried now, because its earlier examples would draw again.
  if (call->for_example) call->context->effects++;
  if (!index) return default_generator(call->context);
  if (!is_generator(L, index)) lt_refuse_value(call, index, "the result of T.generator");
  return lua_touserdata(L, index);
}

static lt_generator arg_seeded(lt_call *call) {
  lt_scalar seed = lt_arg_scalar(call, 1);
  if (seed.dtype == LT_UINT64) return lt_generator_seeded(seed.as.u);
  return lt_generator_seeded((uint64_t)lt_arg_integer(call, 1));
}

static int seed(lt_call *call) {
  call->context->generator = arg_seeded(call);
  call->context->is_seeded = true;
  return 0;
}

// A state is this, and then the key and the count of draws as 16 hexadecimal digits each. Users
// store these, so another form needs another version.
#define STATE_START "lutensor generator 1: "

static int generator_state(lt_call *call) {
  if (!is_generator(call->L, 1)) lt_refuse_value(call, 1, "the result of T.generator");
  const lt_generator *source = lua_touserdata(call->L, 1);
  lt_phrase state = {STATE_START};
  lt_phrase_add(&state, "%016" PRIx64 " %016" PRIx64, source->key, source->drawn);
  lua_pushstring(call->L, state.chars);
  return 1;
}

static lt_generator arg_state(lt_call *call) {
  enum { DIGITS = 16, START = sizeof STATE_START - 1 };
  static const char hexadecimal[] = "0123456789abcdef";
  const char *state = lt_arg_string(call, 1, NULL);
  const bool has_form = strlen(state) == START + 2 * DIGITS + 1 &&
                        strncmp(state, STATE_START, START) == 0 &&
                        strspn(state + START, hexadecimal) == DIGITS &&
                        strspn(state + START + DIGITS + 1, hexadecimal) == DIGITS;
  if (!has_form) lt_refuse_value(call, 1, "a whole number, or what g:state() gave");
  return (lt_generator){strtoull(state + START, NULL, 16),
                        strtoull(state + START + DIGITS + 1, NULL, 16)};
}

static int generator(lt_call *call) {
  lua_State *L = call->L;
  const lt_generator seeded = lua_type(L, 1) == LUA_TSTRING ? arg_state(call) : arg_seeded(call);
  lt_generator *result = lua_newuserdata(L, sizeof *result);
  *result = seeded;
  luaL_newmetatable(L, generator_type);
  lua_setmetatable(L, -2);
  return 1;
}

enum { UNIFORM, NORMAL, INTEGERS };

// What to draw.
typedef struct {
  int distribution;
  lt_dtype dtype;
  lt_generator *source;
  int64_t low;   // of integers
  uint64_t span; // the same
} request;

static void draw(const void *argument, const lt_array *out) {
  const request *r = argument;
  switch (r->distribution) {
  case UNIFORM: lt_random_uniform(r->source, out); break;
  case NORMAL: lt_random_normal(r->source, out); break;
  default: lt_random_integers(r->source, out, r->low, r->span);
  }
}

static void read_float_dtype(lt_call *call, request *r) {
  r->dtype = lt_option_dtype(call, LT_FLOAT64);
  if (!lt_is_float(r->dtype))
    lt_refuse(call, "dtype must be a float, not %s; for integers, use randint",
              lt_dtype_name(r->dtype));
}

// Refuses a dtype that would not hold this end of the range exactly, and gives the end's bits.
static int64_t checked_end(lt_call *call, lt_scalar end, lt_dtype dtype) {
  lt_cell cell, bits;
  lt_dtype wide = dtype == LT_UINT64 ? LT_UINT64 : LT_INT64;
  lt_check(call, lt_scalar_store(end, wide, &bits));
  lt_check(call, lt_scalar_store(end, dtype, &cell));
  if (lt_scalar_double(lt_scalar_load(dtype, &cell)) != lt_scalar_double(end))
    lt_refuse(call, "%s cannot hold %s", lt_dtype_name(dtype), lt_scalar_text(end).chars);
  return bits.i;
}

static void read_integer_range(lt_call *call, request *r) {
  const lt_dtype dtype = lt_option_dtype(call, LT_INT64);
  lt_scalar ends[] = {lt_arg_scalar(call, 2), lt_arg_scalar(call, 3)};
  int64_t low = checked_end(call, ends[0], dtype);
  int64_t high = checked_end(call, ends[1], dtype);
  const bool reversed = dtype == LT_UINT64 ? (uint64_t)low > (uint64_t)high : low > high;
  if (reversed)
    lt_refuse(call, "lo is %s, which is above hi, %s", lt_scalar_text(ends[0]).chars,
              lt_scalar_text(ends[1]).chars);
  r->dtype = dtype;
  r->low = low;
  r->span = (uint64_t)high - (uint64_t)low;
}

// Reads all but the shape.
static request read_request(lt_call *call) {
  request r = {.distribution = call->variant};
  if (r.distribution == INTEGERS)
    read_integer_range(call, &r);
  else
    read_float_dtype(call, &r);
  r.source = option_generator(call);
  return r;
}

static int random_numbers(lt_call *call) {
  const lt_shape shape = lt_arg_new_shape(call);
  const request r = read_request(call);
  draw(&r, &lt_push_new(call, r.dtype, &shape)->array);
  return 1;
}

// Uniform numbers with the sizes and names of a tensor or a batch, whose own elements are not read.
static int uniform_like(lt_call *call) {
  const lt_tensor *like = lt_arg_deferred_operand(call, 1);
  const request r = read_request(call);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_tensor_like(result, like, r.dtype));
  draw(&r, &result->array);
  return 1;
}

static int pick_by_weight(lt_call *call) {
  const lt_tensor *weights = lt_arg_tensor_or_batch(call, 1);
  const lt_tensor *shares = lt_arg_tensor_or_batch(call, 2);
  return lt_finish(call, lt_pick_by_weight(lt_push_result(call), weights, shares));
}

// A float dtype may hold n but not n - 1, since it holds only even numbers beyond some size.
static void check_holds_up_to(lt_call *call, int64_t n, lt_dtype dtype) {
  checked_end(call, lt_integer(n), dtype);
  checked_end(call, lt_integer(lt_max(n - 1, 0)), dtype);
}

static int randperm(lt_call *call) {
  lt_extent n = lt_arg_extent(call, 1);
  lt_dtype dtype = lt_option_dtype(call, LT_INT64);
  check_holds_up_to(call, n.size, dtype);
  lt_shape shape = {.ndim = 1, .sizes = {n.size}, .labels = {{.dynamic = n.varies}}};
  lt_option_names(call, shape.labels, 1);
  lt_generator *source = option_generator(call);
  const lt_array *out = &lt_push_new(call, dtype, &shape)->array;
  return lt_finish(call, lt_random_permutation(source, out));
}

#define OPTIONS "dtype names generator"

const lt_function lt_random_functions[] = {
    {"seed", "n", NULL, seed, LT_ON_LISTS | LT_EFFECTS, 0},
    {"generator", "n", NULL, generator, LT_ON_LISTS | LT_EFFECTS, 0},
    {"rand", "shape", OPTIONS, random_numbers, LT_EFFECTS, UNIFORM},
    {"randn", "shape", OPTIONS, random_numbers, LT_EFFECTS, NORMAL},
    {"randint", "shape, lo, hi", OPTIONS, random_numbers, LT_EFFECTS, INTEGERS},
    {"randperm", "n", OPTIONS, randperm, LT_EFFECTS, 0},
    {"uniform_like", "x", "dtype generator", uniform_like, LT_INNER | LT_EFFECTS, UNIFORM},
    {"pick_by_weight", "weights, shares", "", pick_by_weight, LT_INNER, 0},
    {"state", "g", NULL, generator_state, LT_PRIVATE, 0},
    {0},
};

static int random_batch(lt_call *call) {
  lt_outline outline = lt_arg_outline(call, 1);
  lt_option_names(call, outline.labels, outline.ndim);
  const request r = read_request(call);
  outline.count = lt_example_count(call);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_batch_new(result, r.dtype, &outline, NULL));
  return lt_finish(call, lt_draw_batch(result, draw, &r));
}

// Every range is checked before the first draw, so that an error leaves the generator as it was.
static int randint_of_batches(lt_call *call) {
  if (!lt_arg_is_batch(call, 2) && !lt_arg_is_batch(call, 3)) return random_batch(call);
  const lt_each lows = lt_arg_each(call, 2);
  const lt_each highs = lt_arg_each(call, 3);
  lt_outline outline = lt_arg_outline(call, 1);
  lt_option_names(call, outline.labels, outline.ndim);
  const lt_dtype dtype = lt_option_dtype(call, LT_INT64);
  lt_generator *source = option_generator(call);
  for (int64_t i = 0; i < outline.count; i++) {
    const int64_t low = checked_end(call, lt_integer(lt_each_at(lows, i)), dtype);
    const int64_t high = checked_end(call, lt_integer(lt_each_at(highs, i)), dtype);
    if (low > high) lt_leave(call, LT_PER_EXAMPLE);
  }
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_batch_new(result, dtype, &outline, NULL));
  for (int64_t i = 0; i < outline.count; i++) {
    const lt_array example = lt_example(result, i);
    const int64_t low = lt_each_at(lows, i);
    lt_random_integers(source, &example, low, (uint64_t)lt_each_at(highs, i) - (uint64_t)low);
  }
  return 1;
}

static int randperm_of_batches(lt_call *call) {
  lt_outline outline = {
      .ndim = 1, .sizes = {lt_arg_each_size(call, 1)}, .labels = {{.dynamic = true}}};
  const lt_dtype dtype = lt_option_dtype(call, LT_INT64);
  lt_option_names(call, outline.labels, 1);
  lt_generator *source = option_generator(call);
  outline.count = lt_example_count(call);
  lt_tensor *orders = lt_temporary(call);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_batch_new(orders, LT_INT64, &outline, NULL));
  check_holds_up_to(call, orders->sizes->largest[0], dtype);
  lt_check(call, lt_tensor_like(result, orders, dtype));
  for (int64_t i = 0; i < outline.count; i++) {
    const lt_array order = lt_example(orders, i);
    lt_check(call, lt_random_permutation(source, &order));
  }
  return lt_finish(call, lt_copy(&result->array, &orders->array));
}

const lt_batch_function lt_random_batch_functions[] = {
    {"rand", random_batch},
    {"randn", random_batch},
    {"randint", randint_of_batches},
    {"randperm", randperm_of_batches},
    {0},
};
