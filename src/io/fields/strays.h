// Finds the few values, such as *** or Total, that make text of a column of numbers.
#pragma once

#include "io/fields/splitter.h"

// Sets each column's `strays`. To find their lines, it splits the rows again from the start.
lt_status lt_find_strays(lt_splitter *splitter);
