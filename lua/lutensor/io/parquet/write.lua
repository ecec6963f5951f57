-- T.write_parquet.
local check = require "lutensor.base.check"
local formats = require "lutensor.io.formats"
local frame = require "lutensor.frame"
local private = require("lutensor.core").private

local NAME = "write_parquet"
local GROUP_ROWS = 122880 -- as DuckDB makes them

---DuckDB would quietly give such columns other names.
---@param names string[]
local function check_names(names)
  if #names == 0 then check.fail(NAME, "a Parquet file must have a column") end
  local by_lower_case = {}
  for _, name in ipairs(names) do
    local other = by_lower_case[name:lower()]
    if name == "" then check.fail(NAME, "a column has an empty name; rename it") end
    if other then
      local message =
        "the names %s and %s differ only in case, which DuckDB cannot keep; rename one"
      check.fail(NAME, message, check.show(other), check.show(name))
    end
    by_lower_case[name:lower()] = name
  end
end

---@param path string
---@param rows any A frame.
local function write_parquet(path, rows, ...)
  check.no_more(NAME, ...)
  local state = frame.state_of_argument(NAME, "frame", rows)
  check.that(type(path) == "string", NAME, "path", "a string", path)
  check_names(state.names)
  formats.warn_unless_fit(NAME, path, formats.extension_of(path), formats.PARQUET)
  local groups = {}
  for first = 1, math.max(state.rows, 1), GROUP_ROWS do
    local last = math.min(first + GROUP_ROWS - 1, state.rows)
    local group = state.rows > GROUP_ROWS and rows[{ { first, last } }] or rows
    table.insert(groups, { frame.to_lists(frame.state_of(NAME, group)) })
  end
  private.write_parquet(path, groups)
end

return { write_parquet = write_parquet }
