// All of openblas.so. It is the only file that is linked to OpenBLAS, so the core can load the two
// together on first use.
#include "compute/algebra/openblas.h"

#define ADDRESS(name) .name = name,

__attribute__((visibility("default")))
const lt_openblas_api lt_openblas_functions = {LT_OPENBLAS_FUNCTIONS(ADDRESS)};
