-- e:unknown_counts.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local encoder = require "lutensor.features.encoder"
local input = require "lutensor.features.input"
local layout = require "lutensor.features.layout"
local source = require "lutensor.features.source"
local steps = require "lutensor.features.steps"
local tables = require "lutensor.base.tables"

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
  local own = layout.of(NAME, of)
  own.twin = own.twin or with_unknown_slots(of)
  local laid_out, unknown_slots = layout.of(NAME, own.twin), {}
  for i, feature in ipairs(laid_out) do
    unknown_slots[i] = feature.unknown_slot and feature.offset + feature.unknown_slot or -1
  end
  local totals = T.zeros({ 1 + #laid_out }, { dtype = "int64" }) -- the first counts known values
  source.each_chunk(NAME, of, given, function(chunk)
    local _, indices = input.to_sparse(input.of(own.twin, chunk), laid_out, "bool")
    local features = T.index_of(unknown_slots, indices, { unknown = "zero" })
    totals:add_(features:bincount(#totals, { base = 0 }))
  end)
  for i, feature in ipairs(laid_out) do
    counts[feature.column] = math.max(counts[feature.column] or 0, totals[1 + i])
  end
  return counts
end
