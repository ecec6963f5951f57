-- What a file's extension says of its format.
local warning = require "lutensor.base.warning"

local extensions = {}

---The formats that other programs would expect under these extensions.
local FORMAT_OF = { csv = "CSV", tsv = "CSV", json = "JSON" }
for extension in
  ([[parquet npy npz safetensors t7 pt pkl h5 arrow feather jsonl ndjson xls xlsx ods
     zip tar tgz gz bz2 xz zst 7z]]):gmatch "%S+"
do
  FORMAT_OF[extension] = "other"
end

---@param path string
---@return string extension In lower case, without its dot; or "".
function extensions.of(path)
  return (path:match "%.(%w+)$" or ""):lower()
end

---Warns of a name that promises another format than the one being written.
---@param operation string
---@param path string
---@param extension string
---@param format "CSV"|"JSON"
function extensions.warn_unless_fit(operation, path, extension, format)
  if FORMAT_OF[extension] == nil or FORMAT_OF[extension] == format then return end
  local message = "%s: it will hold %s, though its name says .%s; call it .%s"
  warning.issue(operation, message:format(path, format, extension, format:lower()))
end

return extensions
