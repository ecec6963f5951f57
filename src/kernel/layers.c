// The table that loops/layers.c fills.
#include "kernel/layers.h"

lt_layer_loops lt_layers[LT_DTYPE_COUNT];
