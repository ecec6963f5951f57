-- Goes through a tape from its end, and gives each input of a call its share of the gradient.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local fit = require "lutensor.grad.fit"
local nested = require "lutensor.control.nested"
local sums = require "lutensor.grad.sums"
local pairs, type = compat.pairs, type
local T, private = core.public, core.private

local backward = {}

---@class lutensor.Pass
---@field tracked table<any, boolean>
---@field sums table<any, lutensor.Sum> What each tensor has been given so far.
---@field count integer? Of the examples, if the loss is a batch and so each has its own gradient.

---A call as its rule sees it: each argument and option under its name, and these. Its tensors have
---no names, and its batches have only the examples that the gradient reaches.
---@class lutensor.RuleCall
---@field result any The first.
---@field results any[]
---@field given table<string, any> The values that the call had, with their names.
---@field operation lutensor.Operation
---@field by_example boolean Whether each example gets its own gradient of a plain tensor.
---@field [string] any

---@param x any A tensor or a batch.
---@param ids any Examples, or nil for all.
local function prepared(x, ids)
  if ids and T.is_batch(x) then x = private.take(x, ids, #x) end
  return x.names and x:rename() or x
end

---@param value any
---@param ids any
local function prepared_within(value, ids)
  if type(value) == "userdata" and nested.is_tensor_or_batch(value) then
    return prepared(value, ids)
  end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = prepared_within(item, ids)
  end
  return copy
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param ids any
---@return lutensor.RuleCall
local function call_for_rule(pass, entry, ids)
  local rule = entry.operation.rule
  local call = prepared_within(entry.values, ids)
  for parameter, value in pairs(call) do
    local is_operand = rule[parameter] and parameter ~= rule.list_parameter
    if is_operand and type(value) == "table" then call[parameter] = T.tensor(value) end
  end
  call.results = {}
  for k, result in ipairs(entry.results) do
    call.results[k] = prepared_within(result, ids)
  end
  call.result, call.given, call.operation = call.results[1], entry.values, entry.operation
  call.by_example = pass.count ~= nil
  return call
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param share lutensor.Share That of the result. With several, its value is a list.
local function apply_rule(pass, entry, share)
  local rule = entry.operation.rule
  local call = call_for_rule(pass, entry, T.is_batch(entry.results[1]) and share.ids or nil)
  for _, input in ipairs(entry.inputs) do
    local part = pass.tracked[input.tensor]
      and rule[input.parameter](share.value, call, input.place)
    if part then
      local x = call[input.parameter]
      sums.add(pass, input.tensor, input.place and x[input.place] or x, part, share)
    end
  end
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param share lutensor.Share
local function apply_route(pass, entry, share)
  for _, input in ipairs(entry.inputs) do
    local route = entry.operation.rule[input.parameter]
    local moved = pass.tracked[input.tensor] and route(share, entry.values, input.place)
    if moved then sums.add_moved(pass, input.tensor, moved) end
  end
end

---@param operation lutensor.Operation
local function refuse_crossing(operation)
  check.fail(
    "grad",
    "the first result is a batch, so each example must stand alone, but %s mixes them; "
      .. "for the gradient of the total, return loss.data:sum()",
    operation.rule.shown_as or operation.name
  )
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
local function go_back_through(pass, entry)
  local rule, results = entry.operation.rule, entry.results
  local share
  if rule.gives_several then
    share = sums.take_several(pass, results)
  else
    share = sums.take(pass, results[1])
  end
  if not share then return end
  if rule.mixes_examples and pass.count then refuse_crossing(entry.operation) end
  if rule.is_route then return apply_route(pass, entry, share) end
  if rule.mixes_examples and share.ids then share = sums.widened(pass, results[1], share) end
  apply_rule(pass, entry, share)
end

---@param tape lutensor.Tape
---@param loss any
---@return lutensor.Pass pass Whose sums are those of the variables.
function backward.run(tape, loss)
  local pass = { tracked = tape.tracked, sums = {}, count = T.is_batch(loss) and #loss or nil }
  if not tape.tracked[loss] then return pass end
  local owners = pass.count and T.range(pass.count, { dtype = "int64" })
  local x = prepared(loss)
  sums.add(pass, loss, x, fit.zeros(x) + 1, { owners = owners })
  local entries = tape.entries
  for k = #entries, 1, -1 do
    local entry = entries[k]
    go_back_through(pass, entry)
    -- What only this entry held can now be collected.
    entries[k] = nil
    for _, result in ipairs(entry.results) do
      tape.tracked[result] = nil
    end
  end
  return pass
end

return backward
