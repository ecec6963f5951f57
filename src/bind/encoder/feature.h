// Reads the tables in which lua/lutensor/features describes a fitted encoder. Their fields are
// documented there, as the classes lutensor.Layout, lutensor.Feature and lutensor.Rules.
#pragma once

#include "bind/call/call.h"
#include "encoder/feature.h"

// Builds an encoder from the layout at this index, and pushes a handle on it.
void lt_push_encoder(lt_call *call, int index);

// The encoder of such a handle.
const lt_encoder *lt_arg_encoder(lt_call *call, int index);

// Rules on their own, with their own missing tokens. They last until the call ends.
lt_field_rules lt_arg_field_rules(lt_call *call, int index);
