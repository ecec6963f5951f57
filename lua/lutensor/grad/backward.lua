-- Goes through a tape from its end, and gives each input of a call its share of the gradient.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local regions = require "lutensor.grad.regions"
local sums = require "lutensor.grad.sums"
local pairs, type = compat.pairs, type
local T, private = core.public, core.private

local backward = {}

local ITSELF, NOWHERE = { false }, {}

---@class lutensor.Pass
---@field tracked table<any, boolean>
---@field sums table<any, lutensor.Summand> The latest that each tensor has been given.
---@field count integer? Of the examples, if the loss is a batch and so each has its own gradient.

---A call as its rule sees it: each argument and option under its name, and these. Its tensors have
---no names, and its batches have only the examples that the gradient reaches.
---A rule may keep work here for its other parameters, under a name that is no parameter.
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
  if entry.is_ready and not ids then return entry.values end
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

---The places in a parameter's value that hold tracked tensors. False is the value itself.
---@param pass lutensor.Pass
---@param value any
---@return (integer|false)[]
local function tracked_places(pass, value)
  if type(value) ~= "table" then return pass.tracked[value] and ITSELF or NOWHERE end
  local places = {}
  for place, item in ipairs(value) do
    if pass.tracked[item] then places[#places + 1] = place end
  end
  return places
end

---@param value any
---@param place integer|false
local function at(value, place)
  return place and value[place] or value
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param share lutensor.Share That of the result. With several, its value is a table.
local function apply_rule(pass, entry, share)
  local ids = share.ids and T.is_batch(entry.results[1]) and share.ids or nil
  local call = call_for_rule(pass, entry, ids)
  for _, parameter in ipairs(entry.operation.inputs) do
    local value = entry.values[parameter]
    for _, place in ipairs(tracked_places(pass, value)) do
      local part = entry.operation.rule[parameter](share.value, call, place)
      if part then sums.add(pass, at(value, place), at(call[parameter], place), part, share) end
    end
  end
end

---@param pass lutensor.Pass
---@param entry lutensor.Entry
---@param share lutensor.Share
local function apply_route(pass, entry, share)
  for _, parameter in ipairs(entry.operation.inputs) do
    local value = entry.values[parameter]
    for _, place in ipairs(tracked_places(pass, value)) do
      local moved = entry.operation.rule[parameter](share, entry.values, place)
      if moved then sums.add_moved(pass, at(value, place), moved) end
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
  if rule.is_route then return apply_route(pass, entry, share) end
  if rule.mixes_examples and share.ids then share = sums.widened(pass, results[1], share) end
  apply_rule(pass, entry, share)
end

---The gradient of the loss with respect to itself. It is never a Lua number.
---@param loss any
local function ones_like(loss)
  if T.is_batch(loss) then return regions.zeros(loss) + 1 end
  return T.ones(loss.shape, { dtype = loss.dtype })
end

---@param tape lutensor.Tape
---@param loss any
---@return lutensor.Pass pass Whose sums are those of the variables.
function backward.run(tape, loss)
  local pass = { tracked = tape.tracked, sums = {}, count = T.is_batch(loss) and #loss or nil }
  if not tape.tracked[loss] then return pass end
  local owners = pass.count and T.range(pass.count, { dtype = "int64" })
  local x = prepared(loss)
  sums.add(pass, loss, x, ones_like(x), { owners = owners })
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
