// The storage of a promised array is a node of a graph, whose edges lead to its operands.
#pragma once

#include "defer/defer.h"

// The `data` of a node's first element. Using it by mistake faults, and so is not silently wrong.
#define LT_UNSTORED ((char *)((uintptr_t)1 << 62)) // NOLINT(performance-no-int-to-ptr)

typedef struct lt_node lt_node;

// A node's view of one operand. It is also an entry in the list of that storage's readers.
typedef struct lt_reader {
  lt_node *node;
  struct lt_reader *next, *previous;
  lt_cell constant; // the element of an operand that has only one; it then has no storage
  lt_array view;    // which owns its storage. If that is a node, it has not been computed.
} lt_reader;

// A node with all those that it waits on. One that is reached by two ways counts twice.
typedef struct {
  int steps, inputs; // the most that their chain could have
  int cost;          // of computing an element: simple operations, and bytes read from memory
} lt_weight;

struct lt_node {
  lt_waiting waiting; // its place in the backlog; first, so that the two convert
  lt_recipe recipe;
  lt_dtype dtype;
  int64_t count; // of elements
  void *result;  // their storage, once they are computed; it then has no operands
  lt_weight weight;
  int times_fused;    // how many chains have computed its elements without keeping them
  bool is_counted;    // in `times_fused`, for the chain in hand
  bool must_be_kept;  // computing it again would cost more than storing it
  bool has_passed;    // it has been a passing stage; see defer/schedule.h
  bool reads_exposed; // see lt_reads_exposed
  bool is_old;        // it was waiting at the last review of the backlog
  int operand_count;
  lt_reader operands[];
};

// A node with one reference, which is in no backlog.
lt_status lt_node_new(lt_node **node, const lt_array *out, const lt_recipe *recipe,
                      const lt_array *operands);

int lt_operand_count(const lt_recipe *recipe);

// Call once `result` holds the elements. Its readers then read that, and it lets go of its
// operands.
void lt_node_finish(lt_node *node);

// The node that an array waits on, or NULL if it has its elements.
static inline lt_node *lt_node_of(const lt_array *array) {
  return lt_is_promised(array) ? array->storage : NULL;
}

static inline bool lt_fetches_rows(const lt_recipe *recipe) {
  return recipe->kind == LT_RECIPE_BY_IDS || recipe->kind == LT_RECIPE_BY_RUNS;
}

// The shape that a node works through, which for a reduction is that of its operand. A node that
// fetches rows has none.
static inline const lt_array *lt_domain_of(const lt_node *node) { return &node->operands[0].view; }

// Where the elements of a promised array are, once its node has a `result`.
static inline char *lt_data_in_result(const lt_array *array) {
  return (char *)lt_node_of(array)->result + (array->data - LT_UNSTORED);
}

// The first operand that is the same view as this one, as in x * x.
int lt_first_alike(const lt_node *node, int operand);

// Sets the weight from those of the operands.
void lt_weigh(lt_node *node);

static inline lt_reader *lt_first_reader(const void *storage) {
  return lt_notes_of(storage)->readers;
}

// Makes the reader see the same elements at `data`, in another storage.
void lt_redirect_reader(lt_reader *reader, void *storage, char *data);
