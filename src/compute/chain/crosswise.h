// Running a chain that has a transposed input. Reading one in row-major order would use a single
// element of each cache line.
#pragma once

#include "compute/chain/chain.h"

// Whether some input is large, and runs through memory along a dim other than the last.
bool lt_has_crosswise_input(const lt_chain *chain);

// For such a chain. It may change the chain's inputs. `out` overlaps none of them, unless it has
// the same elements.
lt_status lt_run_crosswise(lt_chain *chain, const lt_array *out, bool streams);
