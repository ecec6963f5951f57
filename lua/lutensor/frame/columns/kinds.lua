-- The five kinds of column, and what frames need of each. Every kind has `#column`, `column[row]`,
-- and `column[index]` for a range, ids or a mask.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local pool = require "lutensor.frame.columns.pool"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local tokens = require "lutensor.frame.columns.tokens"
local T, private = core.public, core.private

local kinds = {}

---@class lutensor.ColumnKind
---@field noun string What a message says that a column holds.
---@field missing fun(column: any): any A mask. An empty list is no gap.
---@field take_or_gap fun(column: any, rows: any): any Row 0 gives a gap, or an empty list.
---@field cat fun(columns: any[]): any
---@field values fun(column: any): any[] With NaN for a gap.
---@field keys fun(column: any): any A vector that is equal just where the rows are.
---@field has_lasting_keys boolean? They mean the same in every column.
---@field sort_keys (fun(column: any, descending: boolean): any)? They put the gaps last.
---@field numbers (fun(column: any): any)? A vector that stands for it in a group.
---@field elements (fun(column: any): any, any)? For lists: a column of those, and the lengths.

---@param list any[]
---@param fn function
---@return any[]
local function each(list, fn)
  local results = {}
  for k, item in ipairs(list) do
    results[k] = fn(item)
  end
  return results
end

---@param vector any
---@param rows any
---@param gap number
local function take_or(vector, rows, gap)
  return pool.look_up(vector:pad(1, 1, 0, { value = gap }), rows)
end

---Refuses integers that have been rounded on their way to floats.
---@param integers any
---@param reason string Why they had to be floats.
function kinds.check_exact(integers, reason)
  if not integers.dtype:find "int64" then return end
  local reals = integers:to "float64"
  if reals:abs():max { empty = 0 } < 2 ^ 53 then return end
  local _, _, found = private.number_keys({ reals }, { integers })
  if found:all() then return end
  local rounded = private.integer_text(integers:select(1, found:argmin()))
  local message = "%s needs float64, which would round %s; make it text with T.text"
  check.fail("column", message, reason, rounded)
end

---@param vector any
local function unnamed(vector)
  return vector:rename()
end

---@type lutensor.ColumnKind
kinds.numbers = {
  noun = "numbers",
  missing = function(column)
    return column:rename():isnan()
  end,
  take_or_gap = function(column, rows)
    if column.dtype:find "float" then return take_or(column, rows, 0 / 0) end
    local taken = take_or(column, rows, 0)
    kinds.check_exact(taken, "a gap")
    return taken:to("float64"):masked_fill(rows:eq(0), 0 / 0)
  end,
  cat = function(columns)
    return T.cat(each(columns, unnamed))
  end,
  values = T.totable,
  keys = unnamed,
  has_lasting_keys = true,
  sort_keys = unnamed,
  numbers = unnamed,
}

---@param column any
local function strings_or_nan(column)
  return column:totable { missing = 0 / 0 }
end

---@param column any
local function own_missing(column)
  return column:missing()
end

---@type lutensor.ColumnKind
kinds.text = {
  noun = "text",
  missing = own_missing,
  take_or_gap = function(column, rows)
    local strings, places = text.parts(column)
    return text.from_parts(strings, take_or(places, rows, 0))
  end,
  cat = function(columns)
    local strings, places = text.united_parts(columns)
    return text.from_parts(strings, T.cat(places))
  end,
  values = strings_or_nan,
  keys = function(column)
    return pool.identities(text.parts(text.without_spare_levels(column)))
  end,
  sort_keys = function(column, descending)
    local levels, codes = text.sorted_parts(text.without_spare_levels(column))
    return descending and codes or codes:masked_fill(codes:eq(0), levels.count + 1)
  end,
  numbers = function(column)
    return column.codes
  end,
}

---@param column any
local function instants_of(column)
  return (time.parts(column))
end

---@type lutensor.ColumnKind
kinds.time = {
  noun = "time",
  missing = own_missing,
  take_or_gap = function(column, rows)
    local instants, zone = time.parts(column)
    return time.from_parts(take_or(instants, rows, time.GAP), zone)
  end,
  cat = function(columns)
    local _, zone = time.parts(columns[1])
    return time.from_parts(T.cat(each(columns, instants_of)), zone)
  end,
  values = strings_or_nan,
  keys = instants_of,
  has_lasting_keys = true,
  sort_keys = function(column, descending)
    local instants = instants_of(column)
    return descending and instants or instants:masked_fill(column:missing(), time.AFTER_ALL)
  end,
  numbers = function(column)
    return column:seconds()
  end,
}

---A kind whose rows are lists of another's.
---@param noun string
---@param inner lutensor.ColumnKind
---@param take_apart fun(column: any): any, any Gives the elements and the lengths.
---@param put_together fun(elements: any, lengths: any): any
---@return lutensor.ColumnKind
local function lists_of(noun, inner, take_apart, put_together)
  local kind = { noun = noun, elements = take_apart }

  function kind.missing(column)
    return T.zeros({ #column }, { dtype = "bool" })
  end

  function kind.take_or_gap(column, rows)
    local elements, lengths = take_apart(column)
    return put_together(elements, lengths:pad(1, 1, 0))[rows + 1]
  end

  function kind.cat(columns)
    local elements, lengths = {}, {}
    for k, column in ipairs(columns) do
      elements[k], lengths[k] = take_apart(column)
    end
    return put_together(inner.cat(elements), T.cat(lengths))
  end

  function kind.values(column)
    return column:totable()
  end

  function kind.keys(column)
    local elements, lengths = take_apart(column)
    local ids = private.number_keys { inner.keys(elements) }
    return private.number_lists(T.batch_from_packed(ids, lengths))
  end

  return kind
end

kinds.lists = lists_of("lists", kinds.numbers, T.packed, T.batch_from_packed)
kinds.tokens = lists_of("tokens", kinds.text, tokens.to_text, tokens.from_text)

---@param value any
---@return lutensor.ColumnKind? kind Or nil, if it is no column.
function kinds.find(value)
  if T.is_tensor(value) then return value.ndim == 1 and kinds.numbers or nil end
  if T.is_batch(value) then return value.ndim == 1 and kinds.lists or nil end
  if text.is_text(value) then return kinds.text end
  if time.is_time(value) then return kinds.time end
  return tokens.is_tokens(value) and kinds.tokens or nil
end

---@param column any
---@return lutensor.ColumnKind
function kinds.of(column)
  return assert(kinds.find(column))
end

---Its dtype, as a frame shows it.
---@param column any
---@return string
function kinds.label(column)
  return T.is_batch(column) and column.dtype .. " list" or column.dtype
end

---A handle of its own on a column, in case the user frees theirs.
---@param column any
---@return any
function kinds.handle_on(column)
  if T.is_tensor(column) then return column:slice {} end
  return T.is_batch(column) and private.repack(column) or column
end

---Refuses a column of a kind that an operation cannot take.
---@param operation string
---@param name string
---@param column any
---@param advice string
function kinds.refuse(operation, name, column, advice)
  check.fail(operation, "column %s holds %s; %s", check.show(name), kinds.of(column).noun, advice)
end

return kinds
