-- e:unknown_counts.
local T = require("lutensor.core").public
local check = require "lutensor.check"
local encoder = require "lutensor.features.encoder"
local input = require "lutensor.features.input"
local layout = require "lutensor.features.layout"
local source = require "lutensor.features.source"
local steps = require "lutensor.features.steps"
local tables = require "lutensor.tables"

---A twin of the model in which every unknown value has a slot, and nothing else is computed.
---@param of lutensor.Model
---@return lutensor.Model
local function with_unknown_slots(of)
  local twin = { steps = of.steps, columns = of.columns, parts = {}, csv = of.csv, rows = of.rows }
  for _, part in ipairs(of.parts) do
    if part.step.options.unknown then
      local step = tables.deep_copy(part.step)
      step.step, step.options.unknown = step.step == "ids" and "one_hot" or step.step, "slot"
      local kind = steps.kinds[step.step]
      twin.parts[#twin.parts + 1] =
        { step = step, kind = kind, column = part.column, fitted = part.fitted }
    end
  end
  return twin
end

---@param given any
---@return table<string, integer>
function encoder.methods:unknown_counts(given, ...)
  check.no_more("unknown_counts", ...)
  local NAME, counts = "unknown_counts", {}
  local of = encoder.state_of(NAME, self).model
  layout.of(NAME, of)
  local twin = with_unknown_slots(of)
  local laid_out = layout.of(NAME, twin)
  local totals = T.zeros({ laid_out.width }, { dtype = "int64" })
  source.each_chunk(NAME, of, given, function(chunk)
    local _, indices = input.to_sparse(input.of(twin, chunk), laid_out, "bool")
    totals:add_(indices:bincount(laid_out.width, { base = 0 }))
  end)
  for _, feature in ipairs(laid_out) do
    local count = feature.unknown_slot and totals[feature.offset + feature.unknown_slot + 1] or 0
    counts[feature.column] = math.max(counts[feature.column] or 0, count)
  end
  return counts
end
