-- Checks the gradient of every case in spec/tensor/operations/, which has every public operation on
-- tensors. So this fails for one that gives floats, and has neither a rule nor a stated refusal.
local R = require "spec.support.reference"
local T = require "lutensor"
local cases = require "spec.support.cases"
local expect = require "spec.support.expect"
local slopes = require "spec.support.slopes"

local REFUSED = { map = true, eig = true, histogram = true }
local CUT_OFF = { item = true }
-- The first input of these is moved into a range of width 1 that starts here.
local DOMAINS =
  { sqrt = 0.1, rsqrt = 0.1, pow = 0.1, asin = -0.5, acos = -0.5, erfinv = -0.5, acosh = 1.1 }
local ROUNDS = { float16 = true, bfloat16 = true, float32 = true } -- too much for a difference

-- The rules are the same on every kernel and Lua, so only one run takes the slow checks.
local IS_REPEATED = os.getenv "LUTENSOR_SPEC_AGAIN"

local SHAPES = { {}, { 0 }, { 5 }, { 3, 3 }, { 2, 5 }, { 4, 3 }, { 3, 2, 4 } }
local BATCHES = {
  { {}, {} },
  { { 4 }, { 0 }, { 1 }, { 6 } },
  { { 3 }, { 3 } },
  { { 4, 3 }, { 2, 3 }, { 3, 3 } },
  { { 3, 3 }, { 3, 3 } },
  { { 3, 3 }, { 2, 2 } },
  { { 3, 2, 4 }, { 2, 3, 2 } },
}

local function within(label, fn, ...)
  local ok, result = pcall(fn, ...)
  if not ok then error(label .. ": " .. result, 0) end
  return result
end

local function tensors_for(case, shape, named)
  return cases.tensors_of(cases.inputs_for(case, "float64", shape), "contiguous", named)
end

local function check_plain(case, fn)
  local checked = 0
  for _, shape in ipairs(SHAPES) do
    for _, named in ipairs(cases.accepts(case, shape) and { false, true } or {}) do
      local label = ("{%s}%s"):format(table.concat(shape, ", "), named and " named" or "")
      local inputs = slopes.shaken(fn, tensors_for(case, shape, named))
      checked = checked + within(label, slopes.check, fn, inputs)
      if not (named or IS_REPEATED) then
        within(label .. ", second order", slopes.check_second, fn, inputs)
      end
    end
  end
  return checked
end

-- The inputs at the places that `is_shared` picks are those of the first example.
local function batches_of(examples, is_shared)
  return R.map_list(examples[1], function(first, k)
    if is_shared(k) then return first end
    return T.batch(R.map_list(examples, function(own)
      return own[k]
    end))
  end)
end

-- stylua: ignore
local SHARINGS = {
  { "none shared", function() return false end },
  { "the first shared", function(k) return k == 1 end },
  { "the rest shared", function(k) return k > 1 end },
}

local function check_batch(fn, inputs, count)
  if not pcall(fn, R.unpack(inputs)) then return end -- as when a shared input does not fit
  inputs = slopes.shaken(fn, inputs)
  slopes.check(fn, inputs)
  within("for each example", slopes.check_law, fn, inputs, count)
  if count == 3 then within("second order", slopes.check_second, fn, inputs) end
end

local function check_batches(case, fn)
  for number, shapes in ipairs(BATCHES) do
    if cases.accepts(case, shapes[1]) and cases.accepts(case, shapes[2]) then
      local examples = R.map_list(shapes, function(shape)
        return tensors_for(case, shape, number == 5)
      end)
      for k = 1, #examples[1] > 1 and #SHARINGS or 1 do
        local label = ("batch %d, %s"):format(number, SHARINGS[k][1])
        within(label, check_batch, fn, batches_of(examples, SHARINGS[k][2]), #shapes)
      end
    end
  end
end

local function check_refusal(name, case, fn, text)
  local shape = cases.accepts(case, { 3, 3 }) and { 3, 3 } or { 5 }
  expect.raises(function()
    slopes.check(fn, tensors_for(case, shape, false))
  end, name, text)
end

local function in_domain(fn, start)
  return function(x, ...)
    return fn(T.sigmoid(x) + start, ...)
  end
end

local function takes_floats(case)
  return table.concat(case.dtypes or R.ALL, " "):find "float"
end

for _, family in ipairs(cases.FAMILIES) do
  describe("the gradient in " .. family, function()
    require("spec.tensor.operations." .. family)(function(name, case)
      if not takes_floats(case) or CUT_OFF[name] or ROUNDS[case.label] then return end
      local fn = cases.caller(case, DOMAINS[name] and in_domain(T[name], DOMAINS[name]) or T[name])
      it("of " .. name .. " " .. (case.label or ""), function()
        math.randomseed(3)
        if REFUSED[name] then return check_refusal(name, case, fn, "no gradient") end
        if name:find "_$" then return check_refusal(name, case, fn, "cannot be written") end
        local checked = check_plain(case, fn)
        assert(checked > 0, "no input could move")
        if not IS_REPEATED then check_batches(case, fn) end
      end)
    end)
  end)
end

it("the help lists each operation that has no gradient", function()
  for name in pairs(REFUSED) do
    assert(T.help("grad"):find(name, 1, true), name)
  end
end)
