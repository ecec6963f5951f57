-- Arithmetic that runs in registers, against the same arithmetic on Lua's numbers.
local T = require "lutensor"
local same = require("spec.support.expect").same

local OPERATORS = { "+", "-", "*", "/" }
local LEAVES = { "x", "y", "row", "column", "0.75", "-3" }

-- The multiplier of Park and Miller, which is exact on every Lua.
local function chooser(state)
  return function(count)
    state = state * 16807 % 2147483647
    return math.floor(state % count) + 1
  end
end

-- Each line names its result, so that later ones can share it.
local function random_source(up_to)
  local names = { (table.unpack or unpack)(LEAVES) }
  local lines = { "local x, y, row, column, abs = ..." }
  local latest = "x"
  for k = 1, up_to(12) do
    local tensor = up_to(3) == 1 and "y" or latest
    local other = "(" .. names[up_to(#names)] .. ")"
    local operator = OPERATORS[up_to(#OPERATORS)]
    local forms = {
      ("%s %s %s"):format(tensor, operator, other),
      ("%s %s %s"):format(other, operator, tensor),
      ("%s %s %s"):format(tensor, operator, tensor),
      ("%s - -%s"):format(other, tensor),
      ("abs(%s) %s %s"):format(tensor, operator, other),
    }
    latest = "v" .. k
    lines[#lines + 1] = ("local %s = %s"):format(latest, forms[up_to(#forms)])
    names[#names + 1] = latest
  end
  lines[#lines + 1] = "return " .. latest
  return table.concat(lines, "\n")
end

local function is_same_number(a, b)
  return (a == b and 1 / a == 1 / b) or (a ~= a and b ~= b)
end

describe("arithmetic in a chain", function()
  -- Rows that are patterns, rows that are read in place, and ends that fill no whole vector.
  for _, shape in ipairs { { 61, 71 }, { 17, 257 }, { 5, 1031 }, { 1400, 3 } } do
    local rows, columns = shape[1], shape[2]
    it(("gives the bits of Lua's, in shape %d x %d"):format(rows, columns), function()
      local up_to, options = chooser(columns), { generator = T.generator(rows) }
      local x = T.randn(shape, options)
      local y = T.randn({ rows, columns + 2 }, options):narrow(2, 2, columns)
      local row, column = T.randn({ columns }, options), T.randn({ rows, 1 }, options)
      local xs, ys, of_row, of_column = x:totable(), y:totable(), row:totable(), column:totable()
      for _ = 1, 25 do
        local source = random_source(up_to)
        local formula = assert((loadstring or load)(source))
        local got = formula(x, y, row, column, T.abs):totable()
        for i = 1, rows do
          for j = 1, columns do
            local want = formula(xs[i][j], ys[i][j], of_row[j], of_column[i][1], math.abs)
            if not is_same_number(got[i][j], want) then
              error(("%s\ngave %.17g at {%d, %d}, not %.17g"):format(source, got[i][j], i, j, want))
            end
          end
        end
      end
    end)
  end

  it("keeps the sign of a constant zero", function()
    local negative_zero = 1 / -math.huge
    for _, dtype in ipairs { "float32", "float64" } do
      same((1 / (T.ones({ 5000 }, { dtype = dtype }) * negative_zero)):max(), -math.huge)
    end
  end)

  it("writes no element past the end of a view", function()
    for length = 4096, 4096 + 130, 13 do
      local x = T.ones({ length + 40 }, { dtype = "float32" })
      local view = x:narrow(1, 1, length)
      view:add_(view * 2 + 1)
      same(x:sum(), 4 * length + 40)
    end
  end)
end)
