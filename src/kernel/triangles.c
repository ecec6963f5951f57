// The table that loops/triangle.c fills.
#include "kernel/triangles.h"

lt_triangle_table lt_triangle_loops;
