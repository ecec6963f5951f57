-- cat, stack, pad, roll, tile and the triangles, against plain Lua: many small shapes, and then the
-- sizes at which each route for large tensors begins.
local R = require "spec.support.reference"
local T = require "lutensor"
local trials = require "spec.support.trials"
local any_of, check = trials.any_of, trials.check

local SIZES = { 0, 1, 1, 2, 3, 5, 9 }

before_each(function()
  math.randomseed(1)
end)

-- The parts have as many dims as `shape`, and the dtype of the first holds them all.
local function joined(parts, shape, dim)
  local inner = R.numel(trials.dims_of { R.unpack(shape, dim + 1) })
  local values = {}
  for row = 0, R.numel(trials.dims_of { R.unpack(shape, 1, dim - 1) }) - 1 do
    for _, part in ipairs(parts) do
      local width = part.dims[dim].size * inner
      for column = 1, width do
        values[#values + 1] = part.values[row * width + column]
      end
    end
  end
  return { dtype = parts[1].dtype, dims = trials.dims_of(shape), values = values }
end

local function check_cat(dtype, shape, dim, lengths)
  local parts = R.map_list(lengths, function(length, k)
    local is_cast = k > 1 and math.random(8) == 1
    return trials.array(is_cast and "bool" or dtype, R.splice(shape, dim, 1, length))
  end)
  local want = joined(parts, R.splice(shape, dim, 1, R.sum(lengths)), dim)
  check(T.cat(R.map_list(parts, trials.tensor), dim), want)
end

local function check_stack(dtype, shape, dim, count)
  local parts, tensors = {}, {}
  for k = 1, count do
    parts[k] = trials.array(dtype, R.splice(shape, dim, 0, 1))
    tensors[k] = trials.tensor(parts[k]):squeeze(dim)
  end
  local want = joined(parts, R.splice(shape, dim, 0, count), dim)
  check(T.stack(tensors, dim), want)
  for k = 1, count do
    tensors[k] = tensors[k]:contiguous()
  end
  check(T.stack(tensors, dim), want)
end

local function check_pad_and_roll(dtype, shape, dim)
  local x, size = trials.array(dtype, shape), shape[dim]
  local before, after, shift = any_of { 0, 1, 2, 40 }, any_of { 0, 1, 3 }, math.random(-20, 20)
  local function filler(length)
    return R.random(dtype, trials.dims_of(R.splice(shape, dim, 1, length)), 1, 1)
  end
  local padded_shape = R.splice(shape, dim, 1, before + size + after)
  local padded = joined({ filler(before), x, filler(after) }, padded_shape, dim)
  check(trials.tensor(x):pad(dim, before, after, { value = 1 }), padded)
  local rolled = R.build(dtype, x.dims, function(position)
    local own = position[dim]
    position[dim] = (own - shift - 1) % size + 1
    local value = R.at(x, position)
    position[dim] = own
    return value
  end)
  check(trials.tensor(x):roll(shift, dim), rolled)
end

describe("joining", function()
  it("takes parts of any dtype, shape and layout", function()
    for _ = 1, 150 do
      local shape = trials.shape(SIZES)
      check_cat(any_of(R.ALL), shape, math.random(#shape), trials.shape(SIZES))
      check_stack(any_of(R.ALL), shape, math.random(#shape + 1), math.random(5))
      check_pad_and_roll(any_of(R.ALL), shape, math.random(#shape))
    end
  end)

  it("copies rows of every length in bytes", function()
    for width = 1, 140 do
      check_cat("uint8", { 3, 0 }, 2, { width, 500 + width })
    end
  end)

  it("interleaves vectors of every element size", function()
    for _, dtype in ipairs { "uint8", "float16", "float32", "int64" } do
      for count = 2, 5 do
        check_stack(dtype, { 333 }, 2, count)
      end
    end
  end)

  it("shares narrow, wide and many parts among threads", function()
    check_stack("float64", { 12001 }, 2, 3)
    check_stack("float64", { 40, 9 }, 1, 100)
    check_stack("float64", { 360 }, 2, 100)
    check_cat("float64", { 5001, 0 }, 2, { 1, 4, 2 })
    check_cat("float64", { 2, 0 }, 2, { 17000, 3, 17001 })
    check_cat("float32", { 0, 150 }, 1, { 250, 1, 260 })
    check_cat("int64", { 130, 0 }, 2, { 140, 131 })
    check_pad_and_roll("float64", { 1001, 33 }, 2)
    check_pad_and_roll("float64", { 20, 50, 35 }, 2)
  end)

  it("writes a result that is too large for the cache", function()
    local a, b = T.rand { 1100, 1001 }, T.rand { 1100, 999 }
    local both = T.cat({ a, b }, 2)
    assert(both:narrow(2, 1, 1001) == a and both:narrow(2, 1002, 999) == b)
  end)
end)

describe("tile", function()
  local function check_tile(dtype, shape, counts)
    local x, source = trials.array(dtype, shape), {}
    local tiled_shape = R.map_list(shape, function(size, d)
      return size * counts[d]
    end)
    local want = trials.drawn(dtype, tiled_shape, function(position)
      for d = 1, #shape do
        source[d] = (position[d] - 1) % shape[d] + 1
      end
      return R.at(x, source)
    end)
    check(trials.tensor(x):tile(counts), want)
  end

  it("repeats each dim", function()
    for _ = 1, 100 do
      local shape = trials.shape { 0, 1, 2, 3, 5 }
      local counts = R.map_list(shape, function()
        return any_of { 0, 1, 1, 1, 2, 2, 3 }
      end)
      check_tile(any_of(R.ALL), shape, counts)
    end
    check_tile("float64", { 3001, 3 }, { 2, 3 })
    check_tile("float64", { 3 }, { 15001 })
    check_tile("float64", { 100, 101 }, { 2, 2 })
  end)
end)

describe("tril and triu", function()
  local function check_triangles(dtype, shape, k)
    local x = trials.array(dtype, shape)
    for name, sign in pairs { tril = -1, triu = 1 } do
      local want = R.build(dtype, x.dims, function(position, i)
        local diagonal = position[#shape] - position[#shape - 1]
        return (diagonal - k) * sign >= 0 and x.values[i] or 0
      end)
      check(T[name](trials.tensor(x), k), want)
    end
  end

  it("keep one side of any diagonal", function()
    for _ = 1, 100 do
      local shape = R.splice(trials.shape(SIZES), 1, 0, any_of(SIZES))
      check_triangles(any_of(R.ALL), shape, any_of { -2 ^ 53, -3, -1, 0, 0, 1, 4, 2 ^ 53 })
    end
  end)

  it("share large, tall and many small matrices among threads", function()
    check_triangles("float64", { 190, 201 }, 1)
    check_triangles("float64", { 2, 5001, 3 }, -2)
    check_triangles("float64", { 3001, 3, 4 }, 0)
    check_triangles("uint8", { 30, 21, 19 }, -1)
  end)
end)
