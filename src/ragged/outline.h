// This folder has the operations that are no plan, on whole batches.
//
// In each, some operand is a batch, and all the batches have the same number of examples, which is
// not 0. A plain operand is shared by them all. A failure says nothing of which example is at
// fault, so the caller then runs the plain operation on each example. Nothing has been written by
// then.
#pragma once

#include "tensor/batch.h"
#include "tensor/labels.h"

// What lt_shape is to a plain tensor. The sizes are borrowed.
typedef struct {
  int64_t count; // of examples
  int ndim;
  lt_each sizes[LT_MAX_DIMS];
  lt_label labels[LT_MAX_DIMS];
} lt_outline;

lt_outline lt_outline_of(const lt_tensor *t, int64_t count);

// Adds a last dim.
lt_status lt_outline_add(lt_outline *outline, lt_each size, lt_label label);

// A batch whose elements are not set yet. It shares the sizes of `like` if it can; that may be
// NULL.
lt_status lt_batch_new(lt_tensor *result, lt_dtype dtype, const lt_outline *outline,
                       const lt_tensor *like);

enum { LT_NUMBERS_AT_ONCE = 1 << 13 }; // that are worth handing to another thread

// Room to work out a number for each example. If nothing that it depends on differs between them,
// it is worked out just once.
typedef struct {
  int64_t *numbers; // owned
  int64_t count;
} lt_numbers;

// Marks numbers, initialised to {0}, that are released when they go out of scope.
#define LT_SCOPED_NUMBERS __attribute__((cleanup(lt_numbers_release)))
static inline void lt_numbers_release(lt_numbers *room) { lt_release(room->numbers); }

lt_status lt_numbers_new(lt_numbers *room, int64_t examples, bool differ);

// Has the threads work them out. The task cannot fail.
static inline void lt_fill_numbers(const lt_numbers *room, lt_task task, const void *job) {
  lt_parallel_run(room->count, LT_NUMBERS_AT_ONCE, task, job);
}

static inline lt_each lt_each_of(const lt_numbers *room) {
  return room->count == 1 ? lt_same_for_each(room->numbers[0]) : lt_own_for_each(room->numbers);
}

// The elements as a contiguous vector of this dtype. They are shared if they can be.
lt_status lt_packed_vector(lt_array *values, const lt_array *x, lt_dtype dtype);

// The elements as contiguous int64. They must be whole numbers.
lt_status lt_whole_numbers(lt_array *numbers, const lt_tensor *t);

// Bytes from which one example's copy is worth the cost of starting lt_copy.
enum { LT_WORTH_A_PASS = 32 << 10 };

// Whether a plain operation on each example would be worth the cost of its call.
static inline bool lt_has_long_examples(const lt_tensor *batch) {
  enum { LONG_EXAMPLE = 512 }; // elements, on average
  return lt_total_elements(batch->sizes) >= LONG_EXAMPLE * batch->sizes->count;
}
