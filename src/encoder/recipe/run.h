// Runs a recipe. A record is a group of one row, so it goes through the same code as a frame.
#pragma once

#include "encoder/recipe/workspace.h"

// Computes every instruction for a group of rows.
lt_status lt_run_recipe(lt_workspace *work, lt_recipe_rows rows);

// What an instruction that gives numbers or text gave for the first of those rows.
lt_field lt_derived_field(const lt_workspace *work, int64_t instruction);

// These take any count of rows, on all threads. The first makes a vector for each of `count`
// instructions that give numbers, and the second the text that the last instruction gives.
lt_status lt_derive_numbers(lt_array *const *vectors, const int64_t *instructions, int64_t count,
                            const lt_derivation *recipe, lt_recipe_rows rows);
lt_status lt_derive_text(lt_column *text, const lt_derivation *recipe, lt_recipe_rows rows);
