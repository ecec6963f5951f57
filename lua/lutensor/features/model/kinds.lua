-- The kinds of step, by name, and what each must offer. To add one, write its module in steps/ and
-- put its name in step_names.lua.
local step_names = require "lutensor.features.step_names"

---How a step reads a column.
---@class lutensor.ColumnUse
---@field needs_numbers boolean? It computes with numbers. Otherwise it reads categories.
---@field takes_tokens boolean? It can take those that `derive` gives.
---@field is_for_fitting boolean? `transform` does without the column.
---@field option string? For a companion: the option that names it.

---A column of a chunk, for a step to learn from.
---@class lutensor.Given
---@field values any
---@field distinct fun(): any, any As source.distinct gives them.
---@field rules lutensor.Rules
---@field companion lutensor.Given?

---A kind of step. Each of a step's columns is a part, and has statistics of its own. These grow
---with the data and merge. They are then settled into the part's `fitted`, which the rest use.
---@class lutensor.Kind: lutensor.ColumnUse
---
---Its options, and what it asks of an encoder:
---@field options string The keys that it takes, separated by spaces.
---@field check fun(name: string, options: table) Checks the options, and fills in defaults.
---@field companion lutensor.ColumnUse? A second column that it may read beside each of its own.
---@field splits_text boolean? A field holds several categories.
---@field add_rules fun(rules: lutensor.Rules, options: table)? Says how to find those.
---@field shares_slots boolean? All the step's columns write to the same output columns.
---@field dtype string? The output's, in place of float32. Such a step mixes with no other.
---
---Fitting:
---@field start fun(options: table): table Gives the statistics of no data.
---@field add fun(stats: table, part: lutensor.Part, given: lutensor.Given)
---@field absorb fun(stats: table, other: table) Adds other statistics, which it leaves as they are.
---@field settle fun(part: lutensor.Part, rules: lutensor.Rules): table Gives `fitted`.
---
---Saving and loading:
---@field save fun(stats: table): table Gives the statistics as plain data, pools and vectors.
---@field restore fun(saved: any, options: table): table The reverse. It refuses damaged data.
---@field fitted_form table What a loaded `fitted` must be like, as document.take has it.
---@field check_fitted fun(part: lutensor.Part)? Checks what that form cannot say.
---
---Running and explaining:
---@field features fun(part: lutensor.Part): lutensor.Feature[] What the C core computes, in order.
---@field names fun(part: lutensor.Part): string[] A name for each output column.
---@field summary fun(part: lutensor.Part): string What a printed encoder says of the part.
---@field invert (fun(part: lutensor.Part, block: any): any)? Gives a column back from its output.
---@field is_lossy boolean? Another step's inverse of the same column is preferred.
---@field slot_kind lutensor.Kind? For a kind that gives values for categories: the kind that marks
---its slots instead, which unknown_counts runs.
---@field cross_fit (fun(part: lutensor.Part, given: lutensor.Given[]): any[])? For a kind whose
---values would leak what it learnt from: those that fit_transform gives instead, for each chunk.

---One computation on one column. src/bind/encoder/feature.c reads it.
---@class lutensor.Feature
---
---Every step sets these:
---@field computes string The name of a row of the table in src/encoder/kinds.c.
---@field width integer How many output columns it has.
---
---A step may set these, which only Lua reads:
---@field size integer? What e:sizes() counts, if that is not the width.
---@field needs_float boolean? Its values are not whole.
---@field largest integer? The largest whole number that it gives, if that is not 1.
---@field reads_companion boolean? And not the part's own column.
---@field fault string? Why it cannot be run.
---
---A step sets those that its computation takes. src/encoder/feature.h explains them:
---@field low number?
---@field high number?
---@field takes_log boolean?
---@field fill number?
---@field centre number?
---@field spread number?
---@field period number?
---@field values any? A vector, with one for each slot.
---@field bounds number[]?
---@field categories lutensor.Pool? Those that have a slot each, and then the rare ones.
---@field rare_count integer?
---@field missing_slot integer? From 0, or one of slots.WITHOUT_A_SLOT.
---@field unknown_slot integer? The same.
---@field base integer?
---
---The layout adds these:
---@field part lutensor.Part?
---@field source lutensor.Column? What it reads.
---@field column string? The name of that.
---@field derived integer? The instruction that gives it in a record, if it is derived.
---@field rules lutensor.Rules?
---@field offset integer? How many output columns come before its own.

---@type table<string, lutensor.Kind>
local kinds = {}

for _, name in ipairs(step_names) do
  kinds[name] = require("lutensor.features.steps." .. name)
end

return kinds
