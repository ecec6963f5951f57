-- Reading a file of text, once its format has opened it. CSV and JSON lines share this.
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local reading = require "lutensor.io.reading"
local time = require "lutensor.frame.columns.time"
local time_input = require "lutensor.frame.columns.time_input"
local warning = require "lutensor.base.warning"
local private = require("lutensor.core").private

local text_file = {}

---How a frame's file was read. An encoder reads later text in the same way.
---@class lutensor.Origin
---@field options table? Those of a CSV file.
---@field findings table<string, lutensor.Finding>

---What the reader has noticed in a column.
---@class lutensor.Finding
---@field doubt string?
---@field marks string? Its decimal mark and any thousands mark, if the file shows them.
---@field has_missing_words boolean
---@field has_reals boolean
---@field leading_zeros string? The first number that lost some.
---@field strays { count: integer, among: integer, line: integer, first: string }?
---@field why_text string? What the strays are, and the cure.

---@class lutensor.TextFile
---@field format lutensor.TextFormat
---@field operation string
---@field path string
---@field options table
---@field known lutensor.Foreknowledge
---@field reader any
---@field names string[] Of all its columns. The format sets this and the next two.
---@field selected string[]
---@field kept (string|false)[]? The type of each column, or false if it is not selected.
---@field origin lutensor.Origin
---@field times table<string, lutensor.TimeRules> For each column of time, which C reads as text.
---@field has_given_rows boolean?
---@field warned table<string, true> The kinds of warning that it has had.

---@class lutensor.TextFormat
---@field review fun(file: any, findings: lutensor.Finding[], is_whole: boolean) After each read.
---@field inspect (fun(file: any, rows: lutensor.FrameState, is_last: boolean))? For each frame.
---@field cure_for_strays fun(first: string): string

---@param format lutensor.TextFormat
---@param operation string
---@param path string
---@param options table
---@param known lutensor.Foreknowledge
---@return any file
function text_file.new(format, operation, path, options, known)
  return {
    format = format,
    operation = operation,
    path = path,
    options = options,
    known = known,
    origin = { findings = {} },
    times = {},
    warned = {},
  }
end

---The type in which C is to read a column.
---@param type string? The one that is asked for.
---@return string
function text_file.type_for_core(type)
  if type == "time" then return "text" end
  return type or "auto"
end

---Warns, unless the file has had a warning of this kind.
---@param file lutensor.TextFile
---@param kind string
---@param message string
function text_file.warn(file, kind, message, ...)
  if file.warned[kind] or file.known.is_quiet then return end
  file.warned[kind] = true
  warning.issue(file.operation, file.path .. ": " .. message:format(...))
end

---@param file lutensor.TextFile
---@param finding lutensor.Finding
---@return string?
local function why_text(file, finding)
  local strays = finding.strays
  if not strays then return nil end
  local first = check.show(strays.first)
  local others = strays.count > 1 and (", and %d more"):format(strays.count - 1) or ""
  local message = "because of %s on line %d%s, among %d values; %s"
  return message:format(
    first,
    strays.line,
    others,
    strays.among,
    file.format.cure_for_strays(first)
  )
end

---@param file lutensor.TextFile
---@param findings any A list of lutensor.Finding, with the field not_utf8_line.
---@param is_whole boolean Whether the reader has been to the end of the file.
local function review(file, findings, is_whole)
  if findings.not_utf8_line then
    local message = "line %d is not UTF-8, so the file was read as Windows-1252; to confirm that, "
      .. 'or to name another such as "windows-1251" or "shift_jis", pass encoding'
    text_file.warn(file, "encoding", message, findings.not_utf8_line)
  end
  file.format.review(file, findings, is_whole)
  for i, name in ipairs(file.names) do
    local finding = findings[i]
    file.origin.findings[name] = finding
    if finding and finding.strays and (not file.kept or file.kept[i]) then
      finding.why_text = why_text(file, finding)
      text_file.warn(file, "strays", "column %s is text %s", check.show(name), finding.why_text)
    end
  end
end

---@param file lutensor.TextFile
---@param name string
---@param column any The next rows of that column, as text.
local function read_time(file, name, column)
  local subject = ("%s: %s: column %s"):format(file.operation, file.path, check.show(name))
  local zone = time.zone(file.operation, "UTC")
  local rules = file.times[name] or { zone = zone, has_missing_words = true, rows_before = 0 }
  file.times[name] = rules
  local instants = time_input.read(subject, column, rules)
  rules.rows_before = rules.rows_before + #column
  return time.from_parts(instants, zone)
end

---@param file lutensor.TextFile
---@param limit integer? Of rows, in a scan.
---@return userdata frame
local function read_frame(file, limit)
  local parts, rows, findings =
    check.as(file.operation, private.read_fields, file.path, file.reader, limit)
  local is_last = rows ~= limit
  review(file, findings, is_last)
  if is_last then file.reader:free() end
  local result = frame.from_parts(file.names, parts, rows, file.selected)
  local state = frame.state_of(file.operation, result)
  state.origin = file.origin
  if file.format.inspect then file.format.inspect(file, state, is_last) end
  for _, name in ipairs(state.names) do
    if reading.type_of(file.options, file.known, name) == "time" then
      state.columns[name] = read_time(file, name, state.columns[name])
    end
  end
  return result
end

---@param file lutensor.TextFile
---@return userdata frame
function text_file.read(file)
  return reading.guard(file.reader, read_frame, file)
end

---@param file lutensor.TextFile
---@param limit integer The rows in a frame.
---@return (fun(): userdata?) frames, userdata reader To free, if the frames are not all taken.
function text_file.scan(file, limit)
  local findings, is_whole =
    reading.call(file.operation, private.fix_field_types, file.path, file.reader, file.kept)
  reading.guard(file.reader, review, file, findings, is_whole)
  local function read_some()
    return reading.guard(file.reader, read_frame, file, limit)
  end
  return reading.frames(read_some, limit), file.reader
end

return text_file
