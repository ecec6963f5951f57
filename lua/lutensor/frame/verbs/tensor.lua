-- f:tensor: a frame's columns of numbers, side by side in a matrix.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"
local frame = require "lutensor.frame"
local kinds = require "lutensor.frame.columns.kinds"
local text = require "lutensor.frame.columns.text"

---@param self userdata
---@param names string[]?
---@param options { dtype: string? }?
return function(self, names, options, ...)
  if options == nil and type(names) == "table" and #names == 0 then
    names, options = nil, names
  end
  local state, vectors = frame.state_of("tensor", self), {}
  local dtype = check.options("tensor", options, "dtype", ...).dtype
  for i, name in ipairs(frame.chosen_names("tensor", state, names)) do
    local column = state.columns[name]
    if text.is_text(column) then
      local message = "column %s is text; leave it out, or one-hot encode its codes"
      check.fail("tensor", message, check.show(name))
    end
    if not T.is_tensor(column) then
      kinds.refuse("tensor", name, column, "leave it out, or first make numbers of it")
    end
    column = column:reshape { state.rows } -- without its name
    if dtype and column.dtype ~= dtype then column = check.as("tensor", T.to, column, dtype) end
    vectors[i] = column
  end
  if #vectors > 0 then return T.stack(vectors, 2) end
  return check.as("tensor", T.zeros, { state.rows, 0 }, { dtype = dtype })
end
