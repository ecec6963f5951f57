-- Frames to and from Arrow streams.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local frame = require "lutensor.frame"
local text = require "lutensor.frame.columns.text"
local tokens = require "lutensor.frame.columns.tokens"
local T, private = core.public, core.private

local arrow = {}

---@param stream any A pointer to an ArrowArrayStream.
function arrow.from_arrow(stream, ...)
  check.no_more("from_arrow", ...)
  local names, vectors, pools, rows, lengths = private.from_arrow(stream)
  for i = 1, #names do
    if lengths[i] and pools[i] then
      vectors[i], pools[i] =
        tokens.from_text(text.from_parts(pools[i], vectors[i]), lengths[i]), nil
    elseif lengths[i] then
      vectors[i] = T.batch_from_packed(vectors[i], lengths[i])
    end
  end
  return frame.from_lists(names, vectors, pools, rows)
end

---A method of frames.
---@param stream any A pointer to an ArrowArrayStream to fill.
function arrow:to_arrow(stream, ...)
  check.no_more("to_arrow", ...)
  private.to_arrow(stream, frame.to_lists(frame.state_of_argument("to_arrow", "frame", self), true))
end

return arrow
