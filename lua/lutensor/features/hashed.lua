-- F.hashed: counts at hashed places. All that it learns is which values had spaces kept by
-- quotes, since a record's text is otherwise trimmed.
local check = require "lutensor.base.check"
local document = require "lutensor.features.document"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.text"

local hashed = { options = "size", shares_slots = true, FITTED = { padded = { "string" } } }

function hashed.check(name, options)
  options.size = check.count(name, options, "size", 1, 2 ^ 31 - 1)
    or check.fail(name, "it needs the number of slots, such as {size = 1024}")
end

function hashed.start()
  return {}
end

---@param stats table<string, boolean>
---@param levels string[]
local function add_padded(stats, levels)
  for _, level in ipairs(levels) do
    local first, last = level:sub(1, 1), level:sub(-1)
    if first == " " or first == "\t" or last == " " or last == "\t" then stats[level] = true end
  end
end

function hashed.add(stats, _, values)
  if text.is_text(values) then add_padded(stats, text.levels_of(values)) end
end

function hashed.absorb(stats, other)
  for level in pairs(other) do
    stats[level] = true
  end
end

function hashed.save(stats)
  return { padded = tables.sorted_keys(stats) }
end

function hashed.restore(saved)
  local stats = {}
  add_padded(stats, document.take(saved, hashed.FITTED, "state").padded)
  return stats
end

function hashed.settle(part)
  return hashed.save(part.stats)
end

function hashed.feature(part)
  return { slots = part.step.options.size, rare = part.fitted.padded }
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
