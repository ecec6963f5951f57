-- For the steps that give each category a number. Their `fitted` is as in categories.lua, with no
-- rare ones, and has `values`: a vector with one for each category, then for a gap, and last for an
-- unknown category.
local T = require("lutensor.core").public
local categories = require "lutensor.features.categories"
local document = require "lutensor.features.document"
local pool = require "lutensor.frame.columns.pool"

local valued = {}

valued.FORM =
  { categories = "strings", rare = "strings", has_missing = "boolean", values = "numbers" }

---@param kept lutensor.Pool
---@param values any For each of those.
---@param for_gap number? Or nil, if fitting met none.
---@param for_unknown number
---@return table fitted
function valued.new(kept, values, for_gap, for_unknown)
  return {
    categories = kept,
    rare = pool.of_list {},
    has_missing = for_gap ~= nil,
    values = T.cat { values:to "float64", T.tensor { for_gap or for_unknown, for_unknown } },
  }
end

---Checks what valued.FORM cannot say.
---@param fitted table
function valued.check(fitted)
  categories.expect_distinct(fitted.categories)
  document.expect(
    fitted.rare.count == 0 and #fitted.values == fitted.categories.count + 2,
    "values"
  )
  document.expect(fitted.values:isfinite():all(), "values")
end

---@param part lutensor.Part
function valued.check_part(part)
  valued.check(part.fitted --[[@as table]])
end

---@param fitted table
---@param computes string
---@return lutensor.Feature
function valued.feature(fitted, computes)
  local count = fitted.categories.count
  return {
    computes = computes,
    width = 1,
    needs_float = true,
    categories = fitted.categories,
    values = fitted.values,
    missing_slot = count,
    unknown_slot = count + 1,
  }
end

return valued
