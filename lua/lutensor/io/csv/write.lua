-- T.write_csv.
local check = require "lutensor.base.check"
local csv_options = require "lutensor.io.csv.options"
local formats = require "lutensor.io.formats"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local warning = require "lutensor.base.warning"
local writing = require "lutensor.io.writing"
local private = require("lutensor.core").private

local NAME = "write_csv"

---@param state lutensor.FrameState
local function refuse_lists(state)
  for _, name in ipairs(state.names) do
    local column = state.columns[name]
    if kinds.of(column).elements then
      local advice = "CSV has one value in a field, so explode it, drop it, or use T.write_jsonl"
      kinds.refuse(NAME, name, column, advice)
    end
  end
end

---@param path string
---@param rows userdata A frame.
---@param options { sep: string?, escape_formulas: boolean? }?
local function write_csv(path, rows, options, ...)
  options = check.options(NAME, options, "sep escape_formulas", ...)
  csv_options.check_mark(NAME, options, "sep")
  local is_usable = not (options.sep or ""):find '["%.+-]'
  check.that(is_usable, NAME, "sep", "no part of a number, and no quote", options.sep)
  local state = frame.state_of_argument(NAME, "frame", rows)
  refuse_lists(state)
  local compression, extension = writing.destination(NAME, path, formats.CSV)
  if extension == "tsv" and not options.sep then
    warning.issue(NAME, path .. ': it will hold commas; for tabs, pass {sep = "\\t"}')
  end
  local names, vectors, pools = writing.lists_of(state)
  local style = { sep = options.sep, escape_formulas = options.escape_formulas }
  style.compression = compression
  private.write_csv(path, names, vectors, pools, style)
end

return { write_csv = write_csv }
