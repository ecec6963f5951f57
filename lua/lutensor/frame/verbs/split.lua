-- f:random_split. Each way gives the rows a random order, and ranks that the shares are cut from.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local keys = require "lutensor.frame.keys"
local unpack = require("lutensor.base.compat").unpack

local NAME = "random_split"

local methods = {}

---@param shares any
---@return number[] bounds The share of each part and those before it.
local function bounds_of(shares)
  local bounds, total = {}, 0
  for k = 1, check.list_length(NAME, "shares", shares) do
    local is_share = type(shares[k]) == "number" and shares[k] >= 0
    check.that(is_share, NAME, "each share", "0 or more", shares[k])
    total = total + shares[k]
    bounds[k] = total
  end
  check.that(math.abs(total - 1) < 1e-9, NAME, "the sum of the shares", "1", total)
  bounds[#bounds] = 1
  return bounds
end

---For rows in a random order: where each ranks among `size`, which may differ from row to row.
---@class lutensor.Ranking
---@field ranks any
---@field size any
---@field rounding any From 0 to 1. It is added to a share of the size, which is then rounded down.

---Each value rounds its shares in its own way, so that rare values do not all go to the first part.
---@param ids any
---@param count integer
---@param random table
---@return lutensor.Ranking
local function rank_within_values(ids, count, random)
  local sizes = ids:bincount(count)
  local before = sizes:cumsum() - sizes
  local rounding = (T.randperm(count, random) - 0.5) / count
  local ranks = keys.arrange(ids, count).places - before[ids]
  return { ranks = ranks, size = sizes[ids], rounding = rounding[ids] }
end

---@param ids any
---@param count integer
---@param random table
---@return lutensor.Ranking
local function rank_whole_values(ids, count, random)
  return { ranks = T.randperm(count, random)[ids], size = count, rounding = 0.5 }
end

---@param order any
---@param bounds number[]
---@param ranking lutensor.Ranking
---@return any[] rows Of each part.
local function cut_by_ranks(order, bounds, ranking)
  local rows, before = {}, 0
  for k, bound in ipairs(bounds) do
    local last = T.floor(ranking.size * bound + ranking.rounding)
    rows[k] = order[ranking.ranks:gt(before):logical_and(ranking.ranks:le(last))]
    before = last
  end
  return rows
end

---@param shares number[]
---@param options { generator: userdata?, stratify: string?, group: string? }?
---@return userdata ...
function methods:random_split(shares, options, ...)
  local state = frame.state_of(NAME, self)
  local bounds = bounds_of(shares)
  options = check.options(NAME, options, "generator stratify group", ...)
  if options.stratify ~= nil and options.group ~= nil then
    check.fail(NAME, "pass stratify or group, not both")
  end
  local way = options.group == nil and "stratify" or "group"
  local names = options[way] ~= nil and keys.names(NAME, state, options[way], way)
  local random = { generator = options.generator }
  local order = check.as(NAME, T.randperm, state.rows, random)
  local ranking = { ranks = keys.row_numbers(state.rows), size = state.rows, rounding = 0.5 }
  if names then
    local ids, firsts = keys.number(NAME, state, names)
    local rank = options.stratify and rank_within_values or rank_whole_values
    ranking = rank(ids[order], #firsts, random)
  end
  local parts = cut_by_ranks(order, bounds, ranking)
  for k, rows in ipairs(parts) do
    parts[k] = self[rows]
  end
  return unpack(parts)
end

return methods
