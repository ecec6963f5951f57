-- T.minibatches: an iterator over the parts of some examples.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local sparse = require "lutensor.frame.sparse"
local tables = require "lutensor.base.tables"

local NAME = "minibatches"

---Sparse rows become a function, which takes some of them.
---@param source any
---@param subject string
---@return any member, integer count
local function member_of(source, subject)
  if sparse.is_sparse(source) then return sparse.taker(NAME .. ": " .. subject, source) end
  local has_rows = T.is_batch(source)
    or frame.is_frame(source)
    or kinds.find(source)
    or (T.is_tensor(source) and source.ndim > 0)
  local wanted = "a list, a tensor, a batch or a frame"
  check.that(has_rows or type(source) == "table", NAME, subject, wanted, source)
  return source, has_rows and #source or check.list_length(NAME, subject, source)
end

---What is cut into parts.
---@class lutensor.Examples
---@field members any[] Each has all the examples.
---@field keys string[]? Theirs, if they came in a table.
---@field count integer

---@param source any
---@return lutensor.Examples
local function examples_of(source)
  if sparse.is_sparse(source) or not tables.has_string_keys(source) then
    local member, count = member_of(source, "source")
    return { members = { member }, count = count }
  end
  local keys, members, count = tables.sorted_keys(source), {}, nil
  for k, key in ipairs(keys) do
    local member, own = member_of(source[key], "source." .. key)
    members[k], count = member, count or own
    if own ~= count then
      check.fail(NAME, "source.%s has %d examples, but source.%s has %d", key, own, keys[1], count)
    end
  end
  return { members = members, keys = keys, count = count }
end

---@param list table
---@param count integer
local function lengths_in_list(list, count)
  local lengths = {}
  for i = 1, count do
    ---@type any
    local item = list[i]
    local has_length = type(item) == "table"
      or type(item) == "string"
      or (T.is_tensor(item) and item.ndim > 0)
    lengths[i] = has_length and #item or 0
  end
  return T.tensor(lengths)
end

---Each example's lengths in all the batches, added up. With no batch, those in the lists count.
---@param examples lutensor.Examples
local function lengths_of(examples)
  local total, has_batch = T.zeros { examples.count }, false
  for _, member in ipairs(examples.members) do
    if kinds.find(member) == kinds.tokens then member = member.codes end
    if T.is_batch(member) and member.ndim > 0 then
      total, has_batch = total + member.sizes:select(2, 1), true
    end
  end
  if has_batch then return total end
  for _, member in ipairs(examples.members) do
    if type(member) == "table" then total = total + lengths_in_list(member, examples.count) end
  end
  return total
end

---The order of the examples, and the order in which to take the parts that it is cut into. Sorting
---by length is stable, so examples of one length stay shuffled.
---@param examples lutensor.Examples
---@param size integer
---@param options table
local function arrange(examples, size, options)
  local function in_order(n)
    if not options.shuffle then return T.range(n, { dtype = "int64" }) end
    return check.as(NAME, T.randperm, n, { generator = options.generator })
  end
  local order, part_count = in_order(examples.count), math.ceil(examples.count / size)
  if not options.by_length then return order, T.range(part_count) end
  return order[lengths_of(examples)[order]:argsort()], in_order(part_count)
end

---@param member any
---@param positions any
local function part_of_member(member, positions)
  if type(member) == "function" then return member(positions) end
  if type(member) ~= "table" then return member[positions] end
  local part = positions:totable()
  for k, position in ipairs(part) do
    part[k] = member[position]
  end
  return part
end

---@param examples lutensor.Examples
---@param positions any
local function part_of(examples, positions)
  if not examples.keys then return part_of_member(examples.members[1], positions) end
  local part = {}
  for k, key in ipairs(examples.keys) do
    part[key] = part_of_member(examples.members[k], positions)
  end
  return part
end

---@param source any A list, a tensor, a batch, a frame or sparse rows; or a table of those.
---@param size integer
---@param options { shuffle: boolean?, by_length: boolean?, generator: userdata? }?
---@return fun(): any, any
return function(source, size, options, ...)
  options = check.options(NAME, options, "shuffle by_length generator", ...)
  check.flag(NAME, options, "shuffle")
  check.flag(NAME, options, "by_length")
  check.that(check.is_whole(size) and size >= 1, NAME, "size", "a whole number, at least 1", size)
  local examples = examples_of(source)
  local order, parts = arrange(examples, size, options)
  local taken = 0
  return function()
    taken = taken + 1
    if taken > #parts then return nil end
    local positions = order[{ { (parts[taken] - 1) * size + 1, parts[taken] * size } }]:clone()
    return part_of(examples, positions), positions
  end
end
