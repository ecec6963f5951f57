-- Frames to and from Arrow streams.
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local private = require("lutensor.core").private

local arrow = {}

---@param stream any A pointer to an ArrowArrayStream.
function arrow.from_arrow(stream, ...)
  check.no_more("from_arrow", ...)
  return frame.from_parts(private.from_arrow(stream))
end

---A method of frames.
---@param stream any A pointer to an ArrowArrayStream to fill.
function arrow:to_arrow(stream, ...)
  check.no_more("to_arrow", ...)
  private.to_arrow(stream, frame.to_lists(frame.state_of_argument("to_arrow", "frame", self), true))
end

return arrow
