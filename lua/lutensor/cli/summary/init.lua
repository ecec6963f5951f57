-- lutensor describe: reads any file that the library reads, and summarises it.
local T = require "lutensor"
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local counted = require("lutensor.base.number_format").counted
local formats = require "lutensor.io.formats"
local format = require "lutensor.display.tensor"
local kinds = require "lutensor.frame.columns.kinds"
local layout = require "lutensor.cli.summary.layout"
local profile = require "lutensor.cli.summary.profile"
local several = require "lutensor.io.several"
local style = require "lutensor.base.style"
local tables = require "lutensor.base.tables"
local terminal = require "lutensor.base.terminal"
local text = require "lutensor.frame.columns.text"
local private = require("lutensor.core").private
local pairs = compat.pairs

local MOST_COLUMNS, MOST_ENTRIES, DEEPEST = 100, 1000, 200

---@class lutensor.Summary
---@field headline string
---@field heading string What the rows are.
---@field profiles lutensor.Profile[]
---@field left_out string?

---@param rows any A frame.
---@return lutensor.Summary
local function of_frame(rows)
  local names, profiles = rows:columns(), {}
  for i, name in ipairs(names) do
    local column = rows:column(name)
    profiles[i] = profile.of(cells.escape(name), kinds.label(column), column)
  end
  local headline = counted(#rows, "row") .. " and " .. counted(#names, "column")
  return { headline = headline, heading = "column", profiles = profiles }
end

---A matrix is most likely features, so its columns are shown too.
---@param x any
---@return lutensor.Summary
local function of_tensor(x)
  local profiles, columns = { profile.of("all", x.dtype, x) }, x.ndim == 2 and x:size(2) or 0
  for k = 1, math.min(columns, MOST_COLUMNS) do
    profiles[k + 1] = profile.of(("%d"):format(k), x.dtype, x:select(2, k))
  end
  return {
    headline = format.header(x),
    heading = x.ndim == 2 and "column" or "values",
    profiles = profiles,
    left_out = columns > MOST_COLUMNS and counted(columns - MOST_COLUMNS, "more column") or nil,
  }
end

---Numbers in order, then strings, then whatever else a Torch7 table has for keys.
---@param from table
---@return any[]
local function ordered_keys(from)
  local keys, strings, others = {}, {}, {}
  for key in pairs(from) do
    table.insert(type(key) == "number" and keys or type(key) == "string" and strings or others, key)
  end
  table.sort(keys)
  for _, list in ipairs { tables.sorted(strings), others } do
    for _, key in ipairs(list) do
      keys[#keys + 1] = key
    end
  end
  return keys
end

---@param path string
---@param key any
---@return string
local function path_to(path, key)
  if type(key) ~= "string" then return ("%s[%s]"):format(path, check.show(key)) end
  return (path == "" and "" or path .. ".") .. cells.escape(key)
end

---Visits what nested tables hold. A table that is met again is not entered again. Nor is one that
---is too deep, since shared tables can form a chain of any length.
---@param value any
---@param path string
---@param seen table<table, string>
---@param visit fun(path: string, value: any)
---@param depth integer
local function walk(value, path, seen, visit, depth)
  local is_leaf = type(value) ~= "table" or next(value) == nil or seen[value] or depth == DEEPEST
  if is_leaf then return visit(path, value) end
  seen[value] = path
  for _, key in ipairs(ordered_keys(value)) do
    walk(value[key], path_to(path, key), seen, visit, depth + 1)
  end
end

---@param path string
---@param value any
---@param seen table<table, string>
---@return lutensor.Profile
local function of_entry(path, value, seen)
  local name = path == "" and "value" or path
  if T.is_tensor(value) or T.is_batch(value) then
    return profile.of(name, format.header(value), value)
  end
  if text.is_text(value) then return profile.of(name, "text", value) end
  local shown = seen[value] and "the same as " .. (seen[value] == "" and "the file" or seen[value])
    or type(value) == "table" and (next(value) == nil and "{}" or "{...}")
    or tostring(value)
  return { name = name, kind = type(value), commonest = { { shown } }, total = 1 }
end

---@param loaded any
---@return lutensor.Summary
local function of_loaded(loaded)
  if T.is_tensor(loaded) then return of_tensor(loaded) end
  local profiles, seen, count = {}, {}, 0
  if type(loaded) ~= "table" or next(loaded) ~= nil then
    walk(loaded, "", seen, function(path, value)
      count = count + 1
      if count <= MOST_ENTRIES then profiles[count] = of_entry(path, value, seen) end
    end, 0)
  end
  return {
    headline = counted(count, "item"),
    heading = "name",
    profiles = profiles,
    left_out = count > MOST_ENTRIES and counted(count - MOST_ENTRIES, "more item") or nil,
  }
end

---@param reader function
local function read(reader, ...)
  local ok, result = pcall(reader, ...)
  if not ok then check.blame("describe", cells.escape(tostring(result))) end
  return result
end

---Data goes by .json too.
---@param path string
---@return boolean
local function is_saved_by_us(path)
  local json = read(private.read_text, path)
  return json:find '"format_version"%s*:' ~= nil and json:find '"lutensor"%s*:' ~= nil
end

---@param path string
---@param options table
local function read_frame(path, options)
  return several.read("describe", formats.module_of(formats.of_frames(path)), path, options)
end

---@param path string
---@param options table For the reader.
---@return string
return function(path, options)
  local holds = formats.of(path).holds
  if holds == "encoders" and is_saved_by_us(path) then
    check.options("describe", options, "")
    return terminal.render(read(T.features.load, path))
  end
  local summary
  if holds == "tensors" then
    summary = of_loaded(read(T.load, path, options))
  else
    summary = of_frame(read(read_frame, path, options))
  end
  local look = style.of_output()
  local name = path == "-" and "standard input" or cells.escape(path:match "[^/]*/*$")
  local lines = layout(summary.profiles, summary.heading, terminal.width(), look)
  table.insert(lines, 1, style.paragraph(look.heading, name .. ": " .. summary.headline))
  if summary.left_out then lines[#lines + 1] = look.faint("... and " .. summary.left_out) end
  return table.concat(lines, "\n")
end
