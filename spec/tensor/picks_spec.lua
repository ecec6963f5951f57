-- Reading and writing at ids and masks, against plain Lua: many small shapes, and then the sizes at
-- which each route for large tensors begins.
local R = require "spec.support.reference"
local T = require "lutensor"
local expect = require "spec.support.expect"
local layouts = require "spec.support.layouts"
local trials = require "spec.support.trials"
local any_of, check = trials.any_of, trials.check

local SIZES = { 1, 2, 3, 5, 9 }
local ID_DTYPES = { "int64", "int64", "int32", "float64" }

before_each(function()
  math.randomseed(1)
end)

-- Each draws the ith of some positions in a dim of this size.
local SPREADS = {
  function(size)
    return math.random(size)
  end,
  function(size) -- some count from the end
    return math.random(size) * (math.random(50) == 1 and -1 or 1)
  end,
  function(size, i) -- runs
    return math.floor(i / 40) % size + 1
  end,
  function(size) -- mostly the same
    return math.random(20) == 1 and math.random(size) or size
  end,
}

local function random_ids(shape, size, spread)
  spread = spread or any_of(SPREADS)
  return trials.drawn(any_of(ID_DTYPES), shape, function(_, i)
    return spread(size, i)
  end)
end

local function from_start(id, size)
  return id < 0 and size + id + 1 or id
end

-- A choice is an int64 array of the row-major indices of the elements that are picked from a shape.
-- coordinate(position, d) gives the position in dim d that a position of the choice picks.
local function choice_of(shape, chosen_shape, coordinate)
  return trials.drawn("int64", chosen_shape, function(position)
    local index = 0
    for d = 1, #shape do
      index = index * shape[d] + from_start(coordinate(position, d), shape[d]) - 1
    end
    return index + 1
  end)
end

local function taken(x, choice)
  return R.build(x.dtype, choice.dims, function(_, i)
    return x.values[choice.values[i]]
  end)
end

local function written(x, choice, source, adds)
  local values = R.join(x.values)
  R.build("int64", choice.dims, function(position, i)
    local index = choice.values[i]
    values[index] = R.at(source, position) + (adds and values[index] or 0)
    return 0
  end)
  return R.build(x.dtype, x.dims, function(_, i)
    return values[i]
  end)
end

