-- The methods that run an encoder.
local check = require "lutensor.check"
local core = require "lutensor.core"
local encoder = require "lutensor.features.encoder"
local layout = require "lutensor.features.layout"
local source = require "lutensor.features.source"
local steps = require "lutensor.features.steps"
local tables = require "lutensor.tables"
local text = require "lutensor.text"
local T, private = core.public, core.private

local transform = {}
local methods, state_of = encoder.methods, encoder.state_of

---A chunk, as the C core takes it: for each feature a vector, and levels if that has codes.
---@class lutensor.Input: lutensor.Chunk
---@field vectors any[]
---@field levels table<integer, any>

---@param of lutensor.Model
---@param chunk any
---@return lutensor.Input
local function input_of(of, chunk)
  chunk.vectors, chunk.levels = {}, {}
  for i, part in ipairs(of.parts) do
    local values = chunk.values[part.column.name]
    if text.is_text(values) then
      values, chunk.levels[i] = values.codes, values.levels
    elseif not part.kind.needs_numbers then
      chunk.levels[i] = values:unique()
      values = chunk.levels[i]:index_of(values, { unknown = "zero" })
    end
    chunk.vectors[i] = values
  end
  return chunk
end

---Writes the input's rows from `first` on, as many as `out` has.
---@param laid_out lutensor.Layout
---@param input lutensor.Input
---@param first integer
---@param out any
local function write_rows(laid_out, input, first, out)
  local vectors = {}
  for i, vector in ipairs(input.vectors) do
    vectors[i] = vector:narrow(1, first, #out)
  end
  check.as(
    input.operation,
    private.encode_dense,
    laid_out.core,
    vectors,
    input.levels,
    #out,
    input.first_row + first - 1,
    out
  )
end

---@param path string
---@param pattern string
---@return number
local function number_in(path, pattern)
  local file = io.open(path)
  local content = file and file:read "*a"
  if file then file:close() end
  return tonumber((content or ""):match(pattern) or "") or math.huge
end

---Linux lends more memory than it has, and kills the process that uses it.
---@param bytes number
---@return boolean
local function fits_in_memory(bytes)
  if bytes < 2 ^ 29 then return true end
  local use = T.memory()
  local free = number_in("/proc/meminfo", "MemAvailable:%s*(%d+)") * 1024 + use.cached
  return bytes <= math.min(free, number_in("/sys/fs/cgroup/memory.max", "^%d+"))
end

---@param laid_out lutensor.Layout
---@param rows integer
---@param bytes number
local function refuse_size(laid_out, rows, bytes)
  local widest = laid_out[1]
  for _, feature in ipairs(laid_out) do
    widest = feature.width > widest.width and feature or widest
  end
  local message = "%.0f rows of %.0f features need %.1f GB, which is too much "
    .. "memory; column %s has %.0f of "
    .. "them. Pass {sparse = true}, or give its step min_count, max_size or a smaller size"
  check.fail(
    "transform",
    message,
    rows,
    laid_out.width,
    bytes / 1e9,
    check.show(widest.column),
    widest.width
  )
end

---@param dtype string
---@return integer
local function size_of(dtype)
  return #T.zeros({}, { dtype = dtype }):bytes()
end

---A source is read whole first, so that the result is allocated once.
---@param of lutensor.Model
---@param given any
---@param dtype string
local function dense(of, given, dtype)
  local laid_out, inputs, rows = layout.of("transform", of), {}, 0
  local row_bytes = laid_out.width * (size_of(dtype) + 0.0)
  source.each_chunk("transform", of, given, function(chunk)
    rows = rows + chunk.rows
    if not fits_in_memory(rows * row_bytes) then refuse_size(laid_out, rows, rows * row_bytes) end
    inputs[#inputs + 1] = chunk.rows > 0 and input_of(of, chunk) or nil
  end)
  local ok, result = pcall(private.new_matrix, rows, laid_out.width, dtype)
  if not ok then refuse_size(laid_out, rows, rows * row_bytes) end
  for _, input in ipairs(inputs) do
    write_rows(laid_out, input, 1, result:narrow(1, input.first_row, input.rows))
  end
  return result
end

---@param compiled userdata
---@param input lutensor.Input
---@param dtype string
local function sparse_rows(compiled, input, dtype)
  return check.as(
    input.operation,
    private.encode_sparse,
    compiled,
    input.vectors,
    input.levels,
    input.rows,
    input.first_row,
    dtype
  )
end

---@param list any[] With an empty tensor first.
local function joined(list)
  return #list == 2 and list[2] or T.cat(list)
end

---@param of lutensor.Model
---@param given any
---@param dtype string
local function sparse(of, given, dtype)
  local laid_out, entries = layout.of("transform", of), 0
  local starts, indices =
    { T.zeros({ 1 }, { dtype = "int64" }) }, { T.zeros({ 0 }, { dtype = "int64" }) }
  local data = { T.zeros({ 0 }, { dtype = dtype }) }
  source.each_chunk("transform", of, given, function(chunk)
    local own
    own, indices[#starts + 1], data[#starts + 1] =
      sparse_rows(laid_out.core, input_of(of, chunk), dtype)
    starts[#starts + 1], entries = own[{ { 2, -1 } }] + entries, entries + own[-1]
  end)
  local indptr = T.cat(starts)
  return {
    indptr = indptr,
    indices = joined(indices),
    data = joined(data),
    shape = { #indptr - 1, laid_out.width },
  }
end

---@param given any
---@param options { dtype: string?, sparse: boolean? }?
function methods:transform(given, options)
  local of = state_of("transform", self).model
  options = check.options("transform", options, "dtype sparse")
  local dtype = options.dtype == nil and layout.of("transform", of).dtype or options.dtype
  layout.check_dtype("transform", of, dtype)
  return (check.flag("transform", options, "sparse") and sparse or dense)(of, given, dtype)
end

---The C core reads a table raw, so one with a metatable is copied through it.
---@param record any
---@param names string[]
local function plain_record(record, names)
  if type(record) ~= "table" then return record end
  if record[1] ~= nil then
    check.fail("transform_row", "record must be a table by column name, not a list")
  end
  if not getmetatable(record) then return record end
  local copy = {}
  for _, name in ipairs(names) do
    copy[name] = record[name]
  end
  return copy
end

---@param of lutensor.Model
---@param options any
local function target_of(of, options)
  if type(options) ~= "table" or next(options) ~= "out" or next(options, "out") then
    check.options("transform_row", options, "out")
  end
  local out = options.out
  check.that(out == nil or T.is_tensor(out), "transform_row", "out", "a tensor", out)
  if out and not of.layout.accepts[out.dtype] then
    layout.check_dtype("transform_row", of, out.dtype)
  end
  return out
end

---@param record table<string, any>
---@param options { out: any }?
function methods:transform_row(record, options)
  local of = state_of("transform_row", self).model
  local laid_out = of.layout or layout.of("transform_row", of)
  local out = options ~= nil and target_of(of, options) or laid_out.dtype
  return (
    private.transform_row(laid_out.core, laid_out.names, plain_record(record, laid_out.names), out)
  )
end

---A twin of the model in which every unknown value has a slot, and nothing else is computed.
---@param of lutensor.Model
---@return lutensor.Model
local function with_unknown_slots(of)
  local twin = { steps = of.steps, columns = of.columns, parts = {}, csv = of.csv, rows = of.rows }
  for _, part in ipairs(of.parts) do
    if part.step.options.unknown then
      local step = tables.deep_copy(part.step)
      step.step, step.options.unknown = step.step == "ids" and "one_hot" or step.step, "slot"
      local kind = steps.kinds[step.step]
      table.insert(
        twin.parts,
        { step = step, kind = kind, column = part.column, fitted = part.fitted }
      )
    end
  end
  return twin
end

---@param given any
---@return table<string, integer>
function methods:unknown_counts(given)
  local NAME, counts = "unknown_counts", {}
  local of = state_of(NAME, self).model
  layout.of(NAME, of)
  local twin = with_unknown_slots(of)
  local laid_out = layout.of(NAME, twin)
  local totals = T.zeros({ laid_out.width }, { dtype = "int64" })
  source.each_chunk(NAME, of, given, function(chunk)
    local _, indices = sparse_rows(laid_out.core, input_of(twin, chunk), "bool")
    totals:add_(indices:bincount(laid_out.width, { base = 0 }))
  end)
  for _, feature in ipairs(laid_out) do
    local count = feature.unknown_slot and totals[feature.offset + feature.unknown_slot + 1] or 0
    counts[feature.column] = math.max(counts[feature.column] or 0, count)
  end
  return counts
end

---Encodes files into one, in bounded memory. Nothing is left behind if it fails.
---@param e userdata
---@param paths string[]
---@param output string
---@param watch fun(rows: integer)
function transform.to_file(e, paths, output, watch)
  local NAME, BLOCK_BYTES = "encode", 2 ^ 23
  local of = state_of(NAME, e).model
  local laid_out = layout.of(NAME, of)
  local at_once = math.ceil(BLOCK_BYTES / math.max(1, laid_out.width) / size_of(laid_out.dtype))
  local block = private.new_matrix(at_once, laid_out.width, laid_out.dtype)
  local file = check.as(NAME, private.open_matrix, output, laid_out.dtype, laid_out.width)
  for _, path in ipairs(paths) do
    source.each_chunk(NAME, of, path, function(chunk)
      local input = input_of(of, chunk)
      for first = 1, input.rows, at_once do
        local rows = block:narrow(1, 1, math.min(at_once, input.rows - first + 1))
        write_rows(laid_out, input, first, rows)
        check.as(NAME, private.write_matrix, output, file, rows)
        watch(#rows)
      end
    end)
  end
  check.as(NAME, private.write_matrix, output, file)
  file:free()
end

return transform
