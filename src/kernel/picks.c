// The table is filled when the other kernels are loaded.
#include "kernel/picks.h"

lt_pick_table lt_picks;
