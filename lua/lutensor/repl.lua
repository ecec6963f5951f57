-- The prompt: reads statements and expressions, and prints the values of expressions.
local chunks = require "lutensor.chunks"
local core = require "lutensor.core"

local repl = {}

local interactive = core.private.is_terminal(0)

---@param prompt string
---@return string?
local function read_line(prompt)
  if interactive then
    io.stdout:write(prompt)
    io.stdout:flush()
  end
  return io.stdin:read "*l"
end

---@param fault string?
---@return boolean
local function is_unfinished(fault)
  return fault ~= nil and fault:find "<eof>'?$" ~= nil
end

---Compiles as an expression if it can, and reads more lines while either reading is unfinished.
---@param source string
---@return function?, string? fault
local function compile(source)
  local chunk, as_expression = chunks.compile("return " .. source, "=input")
  if chunk then return chunk end
  local fault
  chunk, fault = chunks.compile(source, "=input")
  if chunk or not (is_unfinished(fault) or is_unfinished(as_expression)) then
    return chunk, fault
  end
  local more = read_line ">> "
  if not more then return nil, fault end
  return compile(source .. "\n" .. more)
end

---@param results { n: integer }
local function show(results)
  local texts, separator = {}, "\t"
  for i = 1, results.n do
    texts[i] = tostring(results[i])
    if texts[i]:find "\n" then separator = "\n" end
  end
  if results.n > 0 then print(table.concat(texts, separator)) end
end

---Runs until the input ends.
---@return boolean ok False if input that was piped in had an error.
function repl.run()
  local clean = true
  for line in read_line, "> " do
    local ok, results = chunks.run(compile(line))
    clean = ok and chunks.run(show, nil, { results }) and clean
  end
  if interactive then io.stdout:write "\n" end
  return clean or interactive
end

return repl
