// The fold loops of one dtype, given its ID, its C type T, its KIND and the 8-byte type W of that
// kind. Included by fold.c.

// The walk over a block, for each of the two types of total in kernel/folds.h.
#define TOTAL W
#define NAMED(name) TYPED(name##_WIDE)
#include "kernel/loops/fold_block_body.h"

#define TOTAL int64_t
#define NAMED(name) TYPED(name##_INDEX)
#include "kernel/loops/fold_block_body.h"

// Each keeps its argument only if this dtype is in the domain.
#define IF_ALL(code) code
#if KIND == FLOATING
#define IF_FLOAT(code) code
#else
#define IF_FLOAT(code)
#endif

// A fold's body becomes a step function, and its loop is the walk with that step inlined.
#define LOOP(name, total, body)                                                                    \
  static inline TYPED(total_##total) TYPED(name##_step)(TYPED(total_##total) t, W x, int64_t at,   \
                                                        const W *centres, int64_t column) {        \
    (void)at;                                                                                      \
    (void)centres;                                                                                 \
    (void)column;                                                                                  \
    return body;                                                                                   \
  }                                                                                                \
  static void TYPED(name)(void *totals, const lt_fold_block *block) {                              \
    TYPED(fold_block_##total)(TYPED(name##_step), totals, block);                                  \
  }

#define DEFINE_LOOP(name, domain, total, start, merge, body) IF_##domain(LOOP(name, total, body))
LT_FOLDS(DEFINE_LOOP)

#define ADD_ENTRY(name, domain, ...) IF_##domain(table->fold[LT_FOLD_##name][DTYPE] = TYPED(name);)
static void TYPED(install)(lt_kernel_table *table) { LT_FOLDS(ADD_ENTRY) }

#undef ID
#undef T
#undef W
#undef KIND
#undef IF_ALL
#undef IF_FLOAT
#undef LOOP
#undef DEFINE_LOOP
#undef ADD_ENTRY
