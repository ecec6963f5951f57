-- Checks the law of batches, op(b)[i] == op(b[i]), for one case of the operations table.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"
local layouts = require "spec.support.layouts"

local law = {}

-- Goes through the padded form, with padding that would spoil any result that it reached.
local function poisoned_batch(examples)
  local b = T.batch(examples)
  local junk = R.is_float(b.dtype) and 0 / 0 or 99
  local data = b.data:masked_fill(b.mask:logical_not(), junk)
  local rebuilt = T.batch_from_padded(data, b.mask, b.dims)
  return rebuilt == b and rebuilt or b -- a mask cannot tell {0, 3} from {0, 0}
end

-- Only LuaJIT has a value for every uint64.
local function readable(x)
  return x.dtype == "uint64" and x:to "int64" or x
end

local function compare_example(got, i, want)
  if type(want) == "table" then
    expect.same(#got, #want)
    for k, part in ipairs(want) do
      compare_example(got[k], i, part)
    end
  elseif T.is_tensor(want) then
    local example = got:examples()[i]
    expect.same({ got.dtype, example.shape, got.names }, { want.dtype, want.shape, want.names })
    expect.same(readable(example), readable(want), layouts.TOLERANCE[want.dtype])
  elseif T.is_batch(got) then
    expect.same(got[i], want, layouts.TOLERANCE[got.dtype])
  else
    expect.same(got, want) -- the same for every example, such as a static size
  end
end

local function copy_of(x)
  return x:clone()
end

local function form_of(result)
  if type(result) ~= "table" then return T.is_tensor(result) and result.ndim or 0 end
  return "(" .. table.concat(R.map_list(result, form_of), " ") .. ")"
end

-- `inputs[i]` is the list of example i's tensors. With `shared`, all but the first input are plain.
function law.check(call, inputs, shared)
  local wanted, fault = {}, nil
  for i, own in ipairs(inputs) do
    own = shared and R.splice(inputs[1], 1, 1, own[1]) or own
    local outcome = { pcall(call, R.unpack(R.map_list(own, copy_of))) }
    wanted[i] = table.remove(outcome, 1) and outcome
    fault = fault or (not wanted[i] and "example " .. i)
  end
  for i = 1, fault and 0 or #wanted do
    if form_of(wanted[i]) ~= form_of(wanted[1]) then fault = "example" end
  end
  local batches = R.map_list(inputs[1], function(first, k)
    if shared and k > 1 then return first end
    return poisoned_batch(R.map_list(inputs, function(own)
      return own[k]
    end))
  end)
  local got = { pcall(call, R.unpack(batches)) }
  if fault then
    assert(not got[1], "the batch did not raise, but " .. fault .. " does")
    -- A fault of dtype, rank or names is the whole batch's.
    assert(fault == "example 1" or got[2]:find(fault, 1, true), got[2])
    return
  end
  assert(got[1], got[2])
  table.remove(got, 1)
  for i, results in ipairs(wanted) do
    compare_example(got, i, results)
  end
end

return law
