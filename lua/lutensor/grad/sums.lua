-- Adds up what the calls that used a tensor give to its gradient.
--
-- After control flow, a gradient may reach only some examples. It then holds just those, and so do
-- the rules that it goes through. An example that it does not reach thus adds nothing, not even
-- NaN.
local as = require("lutensor.operations.common").as
local core = require "lutensor.core"
local fit = require "lutensor.grad.fit"
local regions = require "lutensor.grad.regions"
local taping = require "lutensor.base.taping"
local T, private = core.public, core.private

local sums = {}

local INT64 = { dtype = "int64" }
-- A plain tensor's summands are merged at this many, since each holds a copy for every example.
local MOST_SUMMANDS = 8

---Some of a tensor's gradient. If the loss is a batch, a plain tensor counts as one too.
---@class lutensor.Share
---@field value any
---@field ids any The examples of the tensor that the value has, or nil for all.
---@field owners any If the loss is a batch: the example of the loss for each of the value's.
---@field row integer? If it is for just this row of each example.
---@field is_piece boolean? It is for one row, or its ids may repeat, so it cannot be used as it is.

---One of the list of shares that a tensor has been given. Those for the same examples are added up.
---@class lutensor.Summand: lutensor.Share
---@field earlier lutensor.Summand?
---@field number integer In the list.
---@field dtype string? The tensor's, if the value is a sum in a wider one.
---@field parts lutensor.RegionPart[]? Still to be added to the value.
---@field is_one_row boolean? The value has one row for each example, which stands for them all.
---@field model any For those two: the summand's examples of the tensor.

---@param pass lutensor.Pass
---@param x any
---@return integer
local function examples_of(pass, x)
  return T.is_batch(x) and #x or pass.count --[[@as integer]]
end

local add_up = taping.as_one("add_examples", function(model, count, values, ids, rows)
  local total = regions.zeros(model, count, regions.summed_as(model.dtype))
  for k, value in ipairs(values) do
    private.add_to_examples(total, ids[k], as(value, total.dtype), rows[k])
  end
  return as(total, model.dtype)
end)

---The examples that any of the shares has, or nil if that is all.
---@param shares lutensor.Share[]
---@param count integer
local function union_of(shares, count)
  for _, share in ipairs(shares) do
    if not share.ids then return nil end
  end
  local is_reached = T.zeros({ count }, { dtype = "bool" })
  for _, share in ipairs(shares) do
    is_reached:scatter_(1, share.ids, true)
  end
  if is_reached:all() then return nil end
  return is_reached:nonzero():select(2, 1)
end

---@param shares lutensor.Share[]
---@param count integer
---@param support any
local function owners_of(shares, count, support)
  local owners = T.zeros({ count }, INT64)
  for _, share in ipairs(shares) do
    if not share.ids then return share.owners end
    owners:scatter_(1, share.ids, share.owners)
  end
  return support and owners[support] or owners
end

