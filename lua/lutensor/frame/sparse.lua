-- Sparse rows, as an encoder gives them: a plain table in SciPy's CSR form, which counts from 0.
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local keys = require "lutensor.frame.keys"
local tables = require "lutensor.base.tables"
local taping = require "lutensor.base.taping"
local T, private = core.public, core.private
local pairs = compat.pairs

local sparse = {}

---@class lutensor.Sparse
---@field indptr any Where each row's entries begin, and then where the last row's end.
---@field indices any The column of each entry.
---@field data any
---@field shape integer[]

local PARTS = { indptr = true, indices = true, data = true, shape = true }
local ADDED_BY_SCIPY = { format = true, _is_array = true }

---@param value any
---@return boolean
local function has_parts(value)
  if type(value) ~= "table" then return false end
  for key in pairs(PARTS) do
    if rawget(value, key) == nil then return false end
  end
  return true
end

---Whether it has the four keys, and no others but those of a file from SciPy.
---@param value any
---@return boolean
function sparse.is_sparse(value)
  if not has_parts(value) then return false end
  for key in pairs(value) do
    if not (PARTS[key] or ADDED_BY_SCIPY[key]) then return false end
  end
  return true
end

---@param given any
---@return integer[]? shape Or nil, unless it is two counts.
local function shape_from(given)
  if T.is_tensor(given) and given.ndim == 1 and #given == 2 then given = given:totable() end
  if type(given) ~= "table" or #given ~= 2 then return nil end
  for _, size in ipairs(given) do
    if not (check.is_whole(size) and size >= 0 and size < 2 ^ 53) then return nil end
  end
  return { math.floor(given[1]), math.floor(given[2]) }
end

---@param operation string
---@param key string
---@param given any
local function vector_from(operation, key, given)
  if type(given) == "table" then given = check.as(operation .. ": " .. key, T.tensor, given) end
  check.that(T.is_tensor(given) and given.ndim == 1, operation, key, "a vector", given)
  return given:rename()
end

---@param operation string
---@param key string
---@param given any
local function positions_from(operation, key, given)
  local vector = vector_from(operation, key, given)
  if vector.dtype == "int64" then return vector end
  if vector.dtype:find "float" and vector:ne(vector:floor()):any() then
    check.fail(operation, "%s must hold whole numbers", key)
  end
  return vector:to "int64"
end

---Checks all that takes no pass over the entries.
---@param operation string
---@param given any
---@return lutensor.Sparse
local function parts_of(operation, given)
  local wanted = "a table of indptr, indices, data and shape"
  check.that(has_parts(given), operation, "the sparse rows", wanted, given)
  if given.format ~= nil and given.format ~= "csr" then
    local message = 'the sparse format is %s, and not "csr"; in SciPy, convert it with tocsr()'
    check.fail(operation, message, check.show(given.format))
  end
  local shape = shape_from(given.shape)
    or check.fail(operation, "shape must be the counts of rows and of columns")
  local indptr = positions_from(operation, "indptr", given.indptr)
  local indices = positions_from(operation, "indices", given.indices)
  local data = vector_from(operation, "data", given.data)
  if #indptr ~= shape[1] + 1 then
    local message = "shape has %.0f rows, so indptr needs %.0f entries, not %d"
    check.fail(operation, message, shape[1], shape[1] + 1, #indptr)
  end
  if #indices ~= #data then
    check.fail(operation, "indices has %d entries, but data has %d", #indices, #data)
  end
  if indptr[1] ~= 0 or indptr[-1] ~= #data then
    check.fail(operation, "indptr must rise from 0 to the count of entries")
  end
  return { indptr = indptr, indices = indices, data = data, shape = shape }
end

---@param operation string
---@param given any
---@return lutensor.Sparse rows, any lengths
local function checked(operation, given)
  local rows = parts_of(operation, given)
  local lengths = rows.indptr:diff()
  if lengths:min { empty = 0 } < 0 then
    check.fail(operation, "indptr must rise from 0 to the count of entries")
  end
  local width = rows.shape[2]
  if #rows.indices > 0 and (rows.indices:min() < 0 or rows.indices:max() >= width) then
    check.fail(operation, "indices must be from 0 to %.0f", width - 1)
  end
  return rows, lengths
end

local place_entries = taping.as_one("place_entries", function(shape, ids, data)
  local matrix = check.as("dense", T.zeros, shape, { dtype = data.dtype })
  matrix:flatten():scatter_add_(1, ids, data)
  return matrix
end)

---Entries in the same place add up, as in SciPy.
---@param given lutensor.Sparse
function sparse.dense(given, ...)
  check.no_more("dense", ...)
  local rows, lengths = checked("dense", given)
  local row_of_entry = keys.repeated_rows(lengths):to "int64"
  local places = (row_of_entry - 1) * rows.shape[2] + rows.indices + 1
  return place_entries(rows.shape, places, rows.data)
end

---@param given lutensor.Sparse
---@param w any
---@param options { out: any }?
function sparse.matmul(given, w, options, ...)
  local out = check.options("matmul", options, "out", ...).out
  local rows = parts_of("matmul", given)
  if type(w) == "table" and not sparse.is_sparse(w) then w = check.as("matmul", T.tensor, w) end
  local has_rank = T.is_tensor(w) and (w.ndim == 1 or w.ndim == 2)
  check.that(has_rank, "matmul", "what multiplies sparse rows", "a vector or a matrix", w)
  if #w ~= rows.shape[2] then
    local message = "the sparse rows have shape {%.0f, %.0f}, which does not fit %s"
    check.fail("matmul", message, rows.shape[1], rows.shape[2], check.show(w))
  end
  local dtype, computed_in = common.real_dtypes(common.promoted(rows.data.dtype, w.dtype))
  local matrix = w.ndim == 1 and w:unsqueeze(2) or w
  local product = private.multiply_sparse(rows.indptr, rows.indices, rows.data, matrix, computed_in)
  if dtype ~= computed_in then product = product:to(dtype) end
  if w.ndim == 1 then product = product:select(2, 1) end
  if w.ndim == 2 and w.names then product = product:rename { false, w.names[2] } end
  if out == nil then return product end
  local fits = T.is_tensor(out)
    and table.concat(out.shape, ", ") == table.concat(product.shape, ", ")
  check.that(fits, "matmul", "out", "like the result, " .. check.show(product), out)
  return check.as("matmul", T.copy_, out, product)
end

---@param operation string
---@param given lutensor.Sparse
---@return (fun(positions: any): lutensor.Sparse) take, integer count Of rows.
function sparse.taker(operation, given)
  local rows, lengths = checked(operation, given)
  local indices = T.batch_from_packed(rows.indices, lengths)
  local data = T.batch_from_packed(rows.data, lengths)
  local function take(positions)
    local own_indices, own_lengths = indices[positions]:packed()
    return {
      indptr = own_lengths:pad(1, 1, 0):cumsum(),
      indices = own_indices,
      data = (data[positions]:packed()),
      shape = { #positions, rows.shape[2] },
    }
  end
  return take, rows.shape[1]
end

---A table as it is saved. If it has sparse rows, their shape is integers, as other programs need.
---@param value table
---@param is_for_scipy boolean Whether to name their format too, if the table has nothing else.
---@return table
function sparse.as_saved(value, is_for_scipy)
  local shape = has_parts(value) and shape_from(value.shape)
  if not shape then return value end
  local members = tables.deep_copy(value, 1)
  members.shape = T.tensor(shape, { dtype = "int64" })
  if is_for_scipy and sparse.is_sparse(value) then members.format = value.format or "csr" end
  return members
end

return sparse
