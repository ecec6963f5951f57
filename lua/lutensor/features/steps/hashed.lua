-- F.hashed: counts at hashed places. A record's text is trimmed before it is hashed, but quotes in
-- a file may keep a value's spaces. So its statistics are the set of values that had such padding.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local document = require "lutensor.features.document"
local pool = require "lutensor.frame.columns.pool"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.columns.text"
local pairs = compat.pairs

---@class lutensor.HashedKind: lutensor.Kind
local hashed = { options = "size", shares_slots = true, fitted_form = { padded = { "string" } } }

local MOST_SLOTS = 2 ^ 31 - 1

function hashed.check(name, options)
  options.size = check.count(name, options, "size", 1, MOST_SLOTS)
  if not options.size then
    check.fail(name, "it needs the number of slots, such as {size = 1024}")
  end
end

function hashed.start()
  return {}
end

---@param stats table<string, boolean>
---@param strings lutensor.Pool
local function add_padded(stats, strings)
  local padded = pool.take(strings, pool.have_blanks(strings))
  for _, value in ipairs(pool.to_list(padded)) do
    stats[value] = true
  end
end

function hashed.add(stats, _, given)
  if not text.is_text(given.values) then return end
  local strings = text.parts(given.values)
  add_padded(stats, strings)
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
  saved = document.take(saved, hashed.fitted_form, "state")
  add_padded(stats, pool.of_list(saved.padded))
  return stats
end

function hashed.settle(part)
  return hashed.save(part.stats)
end

---The C core does not trim a text that the feature knows, so the padded ones go in as rare.
function hashed.features(part)
  local feature = {
    computes = "hashed_count",
    width = part.step.options.size,
    largest = #part.step.columns, -- if they all fall in one slot
    categories = pool.of_list(part.fitted.padded),
    rare_count = #part.fitted.padded,
  }
  return { feature }
end

function hashed.names(part)
  local stem = "hash(" .. table.concat(part.step.columns, ", ") .. ")="
  local names = {}
  for slot = 1, part.step.options.size do
    names[slot] = stem .. slot
  end
  return names
end

function hashed.summary(part)
  return ("%d slots"):format(part.step.options.size)
end

return hashed
