-- The methods of a frame that choose, order and group its rows.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local text = require "lutensor.frame.text"
local unpack = require("lutensor.base.compat").unpack

local state_of, chosen_names = frame.state_of, frame.chosen_names

local methods = {}

---@param names string|string[]|nil
function methods:drop_missing(names, ...)
  check.no_more("drop_missing", ...)
  local state = state_of("drop_missing", self)
  local kept = T.ones({ state.rows }, { dtype = "bool" })
  for _, name in ipairs(chosen_names("drop_missing", state, names)) do
    local column = state.columns[name]
    local gaps = text.is_text(column) and column:missing() or column:isnan()
    kept:masked_fill_(gaps:rename(), false)
  end
  return self[kept]
end

---Numbers in the column's order, with NaN for missing, which then sorts last either way.
---@param column any
local function sort_keys(column)
  if not text.is_text(column) then return column:rename() end
  return column.codes:to("float64"):masked_fill_(column:missing(), 0 / 0)
end

---@param names string|string[]
---@param options { descending: boolean? }?
function methods:sort_by(names, options, ...)
  local state = state_of("sort_by", self)
  options = check.options("sort_by", options, "descending", ...)
  check.that(names, "sort_by", "names", "a name or a list of them", names)
  local keys = chosen_names("sort_by", state, names)
  local order = T.range(state.rows, { dtype = "int64" })
  for k = #keys, 1, -1 do -- each sort is stable, so the first key goes last
    local values = sort_keys(state.columns[keys[k]])[order]
    order = order[check.as("sort_by", T.argsort, values, options)]
  end
  return self[order]
end

---@param shares number[]
---@param options { generator: userdata? }?
---@return userdata ...
function methods:random_split(shares, options, ...)
  local NAME = "random_split"
  local rows = state_of(NAME, self).rows
  local ends = { [0] = 0 } -- the last row of each part
  local total = 0
  for k = 1, check.list_length(NAME, "shares", shares) do
    local is_share = type(shares[k]) == "number" and shares[k] >= 0
    check.that(is_share, NAME, "each share", "0 or more", shares[k])
    total = total + shares[k]
    ends[k] = math.floor(total * rows + 0.5)
  end
  check.that(math.abs(total - 1) < 1e-9, NAME, "the sum of the shares", "1", total)
  options = check.options(NAME, options, "generator", ...)
  local order = check.as(NAME, T.randperm, rows, options)
  local parts = {}
  for k = 1, #ends do
    parts[k] = self[order[{ { ends[k - 1] + 1, ends[k] } }]]
  end
  return unpack(parts)
end

---For each row, the first row that has its key. Missing keys make one group.
---@param keys any
local function first_rows(keys)
  keys = text.is_text(keys) and keys.codes or keys:rename()
  local first = keys:index_of(keys, { unknown = "zero" })
  local first_missing = keys:isnan():argmax { empty = 0 }
  return first:masked_fill_(first:eq(0), first_missing)
end

---A text column is grouped as its codes.
---@param key string
---@param name string
---@return any keys, any batch
function methods:group_by(key, name, ...)
  check.no_more("group_by", ...)
  local state = state_of("group_by", self)
  chosen_names("group_by", state, { key or false, name or false })
  local keys, values = state.columns[key], state.columns[name]
  local groups = first_rows(keys)
  local firsts, sizes = groups:unique { counts = true }
  values = text.is_text(values) and values.codes or values
  return keys[firsts], T.batch_from_packed(values[groups:argsort()], sizes)
end

return methods
