// The table that loops/mask.c, loops/pick.c and loops/rank.c fill.
#include "kernel/picks.h"

lt_pick_table lt_picks;
