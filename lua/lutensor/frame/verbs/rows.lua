-- The methods of a frame that choose, count and order its rows.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local keys = require "lutensor.frame.keys"
local kinds = require "lutensor.frame.columns.kinds"
local T, private = core.public, core.private

local state_of, chosen_names = frame.state_of, frame.chosen_names

local methods = {}

---@param n integer?
function methods:head(n, ...)
  check.no_more("head", ...)
  local rows = state_of("head", self).rows
  return self[{ { 1, frame.count_of_rows("head", n, rows) } }]
end

---@param n integer?
function methods:tail(n, ...)
  check.no_more("tail", ...)
  local rows = state_of("tail", self).rows
  return self[{ { rows - frame.count_of_rows("tail", n, rows) + 1, rows } }]
end

---For a small part of the rows, it draws until enough are distinct.
---@param rows integer
---@param n integer
---@param options table
local function draw_rows(rows, n, options)
  if 8 * n >= rows then return T.randperm(rows, options)[{ { 1, n } }] end
  local spare = math.ceil(n * n / rows) -- twice as many as are likely to repeat
  local drawn = T.randint({ n + spare }, 1, rows, options)
  while true do
    local _, firsts = private.number_keys { drawn }
    if #firsts >= n then return drawn[firsts][{ { 1, n } }] end
    drawn = drawn .. T.randint({ 2 * (n - #firsts) }, 1, rows, options)
  end
end

---@param n integer
---@param options { generator: userdata? }?
function methods:sample(n, options, ...)
  local rows = state_of("sample", self).rows
  options = check.options("sample", options, "generator", ...)
  local fits = check.is_whole(n) and n >= 0 and n <= rows
  check.that(fits, "sample", "n", ("a whole number from 0 to the frame's %d rows"):format(rows), n)
  return self[check.as("sample", draw_rows, rows, n, options)]
end

---@param names string|string[]|nil
function methods:distinct(names, ...)
  check.no_more("distinct", ...)
  local state = state_of("distinct", self)
  if type(names) == "table" and next(names) == nil then names = nil end
  local _, firsts = keys.number("distinct", state, chosen_names("distinct", state, names))
  return self[firsts]
end

---@param names string|string[]
function methods:counts(names, ...)
  check.no_more("counts", ...)
  local state = state_of("counts", self)
  names = keys.names("counts", state, names)
  for _, name in ipairs(names) do
    if name == "count" then
      local advice = 'first write f:rename{count = "n"}'
      check.fail("counts", 'the result has a column "count" of its own; %s', advice)
    end
  end
  local ids, firsts = keys.number("counts", state, names)
  local counts = ids:bincount(#firsts)
  local order = counts:argsort { descending = true }
  return self:select(names)[firsts[order]]:with("count", counts[order])
end

---@param names string|string[]|nil
function methods:drop_missing(names, ...)
  check.no_more("drop_missing", ...)
  local state = state_of("drop_missing", self)
  local kept = T.ones({ state.rows }, { dtype = "bool" })
  for _, name in ipairs(chosen_names("drop_missing", state, names)) do
    local column = state.columns[name]
    kept:masked_fill_(kinds.of(column).missing(column), false)
  end
  return self[kept]
end

---@param options table
---@param count integer Of keys.
---@return boolean[]
local function directions(options, count)
  local descending, each = options.descending, {}
  local is_list = type(descending) == "table"
  if is_list and check.list_length("sort_by", "descending", descending) ~= count then
    check.fail("sort_by", "descending must have an entry for each key, so %d in all", count)
  end
  for k = 1, count do
    local given = descending
    if is_list then given = descending[k] end
    each[k] = check.flag("sort_by", { descending = given }, "descending") or false
  end
  return each
end

---@param names string|string[]
---@param options { descending: boolean|boolean[]|nil }?
function methods:sort_by(names, options, ...)
  local state = state_of("sort_by", self)
  options = check.options("sort_by", options, "descending", ...)
  check.that(names, "sort_by", "names", "a name or a list of them", names)
  names = chosen_names("sort_by", state, names)
  local is_descending = directions(options, #names)
  local order
  for k = #names, 1, -1 do -- each sort is stable, so the first key goes last
    local column = state.columns[names[k]]
    local sort_keys = kinds.of(column).sort_keys
    if not sort_keys then
      local advice = "those have no order, so sort by a number made from them"
      return kinds.refuse("sort_by", names[k], column, advice)
    end
    local values = sort_keys(column, is_descending[k])
    if order then values = values[order] end
    local moves = check.as("sort_by", T.argsort, values, { descending = is_descending[k] })
    order = order and order[moves] or moves
  end
  return self[order or keys.row_numbers(state.rows)]
end

return methods
