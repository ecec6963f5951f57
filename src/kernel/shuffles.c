// The table that loops/move.c and loops/pack.c fill.
#include "kernel/shuffles.h"

lt_shuffle_table lt_shuffles;
