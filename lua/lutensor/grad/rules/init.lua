-- The gradient rules of all the operations, by name.
--
-- A rule has a function for each parameter that has a gradient, under that parameter's name. It
-- gets g, the gradient of the result, and the call. It gives the parameter's gradient, a part from
-- lutensor.grad.regions, or nil for zeros. It need not undo broadcasting. It uses only ordinary
-- operations, so that it takes batches, and has a gradient itself.
--
-- An operation that is made of others needs no rule, nor does one that gives no floats.
local compat = require "lutensor.base.compat"
local pairs = compat.pairs

---@class lutensor.Rule
---@field parameters string? As in a declaration, for a function that has none or unusual ones.
---@field options string? The same.
---@field list_parameter string? One that is a list. Its function also gets the place in that.
---@field rest string? The name of a list of all further arguments.
---@field broadcasts integer? If its operands broadcast: how many last dims do not, as 2 in matmul.
---@field gives_several boolean? g is then a table, with gaps, of the gradients of the results.
---@field takes_one_row boolean? g may have one row for each example, if all its rows are alike.
---@field gives_list boolean? The results come in one list.
---@field mixes_examples boolean? It treats a batch as a list, so examples may affect each other.
---@field shown_as string? How a message then speaks of it.
---@field is_route boolean? It only moves whole examples. Its functions take and give shares.
---@field reads_all boolean? Control flow does not narrow its batches.
---@field is_constant boolean? Its results count as depending on nothing.
---@field is_skipped boolean? On a tracked tensor, it does nothing.
---@field is_refused boolean? It has no gradient.
---@field [string] function

---@type table<string, lutensor.Rule>
local rules = {}

for _, family in ipairs {
  require "lutensor.grad.rules.elementwise",
  require "lutensor.grad.rules.reductions",
  require "lutensor.grad.rules.along",
  require "lutensor.grad.rules.views",
  require "lutensor.grad.rules.copies",
  require "lutensor.grad.rules.batches",
  require "lutensor.grad.rules.products",
  require "lutensor.grad.rules.factorisations",
  require "lutensor.grad.rules.signals",
  require "lutensor.grad.rules.layers",
  (require "lutensor.grad.rules.windows"), -- Lua 5.4 would add the path too
} do
  for name, rule in pairs(family) do
    rules[name] = rule
  end
end

for name in
  ([[
  item totable field size numel is_tensor is_batch zeros_like ones_like uniform_like singular_values
]]):gmatch "%S+"
do
  rules[name] = { is_constant = true }
end

for name in ("map eig histogram pointer to_dlpack"):gmatch "%S+" do
  rules[name] = { is_refused = true }
end

rules.free = { is_skipped = true } -- since the tape needs it

return rules
