-- What the operations on text become.
local T = require("lutensor.core").public
local pool = require "lutensor.frame.columns.pool"
local tables = require "lutensor.base.tables"

---@type table<string, lutensor.Lowering>
local text = {}

function text.text(_, inputs)
  return inputs[1]
end

function text.lower(b, inputs)
  return b:add("change_case", inputs)
end

function text.upper(b, inputs)
  return b:add("change_case", inputs, { flag = true })
end

function text.strip(b, inputs)
  return b:add("strip", inputs)
end

function text.length(b, inputs)
  return b:add("count_characters", inputs)
end

function text.contains(b, inputs, pattern)
  return b:add("contains", inputs, { pattern = pattern, is_boolean = true })
end

function text.extract(b, inputs, pattern)
  return b:add("extract", inputs, { pattern = pattern })
end

function text.replace(b, inputs, pattern, with)
  return b:add("replace", inputs, { pattern = pattern, text = with })
end

---@param joined lutensor.Value
---@return lutensor.Value
local function as_tokens(joined)
  return { type = "tokens", places = { tokens = joined.places.text } }
end

function text.split(b, inputs, sep)
  return as_tokens(b:add("split", inputs, { text = sep }))
end

function text.tokens(b, inputs, pattern)
  return as_tokens(b:add("find_tokens", inputs, { pattern = pattern or [[\w+]] }))
end

function text.eq(b, inputs)
  return b:add("texts_are_equal", inputs, { is_boolean = true })
end

function text.ne(b, inputs)
  return b:negated(text.eq(b, inputs))
end

function text.missing(b, inputs)
  return b:negated(text.eq(b, { inputs[1], inputs[1] })) -- a gap equals nothing
end

function text.where(b, inputs)
  return b:add("choose_texts", inputs)
end

function text.to(b, inputs, dtype)
  local read = b:add("read_as_numbers", inputs, { dtype = dtype })
  read.precision = dtype:find "float" and dtype or nil
  return read
end

function text.isin(b, inputs, list)
  if type(list[1]) == "number" then b:place_of(inputs[1], "numbers") end -- which refuses it
  local keys = tables.sorted_keys(tables.places_of(list))
  local place = b:add("find_key", inputs, { keys = pool.of_list(keys) })
  local places = T.range(#keys)
  return b:add("find_among", { place }, { numbers = places, is_boolean = true })
end

---@param values any[] Where "" is a gap.
---@return any? vector Or nil, if they are text.
local function as_numbers(values)
  local list, has_number = {}, false
  for k, value in ipairs(values) do
    has_number = has_number or type(value) == "number"
    list[k] = value == "" and 0 / 0 or value
  end
  return has_number and T.tensor(list) or nil
end

function text.lookup(b, inputs, keys, values, default)
  local place = b:add("find_key", inputs, { keys = pool.of_list(keys), flag = default == nil })
  values = tables.copy_list(values)
  values[#values + 1] = default
  local numbers = as_numbers(values)
  if numbers then return b:add("pick_number", { place }, { numbers = numbers }) end
  return b:add("pick_text", { place }, { strings = pool.of_list(values) })
end

return text
