-- F.hashed: counts at hashed places. It learns nothing from the data but the columns' types.
local check = require "lutensor.check"

local hashed = { options = "size", shares_slots = true, FITTED = {} }

function hashed.check(name, options)
  options.size = check.count(name, options, "size", 1, 2 ^ 31 - 1)
    or check.fail(name, "it needs the number of slots, such as {size = 1024}")
end

local function nothing()
  return {}
end

hashed.start, hashed.add, hashed.absorb = nothing, nothing, nothing
hashed.save, hashed.restore, hashed.settle = nothing, nothing, nothing

function hashed.feature(part)
  return { slots = part.step.options.size }
end

function hashed.names(part)
  local names, stem = {}, "hash(" .. table.concat(part.step.columns, ", ") .. ")="
  for slot = 1, part.step.options.size do
    names[slot] = stem .. slot
  end
  return names
end

function hashed.summary(part)
  return ("%d slots"):format(part.step.options.size)
end

return hashed
