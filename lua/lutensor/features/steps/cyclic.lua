-- F.cyclic: a number as a point on a circle, so that the end of a period lies beside its start. It
-- learns nothing.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local float_text = require("lutensor.base.compat").float_text

---@return table
local function nothing()
  return {}
end

---@class lutensor.CyclicKind: lutensor.Kind
local cyclic = {
  options = "period",
  needs_numbers = true,
  is_lossy = true,
  start = nothing,
  add = nothing,
  absorb = nothing,
  settle = nothing,
  save = nothing,
  restore = nothing,
  fitted_form = {},
}

function cyclic.check(name, options)
  local period = options.period
  if period == nil then check.fail(name, "it needs the length of a turn, such as {period = 24}") end
  check.that(
    type(period) == "number" and period > 0 and period < math.huge,
    name,
    "period",
    "a finite number above 0",
    period
  )
end

function cyclic.features(part)
  local period = part.step.options.period
  return {
    { computes = "sine", width = 1, needs_float = true, period = period },
    { computes = "cosine", width = 1, needs_float = true, period = period },
  }
end

function cyclic.names(part)
  return { "sin(" .. part.column.name .. ")", "cos(" .. part.column.name .. ")" }
end

function cyclic.summary(part)
  return "period " .. float_text("%.6g", part.step.options.period)
end

---Within one period, from 0.
function cyclic.invert(part, block)
  local sines, cosines = block:select(2, 1):to "float64", block:select(2, 2):to "float64"
  local turns = sines:atan2(cosines) / (2 * math.pi)
  local is_at_start = turns:abs():lt(1e-9) -- where rounding could give a whole period
  local is_gap = sines:eq(0):logical_and(cosines:eq(0))
  return T.where(is_gap, 0 / 0, T.where(is_at_start, 0, turns % 1) * part.step.options.period)
end

return cyclic
