// The table that loops/tiny.c fills.
#include "kernel/tiny.h"

lt_tiny_table lt_tiny_loops;
