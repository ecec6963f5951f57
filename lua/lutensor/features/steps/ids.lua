-- F.ids: the number of the slot that F.one_hot would mark. It is fitted and saved as that step is.
local categories = require "lutensor.features.categories"
local check = require "lutensor.base.check"
local one_hot = require "lutensor.features.steps.one_hot"

---@class lutensor.IdsKind: lutensor.Kind
local ids = { options = one_hot.options .. " base", dtype = "int64", slot_kind = one_hot }
setmetatable(ids, { __index = one_hot })

function ids.check(name, options)
  one_hot.check(name, options)
  options.base = check.count(name, options, "base", 0, 1) or 1
  if options.base == 0 and options.unknown == "zero" then
    check.fail(name, 'with base = 0, an unknown value cannot be 0 too; pass {unknown = "slot"}')
  end
end

---@param part lutensor.Part
---@return integer
local function last_id(part)
  return categories.slot_count(part) - 1 + part.step.options.base
end

function ids.features(part)
  local feature = categories.feature(part, "category_id")
  feature.width = 1
  feature.size = categories.slot_count(part)
  feature.base = part.step.options.base
  feature.largest = last_id(part)
  return { feature }
end

function ids.names(part)
  return { part.column.name }
end

function ids.invert(part, block)
  local given = block:select(2, 1)
  local last = last_id(part)
  local numbers = given:to "float64"
  local is_wrong = numbers:ne(numbers:clamp(0, last):floor_())
  if is_wrong:any() then
    error(("row %d has no id from 0 to %d"):format(is_wrong:argmax(), last), 0)
  end
  local positions = given:to "int64" + (1 - part.step.options.base)
  return categories.at(part, positions)
end

return ids
