-- Iterating over rows.
local T = require("lutensor.core").public
local check = require "lutensor.base.check"

local iterate = {}

---@param b any
---@return integer
local function common_length(b)
  local sizes = T.select(b.sizes, 2, 1)
  local longest = T.max(sizes, { empty = 0 })
  if T.any(T.ne(sizes, longest)) then
    check.fail("rows", "the examples have different numbers of rows; use T.scan")
  end
  return longest
end

---For `for i, row in x:rows() do`. A batch gives row i of every example.
---@param x any
---@return fun(): integer?, any
function iterate.rows(x, ...)
  check.no_more("rows", ...)
  if type(x) == "table" then x = check.as("rows", T.tensor, x) end
  local batched = T.is_batch(x)
  check.that((batched or T.is_tensor(x)) and x.ndim > 0, "rows", "x", "a tensor with a dim", x)
  local i, count = 0, batched and common_length(x) or #x
  return function()
    i = i + 1
    if i > count then return nil end
    if not batched then return i, x[i] end
    -- The largest of one element is that element as a Lua value, and unlike `item` has a gradient.
    return i, x.ndim == 1 and x:select(1, i):max() or x:select(1, i)
  end
end

return iterate
