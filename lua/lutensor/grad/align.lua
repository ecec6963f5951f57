-- Rules pair dims by position. So an operand that a call aligned by name is first moved into place,
-- by views that the tape records like any others.
local compat = require "lutensor.base.compat"
local nested = require "lutensor.control.nested"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

---@param x any
---@param trailing integer How many of its last dims do not broadcast.
---@param leading integer How many dims of the result do.
---@param places table<string, integer> Of the result's names.
local function aligned(x, trailing, leading, places)
  local names, own_leading = x.names, x.ndim - trailing
  local sources, is_in_place = {}, true
  for dim = 1, own_leading do
    if not names or names[dim] == "*" then return x end
    sources[places[names[dim]]] = dim
    is_in_place = is_in_place and places[names[dim]] == dim + leading - own_leading
  end
  if is_in_place then return x end
  local order = {}
  for place = 1, leading do
    order[#order + 1] = sources[place]
  end
  for dim = own_leading + 1, x.ndim do
    order[dim] = dim
  end
  x = x:permute(order)
  for place = 1, leading do
    if not sources[place] then x = x:unsqueeze(place) end
  end
  return x
end

---@param rule lutensor.Rule
---@param values table<string, any> It changes these.
---@param names string[] The result's.
return function(rule, values, names)
  local trailing, leading = rule.broadcasts or 0, 0
  for _, value in pairs(values) do
    if nested.is_tensor_or_batch(value) then leading = math.max(leading, value.ndim - trailing) end
  end
  local places = tables.places_of(names)
  for parameter, value in pairs(values) do
    if nested.is_tensor_or_batch(value) then
      values[parameter] = aligned(value, trailing, leading, places)
    end
  end
end
