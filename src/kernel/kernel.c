// Fills the kernel table: the baseline has every loop, and wider sets replace the hot ones.
#include "kernel/kernel.h"

#define OP_TRAITS(name, form, domain, rule, body, help)                                            \
  {#name, LT_OPERANDS_OF(form), LT_RULE_##rule, help},
const lt_op_traits lt_ops[LT_OP_COUNT] = {LT_OPS(OP_TRAITS)};

#define FOLD_TRAITS(name, domain, total, start, merge, body)                                       \
  {LT_TOTAL_##total, LT_START_##start, LT_FOLD_##merge},
const lt_fold_traits lt_folds[LT_FOLD_COUNT] = {LT_FOLDS(FOLD_TRAITS)};

lt_kernel_table lt_kernels;

// One for each source file in loops/.
#define LOOP_FILES(X, isa)                                                                         \
  X(map, isa) X(cast, isa) X(fold, isa) X(rank, isa) X(softmax, isa) X(move, isa) X(product, isa)

#define INSTALL(file, isa)                                                                         \
  void lt_install_##file##_##isa(lt_kernel_table *table);                                          \
  lt_install_##file##_##isa(&lt_kernels);

void lt_kernels_load(lt_isa isa) {
  lt_kernels.isa = isa;
  LOOP_FILES(INSTALL, baseline)
#ifdef LT_WIDE_KERNELS
  if (isa == LT_ISA_AVX2) {
    LOOP_FILES(INSTALL, avx2)
  } else if (isa == LT_ISA_AVX512) {
    LOOP_FILES(INSTALL, avx512)
  }
#endif
}
