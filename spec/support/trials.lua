-- Random inputs for the specs of operations that move elements, and an exact check of the results.
local R = require "spec.support.reference"
local layouts = require "spec.support.layouts"

local trials = {}

local LAYOUTS = { "contiguous", "contiguous", "transposed", "reversed", "stepped" }

function trials.any_of(list)
  return list[math.random(#list)]
end

function trials.dims_of(shape)
  return R.map_list(shape, function(size)
    return { size = size }
  end)
end

-- A shape of up to four dims, each of which has one of these sizes.
function trials.shape(sizes)
  local shape = {}
  for d = 1, math.random(4) do
    shape[d] = trials.any_of(sizes)
  end
  return shape
end

-- A reference array whose values come from draw(position, index).
function trials.drawn(dtype, shape, draw)
  return R.build(dtype, trials.dims_of(shape), draw)
end

-- A reference array of varied values, which every dtype holds exactly.
function trials.array(dtype, shape)
  return R.random(dtype, trials.dims_of(shape), 0, 120)
end

-- The array as a tensor, in any layout that can be written to.
function trials.tensor(array)
  return layouts.tensor(array, trials.any_of(LAYOUTS))
end

local function describe(x)
  return ("%s {%s}"):format(x.dtype, table.concat(x.shape, ", "))
end

-- The tensor must have the reference array's dtype, shape and bits.
function trials.check(got, array)
  local want = layouts.tensor(array, "contiguous")
  if describe(got) ~= describe(want) then
    error(("got %s, want %s"):format(describe(got), describe(want)), 2)
  end
  if got:bytes() ~= want:bytes() then error(("got %s\nwant %s"):format(got, want), 2) end
end

return trials
