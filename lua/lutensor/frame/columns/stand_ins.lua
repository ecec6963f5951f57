-- An encoder's `derive` is called on stand-ins for columns, which record what is done to them. The
-- functions that are no methods look for one here.
local check = require "lutensor.base.check"

local stand_ins = {}

---@param values any A list, which may have holes among its first three.
---@return (fun(name: string, ...): any)? record What takes the call, if any of them is a stand-in.
function stand_ins.recorder(values)
  if type(values) ~= "table" then return nil end
  for k = 1, math.max(3, #values) do
    local record = check.metafield(rawget(values, k), "__record")
    if record then return record end
  end
  return nil
end

return stand_ins
