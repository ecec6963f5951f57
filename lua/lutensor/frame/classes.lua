-- The classes of frames and their columns. Their methods come from other modules, so telling an
-- object's class loads none of those.
local class = require "lutensor.base.class"

return {
  Frame = class.new("frame", "f"),
  Text = class.new("text column", "c"),
  Tokens = class.new("tokens column", "w"),
  Time = class.new("time column", "t"),
}
