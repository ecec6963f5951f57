-- lutensor's side of the sweep. Each line of standard input is a call of one of the functions in
-- `requests`. The reply is a line of JSON, or one that starts with "error".
local T = require "lutensor"
local seconds = require("lutensor.core").private.seconds

local requests = { T = T }

local loaded = {}

local function view_of(x, array)
  if array.layout == "transposed" then return x:transpose() end
  if array.layout == "reversed" then return x:flip(-1) end
  if array.layout == "stepped" then return x:unfold(-1, 1, 2):squeeze(-1) end
  if array.layout == "expanded" then return x:expand { array.rows, unpack(x.shape, 2) } end
  return x
end

-- The tensor for an Array of inputs.py.
function requests.array(array)
  local path = array.stored
  if not loaded[path] then
    local flat = T.load(path):to(array.dtype)
    loaded[path] = T.eval(array.is_positions and flat + 1 or flat)
  end
  local x = loaded[path]:reshape(array.shape)
  if array.lens then return T.batch_from_packed(x, array.lens) end
  if array.is_per_example then return T.batch(x) end
  return T.eval(view_of(array.is_written and x:clone() or x, array))
end

function requests.frame(path, types)
  loaded[path] = loaded[path] or T.read_csv(path, { types = types })
  return loaded[path]
end

-- Numbers that stand for a frame's last column, or for a column of any kind.
local function numbers_of(result)
  if type(result) ~= "userdata" or T.is_tensor(result) or T.is_batch(result) then return result end
  if getmetatable(result) == getmetatable(T.frame {}) then
    return numbers_of(result:column(table.remove(result:columns())))
  end
  if result.dtype == "tokens" then return numbers_of(T.frame({ w = result }):explode "w") end
  return result.dtype == "time" and result:seconds() % 1e6 or result:length()
end

local function json_list(numbers)
  local texts = {}
  for k, number in ipairs(numbers) do
    texts[k] = ('"%.17g"'):format(number)
  end
  return "[" .. table.concat(texts, ",") .. "]"
end

-- The shape of a result, in which a batch counts as a vector of all its elements; and evenly spaced
-- elements of it.
local function answer_of(result, samples)
  while type(result) == "table" do
    result = result[1]
  end
  result = numbers_of(result)
  if type(result) == "string" then result = #result end
  if T.is_batch(result) then result = result:flatten():packed() end
  if not T.is_tensor(result) then result = T.tensor(result) end
  local flat, sample = result:reshape { result:numel() }, {}
  for k = 1, #flat > 0 and samples or 0 do
    local place = math.floor((k - 1) * (#flat - 1) / (samples - 1)) + 1
    sample[k] = flat:narrow(1, place, 1):to("float64"):item()
  end
  return ("[[%s],%s]"):format(table.concat(result.shape, ","), json_list(sample))
end

-- A number is kept, since LuaJIT would drop arithmetic whose result goes nowhere.
local TEMPLATE = [[
  local T, NAMES = ...
  local eval, type, kept = T.eval, type, {}
  local function once()
    STATEMENTS
    return RESULT
  end
  local function loop(calls)
    for _ = 1, calls do
      STATEMENTS
      local result = eval(RESULT)
      if type(result) == "number" then kept[1] = result end
    end
  end
  return once, loop
]]

local loop

-- Compiles a loop for one case, so that the loop adds next to nothing to a small call.
function requests.prepare(samples, names, statements, result, ...)
  local source = TEMPLATE:gsub("%u%u+", { NAMES = names, STATEMENTS = statements, RESULT = result })
  local once
  once, loop = assert(loadstring(source, "=case"))(T, ...)
  local answer = answer_of(once(), samples)
  collectgarbage()
  jit.flush()
  return answer
end

function requests.time(calls)
  local start = seconds()
  loop(calls)
  return seconds() - start
end

-- The public names in these families of the help, without the in-place forms.
function requests.public_names(families)
  local names = {}
  for _, entry in ipairs(require("lutensor.help.catalog").entries) do
    local is_wanted = families:find(entry.family.name, 1, true)
    if is_wanted and not entry.base then names[#names + 1] = '"' .. entry.name .. '"' end
  end
  return "[" .. table.concat(names, ",") .. "]"
end

for line in io.lines() do
  local ok, reply = pcall(setfenv(assert(loadstring("return " .. line)), requests))
  print(ok and reply or "error: " .. tostring(reply):gsub("\n", " "))
  io.stdout:flush()
end
