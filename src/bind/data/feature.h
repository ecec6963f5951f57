// Reads the tables in which lua/lutensor/features describes a fitted encoder.
#pragma once

#include "bind/call/call.h"
#include "encoder/feature.h"

// Pushes a handle on the encoder: { width =, missing = tokens, feature... }.
lt_encoder *lt_push_encoder(lt_call *call, int index);
const lt_encoder *lt_arg_encoder(lt_call *call, int index);
