-- What the steps that choose among slots share.
local T = require("lutensor.core").public
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local text = require "lutensor.frame.text"

local slots = {}

---What the C core takes in place of a slot, by the option `unknown`.
slots.WITHOUT_A_SLOT = { zero = -1, error = -2 }

---@param name string
---@param options table
function slots.check_unknown(name, options)
  options.unknown = check.choice(name, options, "unknown", { "error", "zero", "slot" })
end

---For each row, its largest slot, from 1; or 0 for a row of zeros.
---@param block any
function slots.strongest(block)
  return block:argmax(2, { empty = 0 }):masked_fill_(block:any(2):logical_not_(), 0)
end

---@param vector any
---@param positions any
---@param gaps any
local function pick_or_zero(vector, positions, gaps)
  if #vector == 0 then return T.zeros_like(positions, { dtype = vector.dtype }) end
  return vector[positions:masked_fill(gaps, 1)]:masked_fill_(gaps, 0)
end

---The entries of a column at these positions. One outside the column gives a gap.
---@param entries any
---@param positions any
function slots.look_up(entries, positions)
  local gaps = positions:lt(1):logical_or_(positions:gt(#entries))
  if text.is_text(entries) then
    local codes = pick_or_zero(entries.codes, positions, gaps)
    return text.from_codes(text.levels_of(entries), codes)
  end
  if not gaps:any() then return entries[positions] end
  return pick_or_zero(entries, positions, gaps):to("float64"):masked_fill_(gaps, 0 / 0)
end

---The first few, for a summary.
---@param texts string[]
---@return string
function slots.some_of(texts)
  local ROOM, shown, used = 36, {}, 0
  for i, item in ipairs(texts) do
    used = used + cells.width(item) + 2
    shown[i] = (used <= ROOM or i == 1) and item or "..."
    if shown[i] ~= item then break end
  end
  return #shown > 0 and table.concat(shown, ", ") or "none"
end

return slots
