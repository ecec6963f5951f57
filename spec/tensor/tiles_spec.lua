-- Reductions and copies at the sizes where their tiles change shape, against loops in Lua.
local T = require "lutensor"
local same = require("spec.support.expect").same

local LENGTHS = { 1, 3, 15, 16, 17, 40, 63, 64, 65, 255, 256, 257, 300, 1031 }

local function fold(line, total, step)
  for _, x in ipairs(line) do
    total = step(total, x)
  end
  return total
end

local function position_of(line, wanted)
  for i, x in ipairs(line) do
    if x == wanted then return i end
  end
end

local ORACLES = {}

function ORACLES.sum(line)
  return fold(line, 0, function(total, x)
    return total + x
  end)
end

function ORACLES.max(line)
  return fold(line, -math.huge, math.max)
end

function ORACLES.min(line)
  return fold(line, math.huge, math.min)
end

function ORACLES.argmax(line)
  return position_of(line, ORACLES.max(line))
end

function ORACLES.argmin(line)
  return position_of(line, ORACLES.min(line))
end

function ORACLES.count_nonzero(line)
  return fold(line, 0, function(count, x)
    return x ~= 0 and count + 1 or count
  end)
end

function ORACLES.var(line)
  local mean = ORACLES.sum(line) / #line
  return fold(line, 0, function(total, x)
    return total + (x - mean) ^ 2 / #line
  end)
end

local function each_line(lines, oracle)
  local results = {}
  for k, line in ipairs(lines) do
    results[k] = oracle(line)
  end
  return results
end

describe("a reduction", function()
  for _, dtype in ipairs { "float32", "float64", "float16", "uint8", "int16", "int32", "int64" } do
    it("of " .. dtype .. " takes each element once, in rows and in columns", function()
      for _, length in ipairs(LENGTHS) do
        for _, count in ipairs { 1, 5, 37 } do
          local random = T.rand({ count, length }, { generator = T.generator(length) })
          local rows = (random * 200):floor():to(dtype)
          local columns, lines = rows:transpose():contiguous(), rows:totable()
          for name, oracle in pairs(ORACLES) do
            local want = each_line(lines, oracle)
            local tolerance = dtype == "float16" and 1e-3 or 1e-6
            local overflows = dtype == "float16" and name == "sum" and length > 300
            if not overflows then
              same(T[name](rows, 2):totable(), want, tolerance)
              same(T[name](columns, 1):totable(), want, tolerance)
            end
          end
        end
      end
    end)
  end

  it("finds an extreme or a NaN at every place in a row", function()
    for _, length in ipairs { 16, 17, 70, 300 } do
      local places = T.range(length):totable()
      for _, dtype in ipairs { "float32", "float64" } do
        local peaks = T.eye(length):to(dtype)
        same(peaks:argmax(2):totable(), places)
        local holes = peaks:masked_fill(peaks:gt(0), 0 / 0)
        same(holes:argmin(2):totable(), places)
        assert(holes:max(2):isnan():all())
        same(holes:max(2, { skipnan = true }):sum(), 0)
      end
    end
  end)

  it("of bools stops early, but at the first that decides it", function()
    local length = 1e6
    for _, place in ipairs { 1, 256, 257, 513, 65537, 700001, length } do
      local flags = T.zeros({ length }, { dtype = "bool" })
      flags[place], flags[length] = true, true
      flags[math.ceil((place + length) / 2)] = true
      local others = flags:logical_not()
      same({ flags:any(), flags:max(), flags:argmax() }, { true, true, place })
      same({ others:all(), others:min(), others:argmin() }, { false, false, place })
      local rows = T.stack { flags, T.zeros_like(flags), others }
      same(rows:any(2):totable(), { true, false, true })
      same(rows:argmax(2):totable(), { place, 1, place == 1 and 2 or 1 })
    end
  end)
end)

describe("a permuted tensor", function()
  local cases = {
    { { 1100, 70 }, { 2, 1 } },
    { { 9, 2049 }, { 2, 1 } },
    { { 1024, 300 }, { 2, 1 } },
    { { 3, 130, 70 }, { 1, 3, 2 } },
    { { 33, 17, 40 }, { 3, 2, 1 } },
    { { 20, 40, 40, 3 }, { 1, 4, 2, 3 } },
  }

  -- The numbers that a tensor of its own offsets has once it is permuted, in row-major order.
  local function offsets(shape, order, flips_first)
    local strides, list = { [#shape] = 1 }, {}
    for d = #shape - 1, 1, -1 do
      strides[d] = strides[d + 1] * shape[d + 1]
    end
    local function visit(d, offset)
      if d > #shape then
        list[#list + 1] = offset % 251
        return
      end
      local size = shape[order[d]]
      for i = 0, size - 1 do
        local position = flips_first and d == 1 and size - 1 - i or i
        visit(d + 1, offset + position * strides[order[d]])
      end
    end
    visit(1, 0)
    return list
  end

  for _, case in ipairs(cases) do
    local shape, order = case[1], case[2]
    it("is read in the right order, from " .. table.concat(shape, " x "), function()
      local count = T.zeros(shape):numel()
      local numbers = ((T.range(count) - 1) % 251):reshape(shape)
      local plain, flipped = T.tensor(offsets(shape, order)), T.tensor(offsets(shape, order, true))
      for _, dtype in ipairs { "uint8", "int16", "float32", "float64" } do
        local view = T.eval(numbers:to(dtype)):permute(order)
        assert(view:contiguous():flatten() == plain)
        assert(view:flip(1):contiguous():flatten() == flipped)
        local larger = view:maximum(flipped:to(dtype):reshape(view.shape))
        assert(T.eval(larger):flatten() == plain:maximum(flipped))
      end
    end)
  end
end)
