// Computing nodes.
#pragma once

#include "defer/node.h"

// Gives the node its `result`, unless it has one. After a failure it is still waiting.
lt_status lt_evaluate(lt_node *node);

// Writes the node's elements to `out`, of any dtype, and keeps none. A reduction needs it to be
// contiguous.
lt_status lt_evaluate_into(const lt_array *out, lt_node *node);
