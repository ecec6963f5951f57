// The table that loops/search.c fills.
#include "kernel/searches.h"

lt_search_loops lt_searches[LT_DTYPE_COUNT];
