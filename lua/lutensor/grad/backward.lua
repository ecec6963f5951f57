-- Goes through a tape from its end, and gives each input of a call its share of the gradient.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local fit = require "lutensor.grad.fit"
local sums = require "lutensor.grad.sums"
local pairs, type = compat.pairs, type
local T, private = core.public, core.private

local backward = {}

---@class lutensor.Pass
---@field tracked table<any, boolean>
---@field sums table<any, lutensor.Summand> The latest that each tensor has been given.
---@field count integer? Of the examples, if the loss is a batch and so each has its own gradient.

---A call as its rule sees it: each argument and option under its name, and these. Its tensors have
---no names, and its batches have only the examples that the gradient reaches.
---@class lutensor.RuleCall
---@field result any The first.
---@field results any[] All, if it gives several.
---@field given table<string, any> The values that the call had, with their names.
---@field operation lutensor.Operation
---@field by_example boolean Whether each example gets its own gradient of a plain tensor.
---@field [string] any

---@param value any
---@param ids any Examples, or nil for all.
local function prepared(value, ids)
  if type(value) == "userdata" then
    if ids and T.is_batch(value) then value = private.take(value, ids, #value) end
    return core.has_names(value) and value:rename() or value
  end
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = prepared(item, ids)
  end
  return copy
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param ids any
---@return lutensor.RuleCall
local function call_for_rule(pass, entry, ids)
  local operation, rule = entry.operation, entry.operation.rule
  local call = {
    result = prepared(entry.results[1], ids),
    given = entry.values,
    operation = operation,
    by_example = pass.count ~= nil,
  }
  if rule.gives_several then call.results = prepared(entry.results, ids) end
  for _, key in ipairs(operation.keys) do
    local value = entry.values[key]
    local is_operand = type(value) == "table" and rule[key] and key ~= rule.list_parameter
    if value ~= nil then call[key] = prepared(is_operand and T.tensor(value) or value, ids) end
  end
  return call
end

---@param pass lutensor.Pass
---@param call lutensor.RuleCall
---@param share lutensor.Share That of the result. With several, its value is a table.
---@param parameter string
---@param place integer? In that, if it is a list.
local function apply_rule(pass, call, share, parameter, place)
  local part = call.operation.rule[parameter](share.value, call, place)
  if not part then return end
  local x, model = call.given[parameter], call[parameter]
  if place then
    x, model = x[place], model[place]
  end
  sums.add(pass, x, model, part, share)
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param share lutensor.Share
---@param parameter string
---@param place integer?
local function apply_route(pass, entry, share, parameter, place)
  local moved = entry.operation.rule[parameter](share, entry.values, place)
  local x = entry.values[parameter]
  if moved then sums.add_moved(pass, place and x[place] or x, moved) end
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param share lutensor.Share
local function share_out(pass, entry, share)
  local apply, subject = apply_route, entry --[[@as any]]
  if not entry.operation.rule.is_route then
    local ids = share.ids and T.is_batch(entry.results[1]) and share.ids or nil
    apply, subject = apply_rule, call_for_rule(pass, entry, ids)
  end
  for _, parameter in ipairs(entry.operation.inputs) do
    local value = entry.values[parameter]
    if pass.tracked[value] then apply(pass, subject, share, parameter) end
    for place = 1, type(value) == "table" and #value or 0 do
      if pass.tracked[value[place]] then apply(pass, subject, share, parameter, place) end
    end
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
    share = sums.take(pass, results[1], rule.takes_one_row)
  end
  if not share then return end
  if rule.mixes_examples and pass.count then refuse_crossing(entry.operation) end
  local needs_all = rule.mixes_examples and not rule.is_route
  share_out(pass, entry, needs_all and share.ids and sums.widened(pass, results[1], share) or share)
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
