-- Frames to and from Arrow streams.
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local private = require("lutensor.core").private

local arrow = { public = {}, frame_methods = {} }

---@param stream any A pointer to an ArrowArrayStream.
function arrow.public.from_arrow(stream, ...)
  check.no_more("from_arrow", ...)
  return frame.from_lists(private.from_arrow(stream))
end

---@param stream any A pointer to an ArrowArrayStream to fill.
function arrow.frame_methods:to_arrow(stream, ...)
  check.no_more("to_arrow", ...)
  private.to_arrow(stream, frame.to_lists("to_arrow", self, true))
end

return arrow
