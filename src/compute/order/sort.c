// Sorts each line by keys that are ordered as its values are.
#include "compute/order/sort.h"

#include <math.h>
#include <string.h>

#include "base/pool.h"
#include "compute/order/keysort.h"
#include "compute/series/lines.h"

enum {
  WORTH_A_SHORTLIST = 8, // times as many elements in a line as are wanted
  SHORTEST_LISTED = 100, // elements in a line, below which a network sorts them all sooner
  STRETCH = 1 << 14,     // elements of a long line, whose keys fit the cache
  FEWEST_STRETCHES = 4,  // in a line that is worth cutting up
  MOST_FROM_STRETCH = STRETCH / 128, // elements that are wanted, so that the finalists are few
  STRETCHES_AT_ONCE = 2,             // that one thread takes
  SORT_COST = 8,                     // simple operations for each element
  SHORTLIST_COST = 2,                // the same
};

// To find positions, the scratch is cut into these arrays, with 8 bytes for each element. A
// function asks for scratch up to the last array that it uses.
typedef enum { KEYS, WORDS, SPARE, ORIGINS } scratch_part;

// How each line is to be ordered.
typedef struct {
  lt_dtype dtype; // in which the values are read
  bool descending;
} sort_args;

#define T float
#define NAMED(name) name##_float32
#include "compute/order/sort_body.h"

#define T double
#define NAMED(name) name##_float64
#include "compute/order/sort_body.h"

static lt_key_lines keys_for(const sort_args *args, const lt_lines *lines, void *data,
                             void *spare) {
  return (lt_key_lines){.data = data,
                        .spare = spare,
                        .size = lt_dtype_size(args->dtype),
                        .count = lines->count,
                        .length = lines->length};
}

static int64_t *scratch_array(const lt_lines *lines, scratch_part part) {
  return (int64_t *)lines->scratch + part * lines->count * lines->length;
}

// The bytes of scratch for each element.
static int64_t scratch_up_to(scratch_part last) { return (last + 1) * (int64_t)sizeof(int64_t); }

// A key gives its value back, so the keys are sorted in the output itself.
static lt_status sort_values(const void *argument, const lt_lines *lines) {
  const sort_args *args = argument;
  const int64_t n = lines->length;
  const lt_key_lines keys = keys_for(args, lines, lines->out, lines->scratch);
  const bool lost_bits = lt_encode_keys(&keys, lines->in, args->dtype, args->descending);
  LT_TRY(lt_sort_keys(&keys, 0, n));
  lt_decode_keys(&keys, args->dtype, args->descending);
  if (!lost_bits) return LT_OK;
  for (int64_t at = 0; at < lines->count * n; at += n) {
    if (args->dtype == LT_FLOAT32)
      restore_zeros_and_nans_float32((float *)lines->out + at, (const float *)lines->in + at, n,
                                     args->descending);
    else
      restore_zeros_and_nans_float64((double *)lines->out + at, (const double *)lines->in + at, n,
                                     args->descending);
  }
  return LT_OK;
}

// If all the positions are wanted, the output is large enough to serve as the spare array.
static lt_status sort_positions(const void *argument, const lt_lines *lines) {
  const sort_args *args = argument;
  void *spare = lines->out_length == lines->length ? lines->out : scratch_array(lines, SPARE);
  const lt_key_lines keys = keys_for(args, lines, scratch_array(lines, KEYS), spare);
  lt_encode_keys(&keys, lines->in, args->dtype, args->descending);
  return lt_order_keys(lines->out, lines->out_length, &keys, scratch_array(lines, WORDS));
}

// Sorts only those of each line that may be among the first few.
static lt_status find_first_positions(const void *argument, const lt_lines *lines) {
  const sort_args *args = argument;
  const int64_t wanted = lines->out_length;
  const lt_key_lines keys =
      keys_for(args, lines, scratch_array(lines, KEYS), scratch_array(lines, SPARE));
  const lt_key_loops *loops = lt_key_loops_for(keys.size);
  int64_t *origins = scratch_array(lines, ORIGINS); // where each listed key was, from 0
  lt_encode_keys(&keys, lines->in, args->dtype, args->descending);
  for (int64_t line = 0; line < lines->count; line++) {
    lt_key_lines listed = keys;
    listed.data = (char *)keys.data + line * keys.length * keys.size;
    listed.count = 1;
    listed.length = loops->shortlist(listed.data, origins, keys.length, wanted);
    int64_t *positions = (int64_t *)lines->out + line * wanted;
    LT_TRY(lt_order_keys(positions, wanted, &listed, scratch_array(lines, WORDS)));
    for (int64_t i = 0; i < wanted; i++) positions[i] = origins[positions[i] - 1] + 1;
  }
  return LT_OK;
}

