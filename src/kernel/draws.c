// The table that loops/draw.c fills.
#include "kernel/draws.h"

lt_draw_table lt_draw_loops;
