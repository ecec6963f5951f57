-- Iterators.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local text = require "lutensor.frame.text"

local iterate = {}

---@param b any
---@return integer
local function common_length(b)
  local sizes = T.select(b.sizes, 2, 1)
  local longest = T.max(sizes, { empty = 0 })
  if T.any(T.ne(sizes, longest)) then
    check.fail("rows", "the examples have different numbers of rows; use T.scan")
  end
  return longest
end

---For `for i, row in x:rows() do`. A batch gives row i of every example.
---@param x any
---@return fun(): integer?, any
function iterate.rows(x, ...)
  check.no_more("rows", ...)
  if type(x) == "table" then x = check.as("rows", T.tensor, x) end
  local batched = T.is_batch(x)
  check.that((batched or T.is_tensor(x)) and x.ndim > 0, "rows", "x", "a tensor with a dim", x)
  local i, count = 0, batched and common_length(x) or #x
  return function()
    i = i + 1
    if i > count then return nil end
    if not batched then return i, x[i] end
    return i, x.ndim == 1 and x:select(1, i):item() or x:select(1, i)
  end
end

---@param source any
---@param count integer
local function lengths_of(source, count)
  if T.is_batch(source) and source.ndim > 0 then return source.sizes:select(2, 1) end
  local lengths = {}
  for i = 1, count do
    ---@type any
    local item = type(source) == "table" and source[i]
    local has_length = type(item) == "table"
      or type(item) == "string"
      or (T.is_tensor(item) and item.ndim > 0)
    lengths[i] = has_length and #item or 0
  end
  return T.tensor(lengths)
end

---The order of the examples, and the order in which to take the parts that it is cut into. Sorting
---by length is stable, so examples of one length stay shuffled.
---@param source any
---@param count integer
---@param size integer
---@param options table
local function arrange(source, count, size, options)
  local function in_order(n)
    if not options.shuffle then return T.range(n, { dtype = "int64" }) end
    return check.as("minibatches", T.randperm, n, { generator = options.generator })
  end
  local order, part_count = in_order(count), math.ceil(count / size)
  if not options.by_length then return order, T.range(part_count) end
  return order[lengths_of(source, count)[order]:argsort()], in_order(part_count)
end

---@param source any
---@param positions any
local function part_of(source, positions)
  if type(source) ~= "table" then return source[positions] end
  local part = positions:totable()
  for k, position in ipairs(part) do
    part[k] = source[position]
  end
  return part
end

---@param source any A list, a tensor, a batch or a frame.
---@param size integer
---@param options { shuffle: boolean?, by_length: boolean?, generator: userdata? }?
---@return fun(): any, any
function iterate.minibatches(source, size, options, ...)
  local NAME = "minibatches"
  options = check.options(NAME, options, "shuffle by_length generator", ...)
  check.flag(NAME, options, "shuffle")
  check.flag(NAME, options, "by_length")
  check.that(check.is_whole(size) and size >= 1, NAME, "size", "a whole number, at least 1", size)
  local has_rows = T.is_batch(source)
    or frame.is_frame(source)
    or text.is_text(source)
    or (T.is_tensor(source) and source.ndim > 0)
  local wanted = "a list, a tensor, a batch or a frame"
  check.that(has_rows or type(source) == "table", NAME, "source", wanted, source)
  local count = has_rows and #source or check.list_length(NAME, "source", source)
  local order, parts = arrange(source, count, size, options)
  local taken = 0
  return function()
    taken = taken + 1
    if taken > #parts then return nil end
    local positions = order[{ { (parts[taken] - 1) * size + 1, parts[taken] * size } }]:clone()
    return part_of(source, positions), positions
  end
end

return iterate
