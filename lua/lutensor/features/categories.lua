-- For the steps that give each category a slot: which are kept, and how they are shown and given
-- back. Their `fitted` has the `categories` that are kept, the `rare` ones, and `has_missing`.
local columns = require "lutensor.features.reading.columns"
local core = require "lutensor.core"
local counts = require "lutensor.features.statistics.counts"
local document = require "lutensor.features.document"
local slots = require "lutensor.features.slots"
local text = require "lutensor.frame.text"
local T, private = core.public, core.private

local categories = {}

categories.FORM = { categories = { "string" }, rare = { "string" }, has_missing = "boolean" }

local FLAG_LABELS = { ["0"] = "false", ["1"] = "true" }

---@param values table
---@param keys any[]
---@return any[]
local function pick(values, keys)
  local picked = {}
  for i, key in ipairs(keys) do
    picked[i] = values[key]
  end
  return picked
end

---@param list any[]
---@param mask any A bool vector.
---@return any[]
local function pick_where(list, mask)
  return pick(list, mask:nonzero():flatten():totable())
end

---Text is sorted bytewise, and numbers by value. Among equally common categories, max_size keeps
---those that sort first.
---@param part lutensor.Part
---@return table fitted
function categories.settle(part)
  local options = part.step.options
  local sorted = counts.categories(part.stats)
  if part.column.type ~= "text" then
    local order = private.category_numbers(sorted):argsort()
    sorted = pick(sorted, order:totable())
  end
  local rows = T.tensor(counts.of_each(part.stats, sorted))
  local ranks = rows:argsort({ descending = true }):argsort() -- 1 for the commonest
  local is_kept =
    rows:ge(options.min_count or 0):logical_and_(ranks:le(options.max_size or #sorted))
  return {
    categories = pick_where(sorted, is_kept),
    rare = pick_where(sorted, is_kept:logical_not()),
    has_missing = counts.has_missing(part.stats),
  }
end

---@param set table<string, any>
---@return boolean
local function are_numbers(set)
  return (pcall(private.category_numbers, counts.categories(set)))
end

---Loaded categories must be distinct and not empty; and numbers, unless the column is text.
---@param part lutensor.Part
function categories.check_fitted(part)
  local seen = {}
  for _, list in ipairs { part.fitted.categories, part.fitted.rare } do
    for _, category in ipairs(list) do
      document.expect(category ~= "" and not seen[category], "categories")
      seen[category] = true
    end
  end
  if part.column.type == "text" then return end
  document.expect(are_numbers(seen), "categories")
  if part.stats then document.expect(are_numbers(part.stats), "categories") end
end

---The names of the slots that follow the categories, in order.
---@param part lutensor.Part
---@return string[]
function categories.further_slots(part)
  local names = {}
  if #part.fitted.rare > 0 then table.insert(names, "rare") end
  if part.fitted.has_missing then table.insert(names, "missing") end
  if part.step.options.unknown == "slot" then table.insert(names, "unknown") end
  return names
end

---@param part lutensor.Part
---@return integer
function categories.slot_count(part)
  return #part.fitted.categories + #categories.further_slots(part)
end

---A feature with an output column for each slot. A gap is unknown, if fitting met none.
---@param part lutensor.Part
---@param computes string
---@return lutensor.Feature
function categories.feature(part, computes)
  local fitted = part.fitted --[[@as table]]
  local further = {}
  for k, name in ipairs(categories.further_slots(part)) do
    further[name] = #fitted.categories + k - 1
  end
  local unknown_slot = further.unknown or slots.WITHOUT_A_SLOT[part.step.options.unknown]
  return {
    computes = computes,
    width = categories.slot_count(part),
    categories = fitted.categories,
    rare = fitted.rare,
    unknown_slot = unknown_slot,
    missing_slot = further.missing or unknown_slot,
  }
end

---Whether the categories stand for false and true.
---@param part lutensor.Part
---@return boolean
local function are_flags(part)
  if part.column.type ~= "bool" or #part.fitted.categories == 0 then return false end
  for _, category in ipairs(part.fitted.categories) do
    if not FLAG_LABELS[category] then return false end
  end
  return true
end

---The categories that are kept, as they are shown.
---@param part lutensor.Part
---@return string[]
function categories.labels(part)
  if are_flags(part) then return pick(FLAG_LABELS, part.fitted.categories) end
  return part.fitted.categories
end

---@param part lutensor.Part
local function make_column(part)
  local kept = part.fitted.categories
  if part.column.type == "text" then return text.new(kept) end
  local numbers = private.category_numbers(kept)
  -- A gap would make the column float64, and round long integers, so those stay text.
  local has_large = numbers:to("float64"):abs():ge(2 ^ 53):any()
  if has_large and not table.concat(kept):find "[^-%d]" then return text.new(kept) end
  if are_flags(part) then return numbers:to "bool" end
  local precision = columns.precision(part.column)
  if precision == "float64" then return numbers end -- which may be int64
  return numbers:to(precision)
end

---A column of the categories at these positions, from 1. Any other position gives a gap.
---@param part lutensor.Part
---@param positions any
function categories.at(part, positions)
  part.values = part.values or make_column(part)
  return slots.look_up(part.values, positions)
end

return categories
