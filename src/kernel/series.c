// The table that loops/carry.c and loops/window.c fill.
#include "kernel/series.h"

lt_series_table lt_series_loops;
