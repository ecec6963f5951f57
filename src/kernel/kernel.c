// Fills the kernel table: the baseline has every loop, and wider sets replace the hot ones.
#include "kernel/kernel.h"

#define OP_TRAITS(op, form, domain, op_rule, body, text)                                           \
  {.name = #op, .operands = LT_OPERANDS_OF(form), .rule = LT_RULE_##op_rule, .help = text},
const lt_op_traits lt_ops[LT_OP_COUNT] = {LT_OPS(OP_TRAITS)};

lt_kernel_table lt_kernels;

// The Makefile defines LT_LOOP_FILES(X, isa) as X(file, isa) for each source file in loops/.
// This declares and calls the function that INSTALLER defines in that file.
#define INSTALL(file, isa)                                                                         \
  void lt_install_##file##_##isa(lt_kernel_table *table);                                          \
  lt_install_##file##_##isa(&lt_kernels);

void lt_kernels_load(lt_isa isa) {
  lt_kernels.isa = isa;
  LT_LOOP_FILES(INSTALL, baseline)
#ifdef LT_WIDE_KERNELS
  if (isa == LT_ISA_AVX2) {
    LT_LOOP_FILES(INSTALL, avx2)
  } else if (isa == LT_ISA_AVX512) {
    LT_LOOP_FILES(INSTALL, avx512)
  }
#endif
}
