// Results that wait to be computed, so that those which feed one another take one pass.
//
// Such a result is a *promised* array: it has its dtype, shape and strides, but its storage holds
// only a recipe and the operands. Views of it can be made as usual. Nothing outside this folder may
// touch its elements before lt_realise.
#pragma once

#include <sys/queue.h>

#include "compute/reduce/reduce.h"

// How to compute a result from its operands.
typedef struct {
  enum {
    LT_RECIPE_MAP,
    LT_RECIPE_CAST,
    LT_RECIPE_REDUCE,
    // These two fetch rows of a table, as in array/indirect.h. The operands are the table, and an
    // int64 vector of the ids or of the starts. Both are contiguous, and have their elements.
    LT_RECIPE_BY_IDS,
    LT_RECIPE_BY_RUNS,
  } kind;
  lt_op op;                  // of a map
  lt_dtype dtype;            // that a map works in
  lt_reduction reduction;    // of a reduction
  lt_dim_set dims;           // that it reduces
  lt_reduce_options options; // that it takes
  const lt_runs *runs;       // that it reduces, in place of dims; only for lt_follow
  int64_t base, padding;     // of ids, as in lt_indirect; with no padding, it is LT_NO_ID
} lt_recipe;

typedef struct lt_waiting {
  LIST_ENTRY(lt_waiting) link;
} lt_waiting;

// The results of one Lua state that are still to be computed, newest first. It starts as {0}, and
// must outlive them.
typedef struct {
  LIST_HEAD(, lt_waiting) results;
} lt_backlog;

// A caller's leave to defer a result.
typedef struct {
  lt_backlog *backlog; // or NULL, to compute it now
  // It may wait even if code outside the library could write to an operand. The caller must then
  // compute or drop it before such code can run. See lt_reads_exposed.
  bool trusts_exposed;
} lt_timing;

#define LT_NOW ((lt_timing){0})

// `out` is contiguous, and has no storage yet. Makes it a promised array, if waiting is safe and
// may pay; and otherwise leaves it alone. Operands have the shape of `out`, unless they are
// reduced. They may be promised. Their values must not make the recipe fail.
lt_status lt_defer(lt_array *out, const lt_recipe *recipe, const lt_array *operands,
                   lt_timing timing);

// Always makes `out` a promised array, of rows that are fetched. It is for an operand that the same
// call goes on to use, so it joins no backlog.
lt_status lt_promise_rows(lt_array *out, const lt_recipe *recipe, const lt_array *operands);

// Computes the result into `out` now, in one pass with any operands that are promised. The recipe
// is not one that fetches rows.
lt_status lt_follow(const lt_array *out, const lt_recipe *recipe, const lt_array *operands);

// Both take an array that owns its storage, and leave it alone unless it is promised. The first
// gives it its elements. The second does so only if they have been computed through another view.
lt_status lt_realise(lt_array *array);
void lt_settle(lt_array *array);

// Whether it is promised, and waits on memory that code outside the library could write to.
bool lt_reads_exposed(const lt_array *array);

// Call before writing to an array. Results that wait on its storage are computed, or given a copy.
lt_status lt_detach_readers(const lt_array *array);

// Whether results wait on its storage, which it fills and which no other array holds. It could then
// move to new storage unnoticed.
bool lt_can_leave_to_readers(const lt_array *array);

// Call before handing out an array's address. No later result will wait on its storage.
lt_status lt_expose(const lt_array *array);

// Call after a collection. Computes results that have waited since the previous call, if that lets
// go of more memory than it takes.
void lt_review_backlog(lt_backlog *backlog);
