-- For the steps that mark slots: the option `unknown`, going back from slots to values, and
-- listing some of them in a summary.
local T = require("lutensor.core").public
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local text = require "lutensor.frame.columns.text"

local slots = {}

---The slot that C is given for each choice of `unknown`: -1 is LT_NO_SLOT, and -2 is LT_REFUSED.
slots.WITHOUT_A_SLOT = { zero = -1, error = -2 }

local ROOM_IN_A_SUMMARY = 36

---@param name string
---@param options table
function slots.check_unknown(name, options)
  options.unknown = check.choice(name, options, "unknown", { "error", "zero", "slot" })
end

---For each row, the slot of its largest value, from 1; or 0 for a row of zeros.
---@param block any
function slots.strongest(block)
  local is_blank = block:any(2):logical_not_()
  return block:argmax(2, { empty = 0 }):masked_fill_(is_blank, 0)
end

---@param vector any
---@param positions any
---@param gaps any
local function pick_or_zero(vector, positions, gaps)
  if #vector == 0 then return T.zeros_like(positions, { dtype = vector.dtype }) end
  local valid_positions = positions:masked_fill(gaps, 1)
  return vector[valid_positions]:masked_fill_(gaps, 0)
end

---The entries of a column at these positions. One outside the column gives a gap.
---@param entries any
---@param positions any
function slots.look_up(entries, positions)
  local gaps = positions:lt(1):logical_or_(positions:gt(#entries))
  if text.is_text(entries) then
    local strings, places = text.parts(entries)
    return text.from_parts(strings, pick_or_zero(places, positions, gaps))
  end
  if not gaps:any() then return entries[positions] end
  return pick_or_zero(entries, positions, gaps):to("float64"):masked_fill_(gaps, 0 / 0)
end

---As many of the first texts as fit in a summary, and at least one.
---@param texts string[]
---@return string
function slots.some_of(texts)
  if #texts == 0 then return "none" end
  local shown = {}
  local used = 0
  for i, item in ipairs(texts) do
    used = used + cells.width(item) + #", "
    if i > 1 and used > ROOM_IN_A_SUMMARY then
      shown[i] = "..."
      break
    end
    shown[i] = item
  end
  return table.concat(shown, ", ")
end

return slots
