-- The work of e:unknown_counts. It encodes the source with a slot for every unknown value, and
-- counts the marks in those slots.
local T = require("lutensor.core").public
local input = require "lutensor.features.model.input"
local layout = require "lutensor.features.model.layout"
local model = require "lutensor.features.model"
local tables = require "lutensor.base.tables"

local unknowns = {}

local NAME = "unknown_counts"
local NO_OUTPUT_COLUMN = -1

---A model of just the parts that can meet an unknown value, each with a slot for it.
---@param of lutensor.Model
---@return lutensor.Model
local function with_unknown_slots(of)
  local parts = {}
  for _, part in ipairs(of.parts) do
    if part.step.options.unknown or part.kind.slot_kind then
      local step = tables.deep_copy(part.step)
      step.options.unknown = "slot"
      local kind = part.kind.slot_kind or part.kind
      table.insert(parts, { step = step, kind = kind, column = part.column, fitted = part.fitted })
    end
  end
  return model.with_parts(of, parts)
end

---For each feature, the output column of its unknown values, from 0.
---@param features lutensor.Feature[]
---@return integer[]
local function unknown_columns(features)
  local places = {}
  for i, feature in ipairs(features) do
    places[i] = NO_OUTPUT_COLUMN
    if feature.unknown_slot then places[i] = feature.offset + feature.unknown_slot end
  end
  return places
end

---@param of lutensor.Model
---@param given any A frame, a path or an iterator of frames.
---@return table<string, integer> counts By column: the most that any of its steps met.
function unknowns.count(of, given)
  local own = layout.of(NAME, of)
  local laid_out = own.for_unknowns or layout.of(NAME, with_unknown_slots(of))
  own.for_unknowns = laid_out

  -- The first total is of the marks of known values, and one for each feature follows.
  local totals = T.zeros({ 1 + #laid_out.features }, { dtype = "int64" })
  local places = unknown_columns(laid_out.features)
  model.each_chunk(NAME, of, given, function(chunk)
    local _, marked = input.to_sparse(input.of(laid_out, chunk), "bool")
    local feature_of_mark = T.index_of(places, marked, { unknown = "zero" })
    totals:add_(feature_of_mark:bincount(#totals, { base = 0 }))
  end)

  local counts = {}
  for i, feature in ipairs(laid_out.features) do
    local name = feature.column --[[@as string]]
    counts[name] = math.max(counts[name] or 0, totals[1 + i])
  end
  return counts
end

return unknowns
