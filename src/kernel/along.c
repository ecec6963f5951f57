// The table that loops/running.c, loops/softmax.c and loops/sort.c fill.
#include "kernel/along.h"

lt_along_table lt_along_loops;
