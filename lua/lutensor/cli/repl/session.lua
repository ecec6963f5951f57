-- Compiles input so that its top-level locals last. They stay true locals: each declaration leaves
-- a closure behind, and a later input that names the local shares that closure's upvalue.
local chunks = require "lutensor.cli.chunks"
local tokens = require "lutensor.cli.repl.tokens"

local session = {}

---@type table<string, function>
local cells = {}

local function keep(name, cell)
  cells[name] = cell
end

local function pass(...)
  return ...
end

-- LuaJIT compiles a local that nothing assigns to as a constant, so each cell could assign.
local CELL = rawget(_G, "jit")
    and ' __keep("NAME", function(...) if ... then NAME = ... end return NAME end);'
  or ' __keep("NAME", function() return NAME end);'

---@param names string[]
---@return string
local function keeping(names)
  local calls = {}
  for i, name in ipairs(names) do
    calls[i] = CELL:gsub("NAME", name)
  end
  return table.concat(calls)
end

---The same code on the same lines, with its locals kept as they are declared.
---@param source string
---@return string
local function with_locals_kept(source)
  local pieces, done = {}, 0
  for _, statement in ipairs(tokens.statements(source)) do
    local last = statement[#statement].to
    local names = tokens.locals_of(statement)
    if #names > 0 then
      pieces[#pieces + 1], done = source:sub(done + 1, last) .. keeping(names):sub(1, -2), last
    end
  end
  return table.concat(pieces) .. source:sub(done + 1)
end

---@param source string
---@return string[]
local function locals_named_in(source)
  local names, seen, before = {}, {}, ""
  for _, token in ipairs(tokens.of(source)) do
    if cells[token.text] and not seen[token.text] and before ~= "." and before ~= ":" then
      names[#names + 1], seen[token.text] = token.text, true
    end
    before = token.text
  end
  return names
end

---The value is copied on Lua 5.1, which cannot share an upvalue, and for a constant of Lua 5.4,
---which is none.
---@param fn function
local function link(fn)
  for i = 1, math.huge do
    local name = debug.getupvalue(fn, i)
    if not name then return fn end
    if cells[name] and rawget(debug, "upvaluejoin") and debug.getupvalue(cells[name], 1) then
      debug.upvaluejoin(fn, i, cells[name], 1)
    elseif cells[name] then
      debug.setupvalue(fn, i, cells[name]())
    end
  end
end

---@param source string
---@param name string
---@param imported string[]
---@return function?, string? fault
local function compile_block(source, name, imported)
  local plain, fault = chunks.compile(source, name)
  if not plain then return nil, fault end
  local head = ("local __keep, __pass = ...; local %s__; return function(...)"):format(
    table.concat(imported, ", ") .. (imported[1] and ", " or "")
  )
  local outer
  outer, fault =
    chunks.compile(head .. keeping(imported) .. " " .. with_locals_kept(source) .. "\nend", name)
  return outer and link(outer(keep, pass)), fault
end

---@param source string
---@param name string
---@return function?, string? fault
function session.compile_block(source, name)
  return compile_block(source, name, locals_named_in(source))
end

---A file sees no earlier locals, but leaves its own.
---@param source string
---@param path string
---@return function?, string? fault
function session.compile_file(source, path)
  return compile_block(source:gsub("^\239\187\191", ""):gsub("^#", "--"), "@" .. path, {})
end

---@param fault string?
---@return boolean
local function ran_out(fault)
  return fault ~= nil and fault:find "<eof>'?$" ~= nil
end

---@class lutensor.Compiled
---@field chunk function?
---@field fault string?
---@field is_unfinished boolean?
---@field is_silent boolean?

---Where a last statement could be an expression to show. One that merely follows another on its
---line is a mistake, as in `x = 1 000`, unless it is a call.
---@param source string
---@param statements lutensor.Token[][]
---@return integer?
local function start_of_value(source, statements)
  local last, before = statements[#statements], statements[#statements - 1]
  if not before then return last and last[1].from end
  local gap = source:sub(before[#before].to, last[1].from - 1)
  return (gap:find "[;\n]" or chunks.compile(source, "=")) and last[1].from or nil
end

---The chunk returns the value of the last statement, if that is an expression.
---@param source string
---@param name string
---@return lutensor.Compiled
function session.compile(source, name)
  local statements, is_silent = tokens.statements(source), false
  while statements[1] and statements[#statements][1].text == ";" do
    source, is_silent = source:sub(1, table.remove(statements)[1].from - 1), true
  end
  local at = start_of_value(source, statements)
  local head, last = source:sub(1, (at or 1) - 1), statements[#statements]
  local is_value, as_value = chunks.compile(head .. " return " .. source:sub(#head + 1), name)
  local tail = source:sub(#head + 1, last and last[#last].to or 0) -- without any comment after it
  -- A tail call would take the input's own line out of an error.
  local chunk, fault =
    session.compile_block(is_value and head .. " return __pass(" .. tail .. ")" or source, name)
  local is_unfinished = not chunk and (ran_out(fault) or ran_out(as_value))
  return { chunk = chunk, fault = fault, is_silent = is_silent, is_unfinished = is_unfinished }
end

---@param name string
---@return any
function session.value_of(name)
  if cells[name] then return cells[name]() end
  return rawget(_G, name)
end

---Every name that is in scope, with its value. One that is nil is left out.
---@return table<string, any>
function session.variables()
  local variables = {}
  for name, value in pairs(_G) do
    if type(name) == "string" then variables[name] = value end
  end
  for name, cell in pairs(cells) do
    variables[name] = cell()
  end
  return variables
end

return session
