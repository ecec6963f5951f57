// What every file of bindings includes: the call, and the things that a binding can make.
#pragma once

#include "bind/call/boxes.h"
#include "bind/call/call.h"
#include "bind/call/dispatch.h"
#include "bind/call/handles.h"
#include "bind/call/holdings.h"
#include "bind/call/refusals.h"
