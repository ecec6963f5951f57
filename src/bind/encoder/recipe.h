// Recipes, between Lua and C.
#pragma once

#include "bind/call/call.h"
#include "encoder/recipe/recipe.h"

// The recipe of a handle from compile_recipe.
const lt_derivation *lt_arg_recipe(lt_call *call, int index);
