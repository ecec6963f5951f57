-- A path, or a list of paths whose rows are read one after another, with columns matched by name.
local check = require "lutensor.base.check"
local combine = require "lutensor.frame.columns.combine"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local reading = require "lutensor.io.reading"
local tables = require "lutensor.base.tables"
local warning = require "lutensor.base.warning"
local T = require("lutensor.core").public

local several = {}

---One call's files.
---@class lutensor.Files
---@field operation string
---@field module lutensor.FrameModule
---@field options table
---@field paths string[]
---@field has_warned boolean? Of a column that one of them lacks.
---@field has_warned_of_text boolean?
---@field has_warned_of_marks boolean?

---@param operation string
---@param module lutensor.FrameModule
---@param given any
---@param options table
---@return lutensor.Files
local function files_of(operation, module, given, options)
  local is_list = type(given) == "table" and next(given) ~= nil
  local wanted = "a string, or a list of some"
  check.that(is_list or type(given) == "string", operation, "path", wanted, given)
  local paths = check.strings(operation, "path", given)
  if #paths > 1 and tables.places_of(paths)["-"] then
    check.fail(operation, 'standard input ("-") must be read by itself')
  end
  return {
    operation = operation,
    module = module,
    options = tables.deep_copy(options),
    paths = paths,
  }
end

---@param rows integer
local function gaps(rows)
  return T.full({ rows }, 0 / 0, { dtype = "float64" })
end

---@param files lutensor.Files
---@param path string
---@param name string
local function warn_of_absence(files, path, name)
  if files.has_warned or files.module.has_optional_columns then return end
  files.has_warned = true
  local message = "%s has no column %s, so its rows have gaps there; select can leave it out"
  warning.issue(files.operation, message:format(path, check.show(name)))
end

---@param column any
---@return boolean
local function has_values(column)
  return not kinds.of(column).missing(column):all()
end

---Whether numbers could be booleans that have gaps.
---@param column any
local function could_be_booleans(column)
  if column.dtype == "bool" then return true end
  return column.dtype == "float64" and (column:isnan() + column:eq(0) + column:eq(1)):all()
end

---Whether one file's reader would have found that a column with these parts is text.
---@param parts any[] Those that are absent are false.
---@return boolean
local function must_be_text(parts)
  local has = {}
  for _, part in ipairs(parts) do
    if not part or not has_values(part) then
      has.floats = has.floats or not part or #part > 0
    elseif kinds.of(part) == kinds.numbers then
      has.booleans = has.booleans or part.dtype == "bool"
      has.numbers = has.numbers or not could_be_booleans(part)
      has.floats = has.floats or part.dtype:find "float"
      has.long_integers = has.long_integers or not pcall(kinds.check_exact, part, "")
    else
      has[kinds.of(part).noun] = true
    end
  end
  return has.text or (has.booleans and has.numbers) or (has.long_integers and has.floats) or false
end

---@param states lutensor.FrameState[]
---@param name string
---@return any[] parts
local function parts_of(states, name)
  local parts = {}
  for k, state in ipairs(states) do
    parts[k] = state.columns[name] or false
  end
  return parts
end

---@param states { names: string[] }[]
---@return string[] names In order of first appearance.
local function all_names(states)
  local names, is_listed = {}, {}
  for _, state in ipairs(states) do
    for _, name in ipairs(state.names) do
      if not is_listed[name] then table.insert(names, name) end
      is_listed[name] = true
    end
  end
  return names
end

---Reads some columns of a file again as text, since numbers have lost their spelling.
---@param files lutensor.Files
---@param path string
---@param state lutensor.FrameState
---@param as_text table<string, true>
local function read_again(files, path, state, as_text)
  local options = tables.deep_copy(files.options)
  options.select = {}
  for _, name in ipairs(state.names) do
    local column = state.columns[name]
    if as_text[name] and kinds.of(column) ~= kinds.text then
      table.insert(options.select, name)
      if has_values(column) and not files.has_warned_of_text then
        files.has_warned_of_text = true
        local message = "column %s holds %s in %s, but is text since another file disagrees; "
          .. "pass types, or missing"
        warning.issue(
          files.operation,
          message:format(check.show(name), kinds.of(column).noun, path)
        )
      end
    end
  end
  if #options.select == 0 then return end
  local known = { as_text = as_text, is_quiet = true, may_lack_columns = true }
  local again = files.module.read(files.operation, path, options, known)
  for _, name in ipairs(options.select) do
    state.columns[name] = again:column(name)
  end
end

---Each file's decimal mark is found from its own numbers, so 1.234 may be read in two ways.
---@param files lutensor.Files
---@param states lutensor.FrameState[]
---@param name string
local function warn_of_marks(files, states, name)
  local path_with = {}
  for k, state in ipairs(states) do
    local finding = state.origin and state.origin.findings[name]
    if finding and finding.marks then path_with[finding.marks:sub(1, 1)] = files.paths[k] end
  end
  if files.has_warned_of_marks or not (path_with["."] and path_with[","]) then return end
  files.has_warned_of_marks = true
  local message = "column %s was read with decimal points in %s, but decimal commas in %s; "
    .. "if they are alike, pass decimal"
  warning.issue(files.operation, message:format(check.show(name), path_with["."], path_with[","]))
end

