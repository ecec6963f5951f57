-- e:transform and e:transform_row.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local encoder = require "lutensor.features.encoder"
local input = require "lutensor.features.input"
local layout = require "lutensor.features.layout"
local memory = require "lutensor.base.memory"
local source = require "lutensor.features.source"
local T, private = core.public, core.private

local methods, state_of = encoder.methods, encoder.state_of

---@param laid_out lutensor.Layout
---@param rows integer
---@param bytes number
local function refuse_size(laid_out, rows, bytes)
  local widest = laid_out[1]
  for _, feature in ipairs(laid_out) do
    widest = feature.width > widest.width and feature or widest
  end
  local message = "%.0f rows of %.0f features need %.1f GB, which is too much memory; column %s "
    .. "has %.0f of them. Pass {sparse = true}, or give its step min_count, max_size or a "
    .. "smaller size"
  local column = check.show(widest.column)
  check.fail("transform", message, rows, laid_out.width, bytes / 1e9, column, widest.width)
end

---A source is read whole first, so that the result is allocated once.
---@param of lutensor.Model
---@param given any
---@param dtype string
local function dense(of, given, dtype)
  local laid_out, inputs, rows = layout.of("transform", of), {}, 0
  local row_bytes = laid_out.width * (memory.element_size(dtype) + 0.0)
  source.each_chunk("transform", of, given, function(chunk)
    rows = rows + chunk.rows
    if not memory.has_room(rows * row_bytes) then refuse_size(laid_out, rows, rows * row_bytes) end
    inputs[#inputs + 1] = chunk.rows > 0 and input.of(of, chunk) or nil
  end)
  local ok, result = pcall(private.new_matrix, rows, laid_out.width, dtype)
  if not ok then refuse_size(laid_out, rows, rows * row_bytes) end
  for _, one in ipairs(inputs) do
    input.write_dense(one, laid_out, 1, result:narrow(1, one.first_row, one.rows))
  end
  return result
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
      input.to_sparse(input.of(of, chunk), laid_out, dtype)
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
function methods:transform(given, options, ...)
  local of = state_of("transform", self).model
  options = check.options("transform", options, "dtype sparse", ...)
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
---@param surplus nil Named, since `...` would slow every call.
function methods:transform_row(record, options, surplus)
  local of = state_of("transform_row", self).model
  if surplus ~= nil then check.options("transform_row", options, "out", surplus) end
  local laid_out = of.layout or layout.of("transform_row", of)
  local out = options ~= nil and target_of(of, options) or laid_out.dtype
  return (
    private.transform_row(laid_out.core, laid_out.names, plain_record(record, laid_out.names), out)
  )
end
