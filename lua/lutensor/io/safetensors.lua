-- The .safetensors files that PyTorch users exchange.
local load_bundle = require "lutensor.io.bundle.load"
local save_bundle = require "lutensor.io.bundle.save"
local private = require("lutensor.core").private

local safetensors = { open_matrix = private.open_safetensors_matrix }

---@param path string
---@param mmap boolean?
---@param select string[]?
function safetensors.load(path, mmap, select)
  return load_bundle(private.load_safetensors, path, mmap, select)
end

---@param path string
---@param value any
function safetensors.save(path, value)
  save_bundle(private.save_safetensors, false, path, value)
end

return safetensors
