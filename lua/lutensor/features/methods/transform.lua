-- The work of e:transform and e:transform_row.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local input = require "lutensor.features.model.input"
local layout = require "lutensor.features.model.layout"
local memory = require "lutensor.base.memory"
local source = require "lutensor.features.reading.source"
local T, private = core.public, core.private

local transform = {}

---@param laid_out lutensor.Layout
---@param rows integer
---@param bytes number
local function refuse_size(laid_out, rows, bytes)
  local widest = laid_out.blocks[1]
  for _, block in ipairs(laid_out.blocks) do
    if block.width > widest.width then widest = block end
  end
  local message = "%.0f rows of %.0f features need %.1f GB, which is too much memory; column %s "
    .. "has %.0f of them. Pass {sparse = true}, or give its step min_count, max_size or a "
    .. "smaller size"
  local column = check.show(widest.part.column.name)
  check.fail("transform", message, rows, laid_out.width, bytes / 1e9, column, widest.width)
end

---A source is read whole first, so that the result is allocated once.
---@param of lutensor.Model
---@param given any
---@param dtype string
local function dense(of, given, dtype)
  local laid_out = layout.of("transform", of)
  local row_bytes = laid_out.width * (memory.element_size(dtype) + 0.0) -- a float cannot wrap
  local inputs = {}
  local rows = 0
  source.each_chunk("transform", of, given, function(chunk)
    rows = rows + chunk.rows
    if not memory.has_room(rows * row_bytes) then refuse_size(laid_out, rows, rows * row_bytes) end
    if chunk.rows > 0 then table.insert(inputs, input.of(laid_out, chunk)) end
  end)
  local ok, result = pcall(private.new_matrix, rows, laid_out.width, dtype)
  if not ok then refuse_size(laid_out, rows, rows * row_bytes) end
  local next_row = 1
  for _, from in ipairs(inputs) do
    input.write_dense(from, 1, result:narrow(1, next_row, from.chunk.rows))
    next_row = next_row + from.chunk.rows
  end
  return result
end

---Joins vectors, with no copy if there is only one.
---@param vectors any[]
---@param dtype string
local function joined(vectors, dtype)
  if #vectors == 0 then return T.zeros({ 0 }, { dtype = dtype }) end
  if #vectors == 1 then return vectors[1] end
  return T.cat(vectors)
end

---@param of lutensor.Model
---@param given any
---@param dtype string
local function sparse(of, given, dtype)
  local laid_out = layout.of("transform", of)
  local pieces = { indptr = { T.zeros({ 1 }, { dtype = "int64" }) }, indices = {}, data = {} }
  local entries_before = 0
  source.each_chunk("transform", of, given, function(chunk)
    local indptr, indices, data = input.to_sparse(input.of(laid_out, chunk), dtype)
    local row_ends = indptr[{ { 2, -1 } }]
    table.insert(pieces.indptr, row_ends + entries_before)
    table.insert(pieces.indices, indices)
    table.insert(pieces.data, data)
    entries_before = entries_before + indptr[-1]
  end)
  local indptr = T.cat(pieces.indptr)
  return {
    indptr = indptr,
    indices = joined(pieces.indices, "int64"),
    data = joined(pieces.data, dtype),
    shape = { #indptr - 1, laid_out.width },
  }
end

---@param of lutensor.Model
---@param given any A frame, a path or an iterator of frames.
---@param options { dtype: string?, sparse: boolean? }
function transform.source(of, given, options)
  local dtype = options.dtype
  if dtype == nil then dtype = layout.of("transform", of).dtype end
  layout.check_dtype("transform", of, dtype)
  if check.flag("transform", options, "sparse") then return sparse(of, given, dtype) end
  return dense(of, given, dtype)
end

---The C core reads a table raw, so one with a metatable is copied through it.
---@param record any
---@param names string[]
local function plain_record(record, names)
  if type(record) ~= "table" then return record end -- for the C core to refuse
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

---The option `out`, if it is given. The usual case takes none of the slower checks.
---@param of lutensor.Model
---@param options any
local function target_of(of, options)
  local has_only_out = type(options) == "table"
    and next(options) == "out"
    and not next(options, "out")
  if not has_only_out then check.options("transform_row", options, "out") end
  local out = options.out
  check.that(out == nil or T.is_tensor(out), "transform_row", "out", "a tensor", out)
  if out and not of.layout.accepts[out.dtype] then
    layout.check_dtype("transform_row", of, out.dtype)
  end
  return out
end

---It makes no garbage when it is given `out`.
---@param of lutensor.Model
---@param record table<string, any>
---@param options { out: any }?
function transform.record(of, record, options)
  local laid_out = of.layout or layout.of("transform_row", of)
  local out
  if options ~= nil then out = target_of(of, options) end
  record = plain_record(record, laid_out.columns)
  local row = private.transform_row(laid_out.core, laid_out.columns, record, out or laid_out.dtype)
  return row
end

return transform
