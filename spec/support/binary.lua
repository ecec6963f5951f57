-- Pieces of binary files, written out by hand. Numbers are little-endian.
local T = require "lutensor"

local binary = {}

local function little_endian(number, size)
  if size == 0 then return "" end
  return string.char(number % 256) .. little_endian(math.floor(number / 256), size - 1)
end

function binary.int(first, ...)
  return first and little_endian(first, 4) .. binary.int(...) or ""
end

function binary.long(first, ...)
  return first and little_endian(first, 8) .. binary.long(...) or ""
end

function binary.double(...)
  return T.tensor({ ... }, { dtype = "float64" }):bytes()
end

function binary.t7_text(value)
  return binary.int(#value) .. value
end

function binary.t7_object(number, class, body)
  return binary.int(4, number) .. binary.t7_text "V 1" .. binary.t7_text(class) .. body
end

return binary
