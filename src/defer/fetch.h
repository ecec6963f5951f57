// Nodes whose rows are fetched from a table. A chain reads them as it goes, if it can.
#pragma once

#include "defer/node.h"

// It borrows from the node, which must not have been computed.
lt_indirect lt_rows_of(const lt_node *node);

// Whether a reader's chain had better fetch this input than have it stored first. `out` is what the
// chain writes to, or NULL for new memory.
bool lt_is_fetched_in_passing(const lt_array *input, const lt_node *reader, const lt_array *out);

// Gives the node its `result`, and finishes it.
lt_status lt_store_rows(lt_node *node);
