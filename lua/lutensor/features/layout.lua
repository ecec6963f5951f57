-- Places a fitted model's parts side by side in the output, and hands them to the C core.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local model = require "lutensor.features.model"
local T, private = core.public, core.private

local layout = {}

---The list has each part's feature, as bind/data/feature.c reads it.
---@class lutensor.Layout
---@field [integer] table
---@field width integer
---@field missing string[]?
---@field names string[] The column of each feature.
---@field dtype string The default.
---@field accepts table<string, boolean> The dtypes that have been checked.
---@field core userdata?
---@field twin lutensor.Model? What unknown_counts runs.

---@param operation string
---@param of lutensor.Model
---@return lutensor.Layout
function layout.arrange(operation, of)
  model.settle(operation, of)
  local new = { width = 0, missing = (of.csv or {}).missing, names = {}, accepts = {} }
  new.dtype = of.steps[1].step == "ids" and "int64" or "float32"
  for i, part in ipairs(of.parts) do
    local feature = part.kind.feature(part)
    for key, value in pairs(model.rules_for(of, part)) do
      feature[key] = value
    end
    feature.width, feature.trims = feature.width or feature.slots, of.csv ~= nil
    feature.is_shared = part.kind.shares_slots and i > 1 and of.parts[i - 1].step == part.step
    feature.offset = feature.is_shared and new[i - 1].offset or new.width
    new[i], new.names[i], new.width = feature, part.column.name, feature.offset + feature.width
  end
  return new
end

---The layout, ready to run.
---@param operation string
---@param of lutensor.Model
---@return lutensor.Layout
function layout.of(operation, of)
  if of.layout then return of.layout end
  local new = layout.arrange(operation, of)
  if of.rows == 0 then
    check.fail(operation, "the encoder was fitted on no rows; fit it on some")
  end
  for _, feature in ipairs(new) do
    if feature.fault then
      check.fail(operation, "column %s: %s", check.show(feature.column), feature.fault)
    end
  end
  new.core = check.as(operation, private.compile_encoder, new)
  of.layout = new
  return new
end

---The largest whole number that a part gives.
---@param part lutensor.Part
---@param feature table
---@return integer
local function largest_of(part, feature)
  if feature.step == "ids" then return feature.slots - 1 + feature.base end
  return feature.step == "hashed" and #part.step.columns or 1
end

---Refuses a dtype that would change some value by more than rounding.
---@param operation string
---@param of lutensor.Model
---@param dtype any
function layout.check_dtype(operation, of, dtype)
  local laid_out = layout.of(operation, of)
  check.as(operation, T.zeros, {}, { dtype = dtype })
  for i, feature in ipairs(laid_out) do
    local largest = largest_of(of.parts[i], feature)
    local top = T.tensor { math.max(0, largest - 1), largest }
    local needs_float = feature.step == "numeric" and not dtype:find "float"
    if needs_float or top:to(dtype):to "float64" ~= top then
      local message = "%s cannot hold what column %s gives; use %s"
      check.fail(operation, message, dtype, check.show(feature.column), laid_out.dtype)
    end
  end
  laid_out.accepts[dtype] = true
end

return layout
