// Numbers as text.
#pragma once

#include "frame/column.h"

// Each number of a vector as its shortest text, in the forms of printf's %g. NaN is a gap.
lt_status lt_text_of_numbers(lt_column *result, const lt_array *numbers);