-- The shape, or one that broadcasts to it.
local function perhaps_smaller(shape)
  if math.random(2) == 1 then return shape end
  return R.map_list({ R.unpack(shape, math.random(#shape + 1)) }, function(size)
    return any_of { 1, size }
  end)
end

-- Reads x[index], and then assigns to it.
local function check_index(x, index, choice)
  local tensor = trials.tensor(x)
  check(tensor[index], taken(x, choice))
  local source = trials.array(x.dtype, perhaps_smaller(R.shape(choice.dims)))
  tensor[index] = trials.tensor(source)
  check(tensor, written(x, choice, source))
end

describe("ids in brackets", function()
  -- `counts` has the number of ids for each dim that is picked in.
  local function check_ids(dtype, shape, counts)
    local index, ids, chosen_shape = {}, {}, {}
    for d, size in ipairs(shape) do
      ids[d] = counts[d] and random_ids({ counts[d] }, size)
      index[d] = ids[d] and trials.tensor(ids[d]) or {}
      chosen_shape[d] = counts[d] or size
    end
    local choice = choice_of(shape, chosen_shape, function(position, d)
      return ids[d] and ids[d].values[position[d]] or position[d]
    end)
    check_index(trials.array(dtype, shape), index, choice)
  end

  it("pick in any dims, and the last write wins", function()
    for _ = 1, 300 do
      local shape, counts = trials.shape(SIZES), {}
      for _ = 1, math.random(2) do
        counts[math.random(#shape)] = any_of { 0, 1, 4, 7, 70 }
      end
      check_ids(any_of(R.ALL), shape, counts)
    end
  end)

  it("move rows of every length in bytes", function()
    for width = 1, 140 do
      check_ids("uint8", { 4, width }, { 5 })
    end
    for width = 500, 580, 7 do
      check_ids("uint8", { 4, width }, { 5 })
    end
  end)

  it("are shared among threads", function()
    for _, dtype in ipairs { "uint8", "float16", "float32", "int64" } do
      check_ids(dtype, { 300 }, { 30001 })
      check_ids(dtype, { 30001 }, { 30001 })
      check_ids(dtype, { 7001, 3 }, { [2] = 5 })
      check_ids(dtype, { 101, 300 }, { [2] = 301 })
    end
    check_ids("float64", { 200, 40 }, { 1501 })
    check_ids("float32", { 5000, 3 }, { 20001 })
    check_ids("int16", { 150, 150 }, { 201, 203 })
    check_ids("int32", { 30, 20, 33 }, { [2] = 70 })
  end)

  it("read from a tensor whose rows are one row", function()
    local x = layouts.with_equal_rows(trials.array("int16", { 5, 9 }))
    local ids = random_ids({ 30 }, 9)
    local choice = choice_of({ 5, 9 }, { 5, 30 }, function(position, d)
      return d == 2 and ids.values[position[2]] or position[1]
    end)
    check(layouts.tensor(x, "expanded")[{ {}, trials.tensor(ids) }], taken(x, choice))
  end)

  it("may be the tensor that is written to", function()
    local ids = random_ids({ 5000 }, 5000, SPREADS[1])
    local source = random_ids({ 5000 }, 5000, SPREADS[1])
    local x = trials.tensor(ids)
    x[x] = trials.tensor(source):to(x.dtype)
    check(x, written(ids, ids, source))
  end)
end)

describe("gather, scatter_ and scatter_add_", function()
  -- `ids_shape` broadcasts with `shape` in every dim but `dim`.
  local function check_along(dtype, shape, dim, ids_shape, spread)
    local x, ids = trials.array(dtype, shape), random_ids(ids_shape, shape[dim], spread)
    local full = R.map_list(ids_shape, function(size, d)
      return (d == dim or size ~= 1) and size or shape[d]
    end)
    local choice = choice_of(shape, full, function(position, d)
      return d == dim and R.at(ids, position) or math.min(position[d], shape[d])
    end)
    local id_tensor = trials.tensor(ids)
    if math.random(2) == 1 then id_tensor = id_tensor:expand(full) end
    check(trials.tensor(x):gather(dim, id_tensor), taken(x, choice))

    -- The sums of doubles are rounded, and so show the order of the additions. Others are exact.
    local source = trials.drawn(dtype, perhaps_smaller(full), function()
      if dtype == "float64" then return math.random() end
      return math.random(0, dtype:find "float16" and 1 or 100)
    end)
    check(
      trials.tensor(x):scatter_(dim, id_tensor, trials.tensor(source)),
      written(x, choice, source)
    )
    local sums = trials.tensor(x):scatter_add_(dim, id_tensor, trials.tensor(source))
    check(sums, written(x, choice, source, true))
  end

  it("broadcast the tensor, the ids and the source", function()
    for _ = 1, 300 do
      local shape = trials.shape(SIZES)
      local dim = math.random(#shape)
      local ids_shape = R.map_list(shape, function(size, d)
        if d == dim then return any_of { 0, 1, 4, 11 } end
        return any_of { size, size, size == 1 and 3 or 1 }
      end)
      check_along(any_of(R.ALL), shape, dim, ids_shape)
    end
  end)

  it("add whole rows in every dtype", function()
    for _, dtype in ipairs(R.ALL) do
      check_along(dtype, { 6, 75 }, 1, { 20, 1 })
    end
  end)

  it("keep the order of the writes to each element, whatever the ids and the threads", function()
    for _, spread in ipairs(SPREADS) do
      check_along("float64", { 50 }, 1, { 30001 }, spread)
      check_along("float64", { 20001 }, 1, { 20001 }, spread)
      check_along("float64", { 61, 300 }, 2, { 61, 400 }, spread)
      check_along("float64", { 61, 300 }, 1, { 70, 300 }, spread)
    end
    check_along("float64", { 300, 40 }, 1, { 1501, 1 })
    check_along("float64", { 1, 50 }, 2, { 600, 50 })
    check_along("float64", { 50, 1 }, 1, { 600, 50 })
    check_along("float64", { 9, 1 }, 1, { 70, 300 })
    check_along("float64", { 9, 2500 }, 1, { 7, 2500 })
    check_along("float32", { 7001, 4 }, 2, { 7001, 3 })
    check_along("int32", { 7001, 4 }, 1, { 7001, 4 })
    check_along("uint8", { 20, 30, 40 }, 2, { 20, 35, 40 })
    check_along("int16", { 30, 20, 70 }, 1, { 35, 20, 70 })
  end)

  it("add to a tensor that is too large for the cache", function()
    local size, count = 4200000, 30000
    local ids = trials.drawn("int64", { count }, function()
      return math.random(size / 100) * 100
    end)
    local terms = trials.drawn("float64", { count }, function()
      return math.random()
    end)
    local sums = {}
    for i, id in ipairs(ids.values) do
      sums[id / 100] = (sums[id / 100] or 0) + terms.values[i]
    end
    local x = T.zeros({ size }):scatter_add_(1, trials.tensor(ids), trials.tensor(terms))
    local want = trials.drawn("float64", { size / 100 }, function(_, i)
      return sums[i] or 0
    end)
    check(x[{ { 100, -1, step = 100 } }], want)
    expect.same(x:count_nonzero(), trials.tensor(want):count_nonzero())
  end)
end)

describe("a bad id", function()
  it("is reported by its position, and leaves the target as it was", function()
    for _, case in ipairs {
      { shape = { 9 }, ids = { 20 }, bad = 0 },
      { shape = { 50 }, ids = { 40000 }, bad = 51 },
      { shape = { 40000 }, ids = { 40000 }, bad = -40001 },
      { shape = { 40000 }, ids = { 40000 }, bad = 1.5 },
      { shape = { 40000 }, ids = { 40000 }, bad = -2 ^ 63 },
      { shape = { 40 }, ids = { 40000 }, bad = 0 / 0 },
      { shape = { 200, 200 }, ids = { 200, 200 }, bad = 201 },
      { shape = { 3, 200 }, ids = { 200, 200 }, bad = 4 },
      { shape = { 50, 64 }, ids = { 3000, 1 }, bad = 2 ^ 40 },
    } do
      local before = T.randn(case.shape)
      local x = before:clone()
      local ids = T.randint(case.ids, 1, case.shape[1])
        :to(case.bad % 1 == 0 and "int64" or "float64")
      local row = #ids - 3
      ids[row], ids[-1] = case.bad, 0
      local where = #case.ids == 1 and tostring(row) or ("{%d, 1}"):format(row)
      for _, name in ipairs { "gather", "scatter_", "scatter_add_" } do
        local ok, message = pcall(T[name], x, 1, ids, name ~= "gather" and 1 or nil)
        assert(not ok and message:find("at position " .. where .. " is", 1, true), message)
        assert(x == before, name)
      end
    end
  end)

  it("is found even where there is nothing to move", function()
    expect.refusals({ x = T.zeros { 3, 0 }, ids = T.tensor { 1, 4 } }, {
      { "x[ids]", "id 4 at position 2 is outside 1..3" },
      { "x[ids] = 1", "id 4 at position 2 is outside 1..3" },
      { "x:transpose():index_select(2, ids)", "id 4 at position 2 is outside 1..3" },
    })
  end)

  it("is not taken for a negative one when it is a huge uint64", function()
    local ids = T.full({ 5 }, -1, { dtype = "int64" }):to "uint64"
    expect.refusals({ x = T.zeros { 3 }, ids = ids }, { { "x[ids]", "is outside 1..3" } })
  end)
end)

describe("embedding", function()
  it("gives zeros for the padding id, in any layout", function()
    for _ = 1, 60 do
      local shape = R.splice(trials.shape(SIZES), 1, 1, 7)
      local weights = trials.array(any_of(R.ALL), shape)
      local ids = R.random(any_of(ID_DTYPES), trials.dims_of { 40 }, 0, 6)
      local want = trials.drawn(weights.dtype, R.splice(shape, 1, 1, 40), function(position)
        local id = ids.values[position[1]]
        return id == 2 and 0 or R.at(weights, R.splice(position, 1, 1, id + 1))
      end)
      check(
        T.embedding(trials.tensor(weights), trials.tensor(ids), { base = 0, padding = 2 }),
        want
      )
    end
  end)

  it("writes a result that is too large for the cache", function()
    local steps = T.range(256, { dtype = "float32" }) / 256
    local weights = T.range(100, { dtype = "float32" }):unsqueeze(2) + steps
    local ids = T.randint({ 17000, 1 }, 0, 100)
    local want = T.where(ids:eq(0), 0, ids:to "float32" + steps)
    assert(T.embedding(weights, ids:flatten(), { padding = 0 }) == want)
  end)
end)

describe("a mask", function()
  -- Each gives the chance that the ith flag is set.
  local DENSITIES = {
    function()
      return 0.5
    end,
    function()
      return 0.03
    end,
    function()
      return 0.97
    end,
    function(i) -- whole blocks of each kind
      return math.floor(i / 2500) % 3 / 2
    end,
  }

  local function random_mask(shape, density)
    return trials.drawn("bool", shape, function(_, i)
      return math.random() < density(i)
    end)
  end

  local function set_in(mask)
    local indices = {}
    for i, flag in ipairs(mask.values) do
      if flag == 1 then indices[#indices + 1] = i end
    end
    return indices
  end

  local function check_mask(dtype, shape, covered, density)
    local mask = random_mask({ R.unpack(shape, 1, covered) }, density)
    local indices = set_in(mask)
    local width = R.numel(trials.dims_of { R.unpack(shape, covered + 1) })
    local choice = trials.drawn(
      "int64",
      R.splice(shape, 1, covered, #indices),
      function(position, i)
        return (indices[position[1]] - 1) * width + (i - 1) % width + 1
      end
    )
    check_index(trials.array(dtype, shape), trials.tensor(mask), choice)
  end

  it("picks elements and slices", function()
    for _ = 1, 200 do
      local shape = trials.shape { 0, 1, 2, 3, 5, 9, 9 }
      check_mask(any_of(R.ALL), shape, math.random(#shape), any_of(DENSITIES))
    end
  end)

  it("picks elements of every size, at every density and length", function()
    for _, dtype in ipairs { "uint8", "float16", "float32", "int64" } do
      for _, density in ipairs(DENSITIES) do
        for _, length in ipairs { 63, 64, 65, 128, 137, 1024, 1089, 8000 } do
          check_mask(dtype, { length }, 1, density)
        end
      end
    end
  end)

  it("is shared among threads", function()
    check_mask("float32", { 140001 }, 1, DENSITIES[1])
    check_mask("uint8", { 301, 299 }, 2, DENSITIES[4])
    check_mask("int64", { 70, 30, 33 }, 3, DENSITIES[3])
    check_mask("int16", { 40001, 3 }, 1, DENSITIES[1])
  end)

  it("picks along one dim", function()
    for _ = 1, 100 do
      local shape = R.splice(trials.shape { 1, 2, 5 }, 1, 0, 3)
      local dim = math.random(#shape)
      shape[dim] = any_of { 1, 7, 150 }
      local mask = random_mask({ shape[dim] }, any_of(DENSITIES))
      local indices = set_in(mask)
      local index = R.map_list(shape, function(_, d)
        return d == dim and trials.tensor(mask) or {}
      end)
      local choice = choice_of(shape, R.splice(shape, dim, 1, #indices), function(position, d)
        return d == dim and indices[position[d]] or position[d]
      end)
      check_index(trials.array(any_of(R.ALL), shape), index, choice)
    end
  end)

  it("may be the tensor that is written to", function()
    local x = trials.tensor(random_mask({ 5000 }, DENSITIES[1]))
    x[x] = false
    expect.same(x:any(), false)
  end)

  it("is listed by nonzero, whatever its dtype", function()
    local shapes = { { 140001 }, { 301, 299 }, { 40, 3, 7, 85 }, { 25000, 3 } }
    for k = 5, 60 do
      shapes[k] = trials.shape { 0, 1, 2, 3, 5, 9, 9 }
    end
    for _, shape in ipairs(shapes) do
      local mask, positions = random_mask(shape, any_of(DENSITIES)), {}
      local x = R.build(any_of(R.ALL), mask.dims, function(position, i)
        for d = 1, #shape * mask.values[i] do
          positions[#positions + 1] = position[d]
        end
        return mask.values[i] * 64
      end)
      local dims = trials.dims_of { #positions / #shape, #shape }
      check(trials.tensor(x):nonzero(), { dtype = "int64", dims = dims, values = positions })
    end
  end)
end)
