// Groups of examples that are alike, such as those of one shape. What is worked out for one example
// then serves its whole group.
#pragma once

#include "tensor/tensor.h"

enum { LT_MOST_TRAITS = 64 };

// The numbers in which examples must agree. It starts as {0}.
typedef struct {
  int count; // beyond LT_MOST_TRAITS, no two examples count as alike
  lt_each of[LT_MOST_TRAITS];
} lt_traits;

void lt_add_trait(lt_traits *traits, lt_each numbers);

// Adds the shape of each example. A plain tensor adds nothing.
void lt_add_shape_traits(lt_traits *traits, const lt_tensor *t);

// Groups count from 0, in the order of their first examples.
typedef struct {
  int64_t count;
  int64_t *of;    // the group of each example, from the one at which the grouping began; owned
  int64_t *first; // the first example of each group
} lt_groups;

// Marks groups, initialised to {0}, that are released when they go out of scope.
#define LT_SCOPED_GROUPS __attribute__((cleanup(lt_groups_release)))
static inline void lt_groups_release(lt_groups *groups) { lt_release(groups->of); }

// Of the examples from `begin` up to `end`, of which there is at least one.
lt_status lt_find_groups(lt_groups *groups, const lt_traits *traits, int64_t begin, int64_t end);

// The sizes of a result, given those that it has in each group. `batch` is among the traits, and
// the result shares any of its dims that it turns out to have.
lt_status lt_sizes_by_group(lt_sizes **sizes, const lt_sizes *of_groups, const lt_groups *groups,
                            const lt_sizes *batch);
