-- The work of e:transform_row. It makes no garbage when it is given `out`.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local layout = require "lutensor.features.model.layout"
local T, private = core.public, core.private

local NAME = "transform_row"

---The C core reads a table raw, so one with a metatable is copied through it.
---@param record any
---@param names string[]
local function plain_record(record, names)
  if type(record) ~= "table" then return record end -- for the C core to refuse
  if record[1] ~= nil then check.fail(NAME, "record must be a table by column name, not a list") end
  if not getmetatable(record) then return record end
  local copy = {}
  for _, name in ipairs(names) do
    copy[name] = record[name]
  end
  return copy
end

---The usual options take none of the slower checks, and no loop, which LuaJIT would not compile.
---@param options any
local function check_options(options)
  if type(options) == "table" then
    local first = next(options)
    local second = first and next(options, first)
    if (first == "out" or first == "strict") and second == nil then return end
    local has_both = options.out ~= nil and options.strict ~= nil
    if has_both and second and next(options, second) == nil then return end
  end
  check.options(NAME, options, "out strict")
end

---@param of lutensor.Model
---@param out any
local function check_target(of, out)
  check.that(T.is_tensor(out), NAME, "out", "a tensor", out)
  if not of.layout.accepts[out.dtype] then layout.check_dtype(NAME, of, out.dtype) end
end

---@param of lutensor.Model
---@param record table<string, any>
---@param options { out: any, strict: boolean? }?
return function(of, record, options)
  local laid_out = of.layout or layout.of(NAME, of)
  local out, strict
  if options ~= nil then
    check_options(options)
    out, strict = options.out, check.flag(NAME, options, "strict")
    if out ~= nil then check_target(of, out) end
  end
  record = plain_record(record, laid_out.keys)
  local row = private.transform_row(
    laid_out.core,
    laid_out.keys,
    record,
    out or laid_out.dtype,
    strict or false
  )
  return row
end
