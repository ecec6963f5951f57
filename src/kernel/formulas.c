// The table that loops/formula.c fills.
#include "kernel/formulas.h"

lt_formula_loop lt_formula_loops[LT_DTYPE_COUNT];
