-- Columns that are made from several others: end to end, chosen by a mask, or pasted together.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local given = require "lutensor.frame.columns.given"
local kinds = require "lutensor.frame.columns.kinds"
local stand_ins = require "lutensor.frame.columns.stand_ins"
local text = require "lutensor.frame.columns.text"
local time = require "lutensor.frame.columns.time"
local T, private = core.public, core.private

local combine = {}

---@param column any
---@return boolean
local function is_all_gaps(column)
  return kinds.of(column).missing(column):all()
end

---The column that shows the kind of the result. One with nothing but gaps suits any.
---@param columns any[]
---@return integer position
local function find_model(columns)
  local first = kinds.of(columns[1])
  local are_alike = true
  for _, column in ipairs(columns) do
    are_alike = are_alike and kinds.of(column) == first
  end
  if are_alike then return 1 end
  for k, column in ipairs(columns) do
    if not is_all_gaps(column) then return k end
  end
  return 1
end

---@param operation string With any subject.
---@param columns any[] At least one.
---@return any
function combine.cat(operation, columns)
  local position = find_model(columns)
  local model, parts = columns[position], {}
  local kind = kinds.of(model)
  for k, column in ipairs(columns) do
    local own = kinds.of(column)
    if own ~= kind and not is_all_gaps(column) then
      local message = "part %d holds %s, but part %d holds %s; convert one, as with T.text"
      check.fail(operation, message, position, kind.noun, k, own.noun)
    end
    if own == kind then
      parts[#parts + 1] = column
    elseif #column > 0 then
      local no_rows = T.zeros({ #column }, { dtype = "int32" })
      parts[#parts + 1] = check.as(operation, kind.take_or_gap, model, no_rows)
    end
  end
  return check.as(operation, kind.cat, parts)
end

---@param operation string
---@param mask any
---@param a any
---@param b any
local function choose(operation, mask, a, b)
  if T.is_batch(mask) and mask.ndim == 0 then mask = mask.data end
  local chosen = check.as(operation, T.where, mask, a, b)
  local is_vector = T.is_tensor(chosen) and chosen.ndim == 1
  check.that(is_vector, operation, "the mask", "a vector, to choose text or time", mask)
  return chosen:rename()
end

---@param operation string
---@param value any
local function as_text(operation, value)
  if type(value) == "string" then return text.new { value } end
  local wanted = 'text or a string, as the other is ("" is a gap, and T.text takes numbers)'
  check.that(text.is_text(value), operation, "each choice", wanted, value)
  return value
end

---Chooses between text columns and strings, or between time columns and strings.
---@param operation string
---@param mask any
---@param a any
---@param b any
function combine.where(operation, mask, a, b)
  local record = stand_ins.recorder { mask, a, b }
  if record then return record("where", mask, a, b) end
  if time.is_time(a) then
    local instants, zone = time.parts(a)
    local others = time.instants_beside(operation, a, b)
    return time.from_parts(choose(operation, mask, instants, others), zone)
  end
  if time.is_time(b) then
    local instants, zone = time.parts(b)
    local others = time.instants_beside(operation, b, a)
    return time.from_parts(choose(operation, mask, others, instants), zone)
  end
  if type(mask) == "boolean" and type(a) == "string" and type(b) == "string" then
    return mask and a or b
  end
  local strings, places = text.united_parts { as_text(operation, a), as_text(operation, b) }
  return text.from_parts(strings, choose(operation, mask, places[1], places[2]))
end

---@param operation string With any subject.
---@param column any Of numbers, text or time.
---@param filler any One value, or a column of the same kind.
function combine.fill_missing(operation, column, filler)
  local kind = kinds.of(column)
  local gaps = kind.missing(column)
  if kinds.find(filler) and #filler ~= #column then
    check.fail(operation, "it has %d rows, but what fills it has %d", #column, #filler)
  end
  if kind ~= kinds.numbers then return combine.where(operation, gaps, filler, column) end
  local is_usable = type(filler) ~= "string" and (kinds.find(filler) or kind) == kind
  check.that(is_usable, operation, "what fills numbers", "a number or a vector", filler)
  if not column.dtype:find "float" then return column end
  if T.is_tensor(filler) then filler = filler:rename() end
  return check.as(operation, T.where, gaps, filler, column)
end

---The method `fill_missing` of text and time columns.
---@param filler any
function combine:fill_column(filler, ...)
  check.no_more("fill_missing", ...)
  if not time.is_time(self) then text.state_of("fill_missing", self) end
  return combine.fill_missing("fill_missing", self, filler)
end

---@param list any
---@return any[] columns Text. One that stands for a single value has one row.
---@return integer rows
local function parts_to_paste(list)
  local columns, rows = {}, nil
  for k = 1, check.list_length("paste", "columns", list) do
    local is_one = type(list[k]) == "string" or type(list[k]) == "number"
    local column = given.column("paste", tostring(k), list[k], is_one and 1 or nil)
    if kinds.of(column).elements then
      kinds.refuse("paste", tostring(k), column, "explode it first")
    end
    if not is_one and rows and #column ~= rows then
      check.fail("paste", "column %d has %d rows, but an earlier one has %d", k, #column, rows)
    end
    if not is_one then rows = #column end
    columns[k] = list[k] ~= "" and text.new(column) -- an empty string adds nothing, and is no gap
  end
  if not rows then
    check.fail("paste", "there is no column in the list; for strings, use table.concat")
  end
  return columns, rows --[[@as integer]]
end

---@param list any[]
---@param sep string?
function combine.paste(list, sep, ...)
  check.no_more("paste", ...)
  check.that(sep == nil or type(sep) == "string", "paste", "sep", "a string", sep)
  local record = stand_ins.recorder(list)
  if record then return record("paste", list, sep) end
  local columns, rows = parts_to_paste(list)
  local names, vectors, pools = {}, {}, {}
  local combinations = 1
  for k, column in ipairs(columns) do
    names[k] = ""
    vectors[k] = T.zeros({ rows }, { dtype = "int32" })
    if column then
      local strings, places = text.parts(column)
      pools[k], vectors[k] = strings, places:expand { rows }
      combinations = combinations * (strings.count + 1.0)
    end
  end
  local function paste_rows()
    return check.as("paste", private.paste_columns, names, vectors, pools, sep or "")
  end
  if combinations > rows / 4 then return text.from_parts(paste_rows()) end
  -- Each distinct row is pasted once.
  local ids, firsts = private.number_keys(vectors)
  for k, places in ipairs(vectors) do
    vectors[k] = places[firsts]
  end
  local strings, places = paste_rows()
  return text.from_parts(strings, places[ids])
end

return combine