---@param files lutensor.Files
---@param states lutensor.FrameState[]
---@param name string
local function whole_column(files, states, name)
  local parts = {}
  for k, state in ipairs(states) do
    -- A column with no rows would pass for floats.
    if state.rows > 0 then
      if not state.columns[name] then warn_of_absence(files, files.paths[k], name) end
      table.insert(parts, state.columns[name] or gaps(state.rows))
    end
  end
  if #parts == 0 then return states[1].columns[name] or gaps(0) end
  return combine.cat(files.operation .. ": column " .. check.show(name), parts)
end

---@param files lutensor.Files
---@return userdata frame
local function read_all(files)
  local operation = files.operation
  local states, rows = {}, 0
  for k, path in ipairs(files.paths) do
    local part = files.module.read(operation, path, files.options, { may_lack_columns = true })
    states[k] = frame.state_of(operation, part)
    rows = rows + states[k].rows
  end
  local found, as_text = all_names(states), {}
  local names = reading.selection(operation, files.options, found)
  if not files.options.select then reading.check_typed_names(operation, files.options, found) end
  for _, name in ipairs(names) do
    as_text[name] = must_be_text(parts_of(states, name)) or nil
  end
  for k, path in ipairs(files.paths) do
    read_again(files, path, states[k], as_text)
  end
  local columns = {}
  for _, name in ipairs(names) do
    if not as_text[name] then warn_of_marks(files, states, name) end
    columns[name] = whole_column(files, states, name)
  end
  return frame.from_columns(names, columns, rows, states[1].origin)
end

---@param operation string
---@param module lutensor.FrameModule
---@param given any A path, or a list of them.
---@param options any
---@return userdata frame
function several.read(operation, module, given, options, ...)
  options = check.options(operation, options, module.KEYS, ...)
  local files = files_of(operation, module, given, options)
  if #files.paths == 1 then return module.read(operation, files.paths[1], files.options, {}) end
  return read_all(files)
end

---What the frames of a scan have shown of their columns.
---@class lutensor.ScanColumns
---@field names string[]
---@field models table<string, any> For each that has had a value, one row of it.
---@field as_text table<string, true>

---@param files lutensor.Files
---@param path string
---@param seen lutensor.ScanColumns
---@param name string
---@param column any
local function conformed(files, path, seen, name, column)
  local model, kind = seen.models[name], kinds.of(column)
  if not model then
    if not has_values(column) then return column end
    seen.models[name] = column[{ { 1, 1 } }]
    seen.as_text[name] = kind == kinds.text or nil
    return column
  end
  local wanted = kinds.of(model)
  if kind == wanted then return column end
  if not has_values(column) then
    return wanted.take_or_gap(model, T.zeros({ #column }, { dtype = "int32" }))
  end
  local message = "%s: column %s holds %s, but an earlier file has %s there; "
    .. "give it a type in the option types"
  check.fail(files.operation, message, path, check.show(name), kind.noun, wanted.noun)
end

---Gives a frame the columns of those before it, in their order and of their kinds.
---@param files lutensor.Files
---@param path string
---@param seen lutensor.ScanColumns
---@param part userdata
---@return userdata frame
local function in_line(files, path, seen, part)
  local state = frame.state_of(files.operation, part)
  local earlier = seen.names
  seen.names = all_names { { names = earlier }, state }
  if #earlier > 0 and #seen.names > #earlier then
    warn_of_absence(files, files.paths[1], seen.names[#earlier + 1])
  end
  local columns = {}
  for _, name in ipairs(seen.names) do
    if not state.columns[name] then warn_of_absence(files, path, name) end
    columns[name] = conformed(files, path, seen, name, state.columns[name] or gaps(state.rows))
  end
  return frame.from_columns(seen.names, columns, state.rows, state.origin)
end

---@param files lutensor.Files
---@return (fun(): userdata?) frames, any reader To free, if the frames are not all taken.
local function scan_all(files)
  local seen = { names = {}, models = {}, as_text = {} }
  local place = 1
  local frames, reader = files.module.scan(files.operation, files.paths[1], files.options, {})
  local function next_frame()
    local part = frames()
    while not part and place < #files.paths do
      local known = { as_text = tables.deep_copy(seen.as_text), may_lack_columns = true }
      frames, reader =
        files.module.scan(files.operation, files.paths[place + 1], files.options, known)
      place = place + 1
      part = frames()
    end
    return part and reading.guard(reader, in_line, files, files.paths[place], seen, part)
  end
  local function free()
    reader:free()
  end
  return next_frame, { free = free }
end

---The same as a module's `read`, for a list of paths.
---@param module lutensor.FrameModule
---@param paths string[]
function several.read_list(operation, module, paths, options)
  return read_all(files_of(operation, module, paths, options))
end

---The same as a module's `scan`, for a list of paths.
---@param module lutensor.FrameModule
---@param paths string[]
function several.scan_list(operation, module, paths, options)
  return scan_all(files_of(operation, module, paths, options))
end

---@param operation string
---@param module lutensor.FrameModule
---@param given any A path, or a list of them.
---@param options any
---@return fun(): userdata?
function several.scan(operation, module, given, options, ...)
  options = check.options(operation, options, module.KEYS .. " rows", ...)
  local files = files_of(operation, module, given, options)
  if #files.paths > 1 then return (scan_all(files)) end
  return (module.scan(operation, files.paths[1], files.options, {}))
end

return several