// One long line, in stretches. The last stretch takes what is left over.
typedef struct {
  const sort_args *args;
  const lt_lines *line;
  int64_t stretches;
  int64_t *positions; // in the line, of the first few of each stretch
  char *values;       // at those positions
} stretch_job;

static lt_status find_first_of_stretches(const void *argument, int64_t begin, int64_t end) {
  const stretch_job *job = argument;
  const int64_t size = lt_dtype_size(job->args->dtype);
  const int64_t wanted = job->line->out_length;
  const char *in = job->line->in;
  LT_SCOPED char *scratch = NULL;
  LT_ALLOC(scratch, 2 * STRETCH * scratch_up_to(ORIGINS)); // the last may be twice as long
  for (int64_t k = begin; k < end; k++) {
    const int64_t start = k * STRETCH;
    const bool is_last = k == job->stretches - 1;
    const lt_lines stretch = {.in = in + start * size,
                              .out = job->positions + k * wanted,
                              .count = 1,
                              .length = is_last ? job->line->length - start : STRETCH,
                              .out_length = wanted,
                              .scratch = scratch};
    LT_TRY(find_first_positions(job->args, &stretch));
    for (int64_t i = k * wanted; i < (k + 1) * wanted; i++) {
      job->positions[i] += start;
      memcpy(job->values + i * size, in + (job->positions[i] - 1) * size, size);
    }
  }
  return LT_OK;
}

// The first few of a long line are among the first few of each stretch. Those are listed stretch by
// stretch, so ties keep their order.
static lt_status find_first_by_stretches(const void *argument, const lt_lines *line) {
  const int64_t stretches = line->length / STRETCH;
  const int64_t candidates = stretches * line->out_length;
  LT_SCOPED int64_t *memory = NULL;
  const int64_t arrays = 2 + (SPARE + 1); // positions, values, and the scratch of sort_positions
  LT_ALLOC(memory, arrays * candidates);
  const stretch_job job = {.args = argument,
                           .line = line,
                           .stretches = stretches,
                           .positions = memory,
                           .values = (char *)(memory + candidates)};
  LT_TRY(lt_parallel_for(stretches, STRETCHES_AT_ONCE, find_first_of_stretches, &job));
  lt_lines finalists = *line;
  finalists.in = job.values;
  finalists.length = candidates;
  finalists.scratch = memory + 2 * candidates;
  LT_TRY(sort_positions(argument, &finalists));
  int64_t *positions = line->out;
  for (int64_t i = 0; i < line->out_length; i++) positions[i] = job.positions[positions[i] - 1];
  return LT_OK;
}

lt_status lt_sort(const lt_array *out, const lt_array *x, int dim, bool descending,
                  bool positions) {
  const sort_args args = {.dtype = lt_keyed_as(x->dtype), .descending = descending};
  const int64_t length = x->shape[dim];
  const int64_t wanted = out->shape[dim];
  lt_line_function function = {
      .args = &args, .read_as = args.dtype, .write_as = LT_INT64, .cost = SORT_COST};
  if (!positions) {
    function.apply = sort_values;
    function.write_as = args.dtype;
    function.scratch_bytes = lt_dtype_size(args.dtype);
  } else if (length >= FEWEST_STRETCHES * STRETCH && wanted <= MOST_FROM_STRETCH) {
    function.apply = find_first_by_stretches;
    function.cost = SHORTLIST_COST;
  } else if (length >= SHORTEST_LISTED && wanted <= length / WORTH_A_SHORTLIST) {
    function.apply = find_first_positions;
    function.scratch_bytes = scratch_up_to(ORIGINS);
    function.cost = SHORTLIST_COST;
  } else {
    function.apply = sort_positions;
    function.scratch_bytes = scratch_up_to(wanted == length ? WORDS : SPARE);
  }
  return lt_for_each_line(&function, out, lt_dim_bit(dim), x, lt_dim_bit(dim));
}
