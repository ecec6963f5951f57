-- The file formats, and what a file's extension says of its format. A new format is a module, and
-- a row in the table here.
local check = require "lutensor.base.check"
local warning = require "lutensor.base.warning"
local private = require("lutensor.core").private

local formats = {}

---@class lutensor.Format
---@field name string
---@field extensions string[] In lower case. The first is the usual one.
---@field holds "frames"|"tensors"|"encoders"
---@field module string? In this folder. An encoder reads its own file, so JSON has none.

---What the module of a format that holds frames has.
---@class lutensor.FrameModule
---@field KEYS string Its options.
---@field read function Takes an operation's name, a path, options and a lutensor.Foreknowledge.
---@field scan function With the same arguments. It gives an iterator of frames, and what to `free`.
---@field has_optional_columns boolean? It is usual for one file of several to lack some.

---What the module of a format that holds tensors has. Only `load` is needed.
---@class lutensor.TensorModule
---@field load fun(path: string, mmap: boolean?, select: string[]?): any
---@field save fun(path: string, value: any)?
---@field open_matrix (fun(path: string, dtype: string, width: integer): userdata)? For `encode`.

---@type lutensor.Format[]
formats.all = {
  { name = "CSV", extensions = { "csv", "tsv" }, holds = "frames", module = "csv" },
  { name = "JSON lines", extensions = { "jsonl", "ndjson" }, holds = "frames", module = "jsonl" },
  { name = "Parquet", extensions = { "parquet" }, holds = "frames", module = "parquet" },
  { name = "NumPy", extensions = { "npy" }, holds = "tensors", module = "npy" },
  { name = "NumPy archive", extensions = { "npz" }, holds = "tensors", module = "npz" },
  {
    name = "safetensors",
    extensions = { "safetensors" },
    holds = "tensors",
    module = "safetensors",
  },
  { name = "Torch7", extensions = { "t7" }, holds = "tensors", module = "t7" },
  { name = "JSON", extensions = { "json" }, holds = "encoders" },
}

---Other programs would expect something else under these extensions.
local FOREIGN = "pt pkl h5 arrow feather xls xlsx ods zip tar tgz gz bz2 xz zst 7z"

---@type table<string, lutensor.Format>
local by_extension = {}
for _, format in ipairs(formats.all) do
  for _, extension in ipairs(format.extensions) do
    by_extension[extension] = format
  end
end

formats.CSV, formats.JSON_LINES = by_extension.csv, by_extension.jsonl
formats.PARQUET, formats.JSON = by_extension.parquet, by_extension.json

---By extension, as libarchive names them.
local COMPRESSIONS = { gz = "gzip", bz2 = "bzip2", xz = "xz", zst = "zstd" }

---@param path string
---@return string extension In lower case, without its dot; or "".
function formats.extension_of(path)
  return (path:match "%.(%w+)$" or ""):lower()
end

---Any extension that is not known is taken for CSV, which goes by many.
---@param path string
---@return lutensor.Format
function formats.of(path)
  return by_extension[formats.extension_of(path)] or formats.CSV
end

---@param path string
---@return string extension The one before the last.
local function inner_extension_of(path)
  return formats.extension_of((path:gsub("%.%w+$", "")))
end

---@param path string
---@return string? compression, string extension The one before that of any compression.
function formats.compression_of(path)
  local extension = formats.extension_of(path)
  if not COMPRESSIONS[extension] then return nil, extension end
  return COMPRESSIONS[extension], inner_extension_of(path)
end

---@param path string
---@return boolean
function formats.is_named_json(path)
  local _, extension = formats.compression_of(path)
  return by_extension[extension] == formats.JSON or by_extension[extension] == formats.JSON_LINES
end

---The format of a path from which a frame is wanted. If its extension does not say, its content
---may. The reader says what is wrong with a file that it cannot open, or of another kind.
---@param path string
---@return lutensor.Format
function formats.of_frames(path)
  local _, extension = formats.compression_of(path)
  local format = by_extension[extension]
  if not format then
    local ok, found = pcall(private.format_by_content, path)
    format = ok and by_extension[found] or formats.CSV
  end
  if format == formats.JSON then return formats.JSON_LINES end
  return format.holds == "frames" and format or formats.CSV
end

---@param format lutensor.Format
---@return any
function formats.module_of(format)
  return require("lutensor.io." .. format.module)
end

---@param format lutensor.Format
---@param name string
---@return function?
local function tensor_function(format, name)
  if format.holds ~= "tensors" then return nil end
  return formats.module_of(format)[name]
end

---The function of this name for a file of tensors. It refuses a format that has none.
---@param operation string
---@param path any
---@param name "load"|"save"|"open_matrix"
---@return function
function formats.for_tensors(operation, path, name)
  check.that(type(path) == "string", operation, "path", "a string", path)
  local found = tensor_function(formats.of(path), name)
  if found then return found end
  local known = {}
  for _, format in ipairs(formats.all) do
    if tensor_function(format, name) then table.insert(known, "." .. format.extensions[1]) end
  end
  local last = table.remove(known)
  local message = "%s: the extension chooses the format, and must be %s or %s"
  return check.fail(operation, message, path, table.concat(known, ", "), last)
end

---Warns of a name that promises another format than the one being written.
---@param operation string
---@param path string
---@param extension string
---@param format lutensor.Format
function formats.warn_unless_fit(operation, path, extension, format)
  local promised = by_extension[extension]
  if promised == formats.JSON and format == formats.JSON_LINES then return end -- as Spark has it
  local is_foreign = (" " .. FOREIGN .. " "):find(" " .. extension .. " ", 1, true)
  if promised == format or not (promised or is_foreign) then return end
  local message = "%s: it will hold %s, though its name says .%s; call it .%s"
  warning.issue(operation, message:format(path, format.name, extension, format.extensions[1]))
end

return formats
