-- The .safetensors files that PyTorch users exchange.
local bundle = require "lutensor.io.bundle"
local private = require("lutensor.core").private

local safetensors = { open_matrix = private.open_safetensors_matrix }

---@param path string
---@param mmap boolean?
function safetensors.load(path, mmap)
  return bundle.load(private.load_safetensors, path, mmap)
end

---@param path string
---@param value any
function safetensors.save(path, value)
  bundle.save(private.save_safetensors, path, value)
end

return safetensors