---For each of `count` examples, its position among the ids, or 0.
---@param ids any
---@param count integer
function sums.places_among(ids, count)
  return T.zeros({ count }, INT64):scatter_(1, ids, T.range(#ids, INT64))
end

---@param pass lutensor.Pass
---@param x any
---@param shares lutensor.Share[]
---@param support any Examples that include theirs, or nil for all.
---@return lutensor.Share
local function combined(pass, x, shares, support)
  local count = examples_of(pass, x)
  local places = support and sums.places_among(support, count)
  if support and T.is_batch(x) then x = private.take(x, support, count) end
  local kept = support and #support or count
  local owners = pass.count and owners_of(shares, count, support)
  local values, ids, rows = {}, {}, {}
  for k, share in ipairs(shares) do
    values[k], rows[k] = share.value, share.row or 0
    ids[k] = places and places[share.ids] or share.ids or T.range(count, INT64)
  end
  return { value = add_up(x, kept, values, ids, rows), ids = support, owners = owners }
end

---A long sum in 16 bits would stop growing, so it is kept in 32.
---@param summand lutensor.Summand
---@param value any
local function add_to(summand, value)
  if not summand.value then
    summand.value = value
    return
  end
  local dtype = regions.summed_as(value.dtype)
  if dtype ~= value.dtype then summand.dtype = value.dtype end
  summand.value = as(summand.value, dtype) + value
end

---@param summand lutensor.Summand
---@return lutensor.Summand
local function finished(summand)
  if summand.is_one_row then
    summand.value, summand.is_one_row = fit.to(summand.value, summand.model, false), false
  end
  if summand.parts then
    add_to(summand, regions.total(summand.model, summand.parts))
    summand.parts = nil
  end
  if summand.dtype then summand.value = as(summand.value, summand.dtype) end
  return summand
end

---Gives all that a tensor has got, and forgets it.
---@param pass lutensor.Pass
---@param x any
---@param takes_one_row boolean? As in a rule.
---@return lutensor.Share?
function sums.take(pass, x, takes_one_row)
  local summand = pass.sums[x] --[[@as lutensor.Summand?]]
  if not summand then return nil end
  pass.sums[x] = nil
  if not (summand.earlier or summand.is_piece) then
    return takes_one_row and summand.is_one_row and summand or finished(summand)
  end
  local shares = {}
  while summand do
    shares[#shares + 1], summand = finished(summand), summand.earlier
  end
  return combined(pass, x, shares, union_of(shares, examples_of(pass, x)))
end

---With zeros for the other examples.
---@param pass lutensor.Pass
---@param x any
---@param share lutensor.Share
---@return lutensor.Share
function sums.widened(pass, x, share)
  return combined(pass, x, { share }, nil)
end

---The gradient of a variable.
---@param pass lutensor.Pass
---@param x any
function sums.take_whole(pass, x)
  local share = sums.take(pass, x)
  if not share then return regions.zeros(x, pass.count) end
  return share.ids and sums.widened(pass, x, share).value or share.value
end

---One share for the results of a call. Its value is a table with a gradient for each that has any.
---@param pass lutensor.Pass
---@param results any[]
---@return lutensor.Share?
function sums.take_several(pass, results)
  local shares, places, are_alike = {}, {}, true
  for k, result in ipairs(results) do
    local share = sums.take(pass, result)
    if share then
      shares[#shares + 1], places[#places + 1] = share, k
      are_alike = are_alike and rawequal(share.ids, shares[1].ids)
    end
  end
  if not shares[1] then return nil end
  local whole = { value = {}, ids = shares[1].ids, owners = shares[1].owners }
  if not are_alike then
    local count = examples_of(pass, results[1])
    whole.ids = union_of(shares, count)
    whole.owners = pass.count and owners_of(shares, count, whole.ids)
  end
  for k, share in ipairs(shares) do
    if not are_alike then share = combined(pass, results[places[k]], { share }, whole.ids) end
    whole.value[places[k]] = share.value
  end
  return whole
end

---@param pass lutensor.Pass
---@param x any
---@param summand any A share, which becomes one.
---@return lutensor.Summand
local function append(pass, x, summand)
  local earlier = pass.sums[x]
  summand.earlier, summand.number = earlier, earlier and earlier.number + 1 or 1
  pass.sums[x] = summand
  return summand
end

---The latest summand, if it is for these examples; or else a new one.
---@param pass lutensor.Pass
---@param x any
---@param ids any
---@param owners any
---@return lutensor.Summand
local function summand_for(pass, x, ids, owners)
  local latest = pass.sums[x]
  if latest and rawequal(latest.ids, ids) and not latest.is_piece then
    return latest.is_one_row and finished(latest) or latest
  end
  if latest and latest.number >= MOST_SUMMANDS and not T.is_batch(x) then
    append(pass, x, sums.take(pass, x) --[[@as lutensor.Share]])
  end
  return append(pass, x, { ids = ids, owners = owners })
end

---Adds what a rule gave.
---@param pass lutensor.Pass
---@param x any
---@param model any x as the rule saw it.
---@param part any A tensor, a batch, a number or a lutensor.RegionPart.
---@param share { ids: any, owners: any } The one that the rule got.
function sums.add(pass, x, model, part, share)
  local ids, owners = share.ids, share.owners
  local is_shared = (ids or owners) and not T.is_batch(x)
  if is_shared then ids = owners and #owners < pass.count and owners or nil end
  local summand = summand_for(pass, x, ids, owners)
  if core.fits(part, model) then return add_to(summand, part) end
  if type(part) == "table" then
    summand.model, summand.parts = model, summand.parts or {}
    table.insert(summand.parts, part)
    return
  end
  if not (summand.value or summand.parts) and fit.is_one_row(part, model) then
    summand.value, summand.model, summand.is_one_row = part, model, true
    return
  end
  add_to(summand, fit.to(part, model, pass.count ~= nil))
end

---Adds a share that control flow has moved from other examples. Its sizes are right already.
---@param pass lutensor.Pass
---@param x any
---@param share lutensor.Share
function sums.add_moved(pass, x, share)
  if not T.is_batch(x) then return sums.add(pass, x, x, share.value, share) end
  share.value = as(share.value, x.dtype)
  if share.is_piece then return append(pass, x, share) end
  local is_all = not share.ids or #share.ids == #x
  local summand = summand_for(pass, x, not is_all and share.ids or nil, share.owners)
  add_to(summand, share.value)
end

return sums
