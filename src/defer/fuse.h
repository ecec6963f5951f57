// Turns a node, and those that it waits on, into one chain.
#pragma once

#include "defer/node.h"

// The chain gives the node's elements, or for a reduction those of its operand. It borrows its
// inputs. Some of them may be promised: those are nodes that should be stored, and not fused.
void lt_fuse(lt_chain *chain, lt_node *node);

// Notes that a chain computes the elements of all the nodes under this one.
void lt_count_fusing(lt_node *node);
