-- The loops that take many short rows, or a long line, in the lanes of vectors. Each is compared
-- with plain Lua, on sizes that end a vector, a group or a block at every kind of place.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"
local series = require "spec.support.series"

local NAN = 0 / 0

local function random_list(length, one_gap_in)
  local list = {}
  for i = 1, length do
    list[i] = math.random(one_gap_in) == 1 and NAN or math.random(-400, 400) / 4
  end
  return list
end

-- Mostly short, with a few that are empty or long.
local function random_lists(count, one_gap_in)
  local lists = {}
  for k = 1, count do
    local length = math.random(40) == 1 and math.random(1200) or math.random(0, 20)
    lists[k] = random_list(length, one_gap_in)
  end
  return lists
end

local function check_each(lists, dtype, on_batch, on_list, tolerance)
  local got = on_batch(T.batch(lists, { dtype = dtype }))
  for k, list in ipairs(lists) do
    expect.same(got[k], on_list(list), tolerance)
  end
end

describe("many examples in lanes", function()
  for _, dtype in ipairs { "float32", "float64" } do
    it("carry extremes and numbers along, in " .. dtype, function()
      math.randomseed(1)
      for _, one_gap_in in ipairs { 3, 900, 1e9 } do
        local lists = random_lists(200, one_gap_in)
        check_each(lists, dtype, T.fill_forward, series.fill_forward)
        for name, extreme in pairs { cummax = math.max, cummin = math.min } do
          check_each(lists, dtype, T[name], function(list)
            return series.running(list, extreme)
          end)
        end
      end
    end)

    it("roll every short window and the first long one, in " .. dtype, function()
      math.randomseed(2)
      local lists = { random_list(3, 9), {}, random_list(70, 9), random_list(600, 1e9) }
      for window = 1, 65 do
        local statistic = ({ "sum", "mean", "min", "max" })[window % 4 + 1]
        local least = math.random(0, window)
        check_each(lists, dtype, function(b)
          return b:rolling(statistic, window, { min_count = least })
        end, function(list)
          return series.rolling(list, statistic, window, least)
        end, 1e-6)
      end
    end)

    it("add up, and take a softmax, in " .. dtype, function()
      math.randomseed(3)
      local lists = random_lists(300, 1e9)
      check_each(lists, dtype, T.sum, R.sum)
      check_each(lists, dtype, function(b)
        return (b / 32):softmax()
      end, function(list)
        local terms = R.map_list(list, function(x)
          return math.exp(x / 32)
        end)
        local total = R.sum(terms)
        return R.map_list(terms, function(term)
          return term / total
        end)
      end, 1e-5)
    end)

    it("place values among their own sorted ones, in " .. dtype, function()
      math.randomseed(4)
      local lists = {}
      for k = 1, 80 do
        lists[k] = random_list(k % 40 + 1, 12)
      end
      local function place(list, value)
        return 1
          + R.sum(R.map_list(list, function(x)
            return (x < value or (x == x and value ~= value)) and 1 or 0
          end))
      end
      check_each(lists, dtype, function(b)
        return b:sort():searchsorted(b)
      end, function(list)
        return R.map_list(list, function(value)
          return place(list, value)
        end)
      end)
      check_each(lists, dtype, function(b)
        return b:sort():searchsorted(b:narrow(1, 1, 1))
      end, function(list)
        return { place(list, list[1]) }
      end)
    end)
  end
end)

describe("a copy of many small items", function()
  it("has the elements of any view of them", function()
    math.randomseed(5)
    for round = 1, 150 do
      local count, rows, columns = math.random(100, 300), math.random(4), math.random(6)
      local dtype = round % 2 == 0 and "int32" or "float64"
      local x = T.range(count * rows * columns, { dtype = dtype }):reshape { count, rows, columns }
      local first = math.random(columns)
      local view = x:narrow(3, first, math.random(columns - first + 1)):flip(math.random(3))
      if math.random(2) == 1 then view = view:transpose() end
      if math.random(4) == 1 then view = view:narrow(2, 1, 1):expand { -1, 3, -1 } end
      local copy = view:clone()
      for _ = 1, 200 do
        local place = R.map_list(view.shape, function(size)
          return math.random(size)
        end)
        assert.equal(view[place], copy[place])
      end
      assert.equal(view[{ -1, -1, -1 }], copy[{ -1, -1, -1 }])
    end
  end)
end)

describe("many tiny matrices", function()
  it("have the rank that they were made with, and a pseudoinverse", function()
    T.seed(6)
    for _, sizes in ipairs { { 3, 3, 3 }, { 3, 3, 2 }, { 8, 8, 5 }, { 20, 4, 1 }, { 2, 1, 1 } } do
      local rows, columns, rank = sizes[1], sizes[2], sizes[3]
      local left = T.eye(rows):narrow(2, 1, rank) * 9 + T.randint({ 21, rows, rank }, -1, 1)
      local right = T.eye(columns):narrow(1, 1, rank) * 9 + T.randint({ 21, rank, columns }, -1, 1)
      for _, scale in ipairs { 1, 2 ^ -140, 2 ^ 400 } do
        local a = left:matmul(right) * scale
        assert.is_true(a:matrix_rank():eq(rank):all())
        local inverse = a:pinv()
        local projection, other = a:matmul(inverse), inverse:matmul(a)
        assert.is_true(T.allclose(projection:matmul(a) / scale, a / scale, { atol = 1e-9 }))
        assert.is_true(T.allclose(other:matmul(inverse) * scale, inverse * scale, { atol = 1e-9 }))
        assert.is_true(T.allclose(projection, projection:transpose(), { atol = 1e-9 }))
        assert.is_true(T.allclose(other, other:transpose(), { atol = 1e-9 }))
      end
    end
  end)
end)
