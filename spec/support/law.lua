-- Checks the law of batches, op(b)[i] == op(b[i]), for one case of the operations table.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"
local layouts = require "spec.support.layouts"

local law = {}

-- Goes through the padded form, with padding that would spoil any result that it reached.
local function poisoned_batch(examples)
  local b = T.batch(examples)
  for _, example in ipairs(examples) do
    if example:numel() == 0 then return b end -- a mask cannot tell {0, 3} from {0, 0}
  end
  local junk = R.is_float(b.dtype) and 0 / 0 or 99
  local data = b.data:masked_fill(b.mask:logical_not(), junk)
  local rebuilt = T.batch_from_padded(data, b.mask, b.dims)
  -- NaN is unequal to itself, so a batch that holds one is compared the slow way.
  if rebuilt ~= b then expect.same(rebuilt, b) end
  return rebuilt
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

-- Gives each example's results, and a list of the failures: each an example and its message.
local function run_examples(call, inputs, shared)
  local wanted, failures = {}, {}
  for i, own in ipairs(inputs) do
    if shared then own = R.splice(inputs[1], 1, 1, own[1]) end
    local outcome = { pcall(call, R.unpack(R.map_list(own, copy_of))) }
    local ok = table.remove(outcome, 1)
    if not ok then table.insert(failures, { example = i, message = outcome[1] }) end
    wanted[i] = outcome
  end
  return wanted, failures
end

local function batches_of(inputs, shared)
  return R.map_list(inputs[1], function(first, k)
    if shared and k > 1 then return first end
    return poisoned_batch(R.map_list(inputs, function(own)
      return own[k]
    end))
  end)
end

-- Results of different ranks, or lists of different lengths, make no batch.
local function first_misfit(wanted)
  for i, results in ipairs(wanted) do
    if form_of(results) ~= form_of(wanted[1]) then return i end
  end
end

local function operation_and_reason(message)
  local operation, reason = message:match "^.-:%d+: ([%w_]+): (.+)"
  assert(operation, "not an error of the library's: " .. message)
  return operation, reason
end

-- A batch shows its dynamic sizes in another way than an example does.
local function without_shapes(reason)
  return (reason:gsub("%b{}", "{}"))
end

-- The batch's error must be that of the first example to fail, with its number. A fault of dtype,
-- rank or names is every example's, and then it needs no number.
local function compare_errors(got, failure, all_failed)
  local operation, reason = operation_and_reason(got)
  local wanted_operation, wanted_reason = operation_and_reason(failure.message)
  expect.same(operation, wanted_operation)
  if all_failed and not reason:find "^example %d" then
    expect.same(without_shapes(reason), without_shapes(wanted_reason))
  else
    local numbered = ("example %d: %s"):format(failure.example, wanted_reason)
    expect.same(without_shapes(reason), without_shapes(numbered))
  end
end

-- `inputs[i]` is the list of example i's tensors. With `shared`, all but the first input are plain.
-- Gives true if there were results to compare, and false if the batch rightly raised.
function law.check(call, inputs, shared)
  local wanted, failures = run_examples(call, inputs, shared)
  local got = { pcall(call, R.unpack(batches_of(inputs, shared))) }
  local ok = table.remove(got, 1)
  if failures[1] then
    assert(not ok, ("the batch did not raise, but example %d does"):format(failures[1].example))
    compare_errors(got[1], failures[1], #failures == #inputs)
    return false
  end
  local misfit = first_misfit(wanted)
  if misfit then
    assert(not ok, ("the batch did not raise, but example %d has another form"):format(misfit))
    local _, reason = operation_and_reason(got[1])
    assert(reason:find("example " .. misfit .. "%f[%D]"), got[1])
    return false
  end
  assert(ok, got[1])
  for i, results in ipairs(wanted) do
    compare_example(got, i, results)
  end
  return true
end

return law
