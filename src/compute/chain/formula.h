// Finds the stretches of a chain that are plain arithmetic on floats, and writes each as a formula.
#pragma once

#include "compute/chain/chain.h"
#include "kernel/formulas.h"

enum {
  LT_MOST_INSTRUCTIONS = 3 * LT_MOST_STEPS, // for each step: a load, its operation and a store
};

// What the formulas mean for one step of the chain.
typedef struct {
  bool is_in_formula;
  bool is_read_by_loop; // the chain gives it, or a step that is in no formula reads it
  bool is_stored;       // its values must be in memory, and not only in the registers
  uint8_t time;         // the step at which it runs: its own, or the last of its formula
} lt_role;

// Sets the role of every step.
void lt_find_formulas(lt_role *roles, const lt_chain *chain);

// Writes the formula that ends at step `last`, and gives how many instructions it has. Their
// operands are steps. `is_one` says which steps have one value for a whole block.
int lt_write_formula(lt_instruction *formula, const lt_chain *chain, const lt_role *roles,
                     const bool *is_one, int last);
