-- T.scan. On batches, each step takes one row of every example that still has rows.
local active = require "lutensor.control.active"
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local nested = require "lutensor.control.nested"
local scope = require "lutensor.control.scope"
local tables = require "lutensor.base.tables"
local pack, unpack = compat.pack, compat.unpack
local T, private = core.public, core.private

local NAME = "scan"
local MOST_OUTPUTS = 1000

---What is scanned.
---@class lutensor.Scanned
---@field sources any[] Tensors and batches.
---@field keys string[]? Theirs, if they came in a table.
---@field reverse boolean
---@field outputs integer

---@param x any
---@param subject string
local function as_source(x, subject)
  if type(x) == "table" then x = check.as(NAME, T.tensor, x) end
  local has_rows = nested.is_tensor_or_batch(x) and x.ndim > 0
  check.that(has_rows, NAME, subject, "a tensor or a batch with rows", x)
  return private.in_scope(x)
end

---@param xs any
---@return any[] sources, string[]? keys
local function sources_of(xs)
  if not tables.has_string_keys(xs) then return { as_source(xs, "xs") } end
  local sources, keys = {}, tables.sorted_keys(xs)
  for k, key in ipairs(keys) do
    sources[k] = as_source(xs[key], "xs." .. key)
  end
  return sources, keys
end

---What the step gets: a row of the one source, or a table with a row of each.
---@param scanned lutensor.Scanned
---@param row_of fun(source: any): any
local function rows_of(scanned, row_of)
  if not scanned.keys then return row_of(scanned.sources[1]) end
  local rows = {}
  for k, key in ipairs(scanned.keys) do
    rows[key] = row_of(scanned.sources[k])
  end
  return rows
end

---A number, or for a batch a vector with one for each example.
---@param source any
local function length_of(source)
  return T.is_batch(source) and source.sizes:select(2, 1) or #source
end

---@param scanned lutensor.Scanned
---@param k integer Of the source that differs from the first.
---@param example integer? For batches.
local function refuse_lengths(scanned, k, example)
  local function describe(which)
    local length = length_of(scanned.sources[which])
    return scanned.keys[which], type(length) == "number" and length or length[example]
  end
  local where = example and ("example %d: "):format(scope.outermost(example)) or ""
  local key, length = describe(k)
  check.fail(NAME, "%sxs.%s has %d rows, but xs.%s has %d", where, key, length, describe(1))
end

---The length that all the sources have, as a vector if any is a batch.
---@param scanned lutensor.Scanned
local function common_length(scanned)
  local common = length_of(scanned.sources[1])
  for k = 2, #scanned.sources do
    local length = length_of(scanned.sources[k])
    if T.is_tensor(common) and T.is_tensor(length) and #common ~= #length then
      check.fail(NAME, "one batch has %d examples and another has %d", #common, #length)
    end
    local differs = T.ne(common, length)
    if differs == true then refuse_lengths(scanned, k) end
    if differs and differs:any() then refuse_lengths(scanned, k, differs:argmax()) end
    if T.is_tensor(length) then common = length end
  end
  return common
end

---The steps keep the name of the dim that they came from, unless the results have it already.
---@param ys any
---@param sources any[]
local function name_steps(ys, sources)
  local name = "*"
  for _, source in ipairs(sources) do
    if name == "*" and source.names then name = source.names[1] end
  end
  if name == "*" or not nested.is_tensor_or_batch(ys) then return ys end
  for _, taken in ipairs(ys.names or {}) do
    if taken == name then return ys end
  end
  return ys:refine_names { name, "..." }
end

---Gives each output, with the results of all the steps stacked.
---@param scanned lutensor.Scanned
---@param steps lutensor.Parts Of each step's packed results, which start with the state.
---@param stack function
---@param count integer Of examples.
local function stack_outputs(scanned, steps, stack, count)
  local function combine(...)
    return name_steps(stack(...), scanned.sources)
  end
  local outputs = {}
  for k = 1, scanned.outputs do
    outputs[k] = nested.assemble(NAME, combine, nested.entries_at(steps, k + 1), count)
  end
  return unpack(outputs, 1, scanned.outputs)
end

local function stack_plain(values)
  return T.stack(values)
end

---@param step function
---@param state any
---@param scanned lutensor.Scanned
---@param length integer
local function scan_plain(step, state, scanned, length)
  local steps, row = nested.no_parts(), 0
  local function row_of(source)
    return source:select(1, row)
  end
  for taken = 1, length do
    row = scanned.reverse and length + 1 - taken or taken
    local results = pack(scope.call(scope.current(), step, state, rows_of(scanned, row_of)))
    state, results[1] = results[1], nil -- so that earlier states can be collected
    nested.add_part(steps, row, results)
  end
  if scanned.reverse then tables.reverse(steps.values) end
  return state, stack_outputs(scanned, steps, stack_plain, 0)
end

local function stack_backwards(...)
  return private.stack_steps(...):flip(1)
end

---@param step function
---@param state any
---@param scanned lutensor.Scanned
---@param lengths any A vector.
local function scan_batches(step, state, scanned, lengths)
  local loop = active.new_loop(pack(state))
  local steps, row = nested.no_parts(), 0
  local function row_of(source)
    if not T.is_batch(source) then return source:select(1, row) end
    return private.rows_at(source, loop.ids, row)
  end
  local running_lengths, taken = lengths, 1
  while active.continue_with(loop, active.split(running_lengths:ge(taken))) do
    row = scanned.reverse and -taken or taken
    local rows = scope.call(loop.scope, rows_of, scanned, row_of)
    local results = active.call_in(loop.scope, step, pack(loop.state[1], rows))
    loop.state, results[1] = pack(results[1]), nil
    nested.add_part(steps, loop.ids, results)
    if #running_lengths > #loop.ids then running_lengths = lengths[loop.ids] end
    taken = taken + 1
  end
  local last_state = active.merge_results(NAME, loop.finished, loop.count)
  local stack = scanned.reverse and stack_backwards or private.stack_steps
  return last_state, stack_outputs(scanned, steps, stack, loop.count)
end

---@param step function
---@param state any
---@param xs any
---@param options { reverse: boolean?, outputs: integer? }?
---@return any state, any ...
return function(step, state, xs, options, ...)
  options = check.options(NAME, options, "reverse outputs", ...)
  check.flag(NAME, options, "reverse")
  local outputs = check.count(NAME, options, "outputs", 0, MOST_OUTPUTS) or 1
  active.check_function(NAME, step)
  local sources, keys = sources_of(xs)
  local scanned = { sources = sources, keys = keys, reverse = options.reverse, outputs = outputs }
  local length = common_length(scanned)
  if type(length) == "number" then return scan_plain(step, state, scanned, length) end
  return scan_batches(step, state, scanned, length)
end
