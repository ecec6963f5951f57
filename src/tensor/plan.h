// The driver that the map, reduce, along, one-hot and contract families share.
//
// A family says which operand dims give each dim of the result. From that one table come the
// result's shape, names and dynamic dims, for plain tensors and for every example of a batch. The
// family's `run` then sees bare arrays. The result's leading *loop* dims are broadcast between the
// operands, and `run` must treat each position in them alone; that is what lets a whole batch go
// through as one array.
#pragma once

#include "tensor/labels.h"

// Each operand has the output's loop dims, and then its own core dims. There may be more loop dims
// than were planned, so `args` counts dims from the end.
typedef lt_status (*lt_run)(const void *args, const lt_array *out, const lt_array *operands);

// For a family that can take many uneven examples at once. Each example of its first operand is a
// run of `x`, which may be promised.
typedef lt_status (*lt_run_many)(const void *args, const lt_tensor *result, const lt_array *x,
                                 const lt_runs *runs);

// For a family that can defer a result, as lt_defer does. Its `run` then takes promised operands.
typedef lt_status (*lt_put_off)(const void *args, lt_array *out, const lt_array *operands);

// What `run` can write to. Any other target gets a copy of a finished result.
typedef enum {
  LT_WRITES_NEW,        // only a new array: it may fail half way
  LT_WRITES_CONTIGUOUS, // a contiguous array that overlaps no operand
  LT_WRITES_ANY,        // any layout and any overlap
} lt_writes;

// In b - b:mean(), each mean must meet all the rows of its example. It can be *spread* over them,
// so that the operands are plain arrays of rows. That suits only a family with no core dims.
typedef enum {
  LT_SPREADS_NOT,
  LT_SPREADS_STORED,
  LT_SPREADS_PROMISED, // `run` takes promised operands, so the spread need never be stored
} lt_spreading;

enum { LT_PLAN_OPERANDS = 4 };

// For an operand that takes no part in the loop, and is passed as it is.
enum { LT_WHOLE = -1 };

typedef struct {
  int8_t from[LT_PLAN_OPERANDS]; // the dim of each operand that sizes this one, or -1
  int64_t size;                  // if none does; otherwise it is added to theirs
} lt_plan_dim;

typedef struct {
  lt_run run;
  lt_run_many run_many; // or NULL
  lt_put_off put_off;   // or NULL
  const void *args;     // for those
  lt_dtype dtype;       // of the result
  lt_writes writes;
  int cost;  // simple operations for each element, to share a batch out by
  bool weak; // the result stands for a Lua value
  lt_spreading spreading;

  int count; // of operands
  const lt_tensor *operands[LT_PLAN_OPERANDS];
  int core[LT_PLAN_OPERANDS]; // how many of each one's last dims are outside the loop; or LT_WHOLE

  int ndim;      // of the result
  int loop_dims; // how many of those, from the first, are the loop
  lt_plan_dim dims[LT_MAX_DIMS];
  lt_label labels[LT_MAX_DIMS];
} lt_plan;

void lt_plan_start(lt_plan *plan, lt_run run, const void *args, lt_dtype dtype);

// An operand whose last `core` dims are left for `run`.
void lt_plan_operand(lt_plan *plan, const lt_tensor *operand, int core);

// Once the operands are in: broadcasts their other dims, by name or by position, as the loop dims.
lt_status lt_plan_loop(lt_plan *plan);

// Then the result's other dims, in order: an operand's own, or a new one.
lt_status lt_plan_keep(lt_plan *plan, int operand, int dim);
lt_status lt_plan_add(lt_plan *plan, lt_extent extent, const char *name);

// Broadcasts the latest dim with a dim of another operand.
lt_status lt_plan_pair(lt_plan *plan, int operand, int dim);

// If `result` already holds a tensor, it is the target to write to.
lt_status lt_plan_execute(const lt_plan *plan, lt_tensor *result);

static inline bool lt_is_target(const lt_tensor *result) { return result->array.storage != NULL; }

// The rest is shared by plan.c and the files that execute plans.

// The result's shape, given the shape of each operand.
lt_status lt_plan_shape(const lt_plan *plan, const int64_t *const *shapes, int64_t *shape);

// Adds an operand's loop dims, broadcast to `shape`, and its core dims to `view`.
void lt_plan_align(const lt_plan *plan, int operand, const lt_array *source, const int64_t *shape,
                   lt_array *view);

// `out` is laid out, but has no storage. Gives it some, which is promised if the family defers.
lt_status lt_plan_provide(const lt_plan *plan, lt_array *out, const lt_array *operands);

// For a plan with batches among its operands: the sizes of the result.
lt_status lt_plan_sizes(const lt_plan *plan, lt_sizes **sizes);

// Whether one call of `run` then serves all the examples.
bool lt_plan_runs_as_one(const lt_plan *plan, const lt_sizes *result);

// The result has those sizes, and is laid out. It may be a target only if the plan runs as one.
lt_status lt_plan_execute_batch(const lt_plan *plan, lt_tensor *result);

// Runs the plan once, for all of a batch. `out` is a view of all the result.
lt_status lt_plan_run_as_one(const lt_plan *plan, lt_tensor *result, lt_array *out,
                             const lt_array *operands);

// Whether the rows of all the examples can be joined into one array, and running the plan so.
bool lt_plan_can_join(const lt_plan *plan, const lt_sizes *result);
lt_status lt_plan_run_joined(const lt_plan *plan, lt_tensor *result);
