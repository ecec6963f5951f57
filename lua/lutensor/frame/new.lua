-- T.frame: a frame from columns by name, or from a list of records.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local frame = require "lutensor.frame"
local given = require "lutensor.frame.columns.given"
local tables = require "lutensor.base.tables"
local pairs = compat.pairs

---@param by_name table<string, any>
---@param order string[]?
---@return string[]
local function order_of(by_name, order)
  local names = frame.names_in("frame", "the columns", by_name)
  if not order then return names end
  local unlisted = tables.places_of(names)
  for i = 1, check.list_length("frame", "columns", order) do
    if not unlisted[order[i]] then
      local fault = by_name[order[i] or false] and " twice" or ", which was not given"
      check.fail("frame", "columns lists %s%s", check.show(order[i]), fault)
    end
    unlisted[order[i]] = nil
  end
  if next(unlisted) then
    check.fail("frame", "columns leaves out %s", check.show((next(unlisted))))
  end
  return tables.copy_list(order)
end

---@param records table[]
---@param order string[]? A column that no record has is all gaps.
---@return userdata
local function from_records(records, order)
  local lists, count = {}, check.list_length("frame", "records", records)
  for _, name in ipairs(order and check.strings("frame", "columns", order) or {}) do
    lists[name] = {}
  end
  for i = 1, count do
    check.that(type(records[i]) == "table", "frame", "each record", "a table by name", records[i])
    for name, value in pairs(records[i]) do
      lists[name] = lists[name] or {}
      lists[name][i] = value
    end
  end
  local names, columns = order_of(lists, order), {}
  for _, name in ipairs(names) do
    columns[name] = given.column("frame", name, given.from_list("frame", name, lists[name], count))
  end
  return frame.from_columns(names, columns, count)
end

---@param data table<string, any>|table[] Columns by name, or a list of records.
---@param options { columns: string[]? }?
---@return userdata
return function(data, options, ...)
  check.that(type(data) == "table", "frame", "the columns", "a table by name", data)
  options = check.options("frame", options, "columns", ...)
  local is_empty_list = next(data) == nil and type(options.columns) == "table"
  if type(data[1]) == "table" or is_empty_list then return from_records(data, options.columns) end
  local names, columns = order_of(data, options.columns), {}
  for _, name in ipairs(names) do
    columns[name] = given.column("frame", name, data[name])
    frame.check_rows("frame", name, columns[name], check.show(names[1]), #columns[names[1]])
  end
  return frame.from_columns(names, columns, names[1] and #columns[names[1]] or 0)
end
