-- Compiles input so that its top-level locals last. They stay true locals: each declaration leaves
-- a closure behind, its cell, and a later input that names the local shares that closure's upvalue.
-- So after `local x = 1`, the input `local y = x` is compiled roughly as
--
--   local __keep, __pass = ...; local x, __; return function(...)
--     __keep("x", function() return x end); local y = x __keep("y", function() return y end)
--   end
--
-- and `link` then joins that function's x to the x of the earlier cell.
local chunks = require "lutensor.cli.chunks"
local compat = require "lutensor.base.compat"
local tables = require "lutensor.base.tables"
local tokens = require "lutensor.cli.repl.tokens"
local pairs = compat.pairs

local session = {}

---By the name of each kept local, a closure that has it as its one upvalue, and returns its value.
---@type table<string, function>
local cells = {}

local function keep(name, cell)
  cells[name] = cell
end

local function pass(...)
  return ...
end

-- The code that keeps the local NAME. LuaJIT compiles a local that nothing assigns to as a
-- constant, and would miss a later input's assignment, so there the cell has one that never runs.
local CELL = ' __keep("NAME", function() return NAME end);'
if rawget(_G, "jit") then
  CELL = ' __keep("NAME", function(...) if ... then NAME = ... end return NAME end);'
end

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
  local pieces = {}
  local done = 0 -- bytes of the source
  for _, statement in ipairs(tokens.statements(source)) do
    local last = statement[#statement].to
    local names = tokens.locals_of(statement)
    if #names > 0 then
      -- The source may go on with a semicolon of its own, and Lua 5.1 refuses two in a row.
      local calls = keeping(names):sub(1, -2)
      pieces[#pieces + 1] = source:sub(done + 1, last) .. calls
      done = last
    end
  end
  return table.concat(pieces) .. source:sub(done + 1)
end

---@param source string
---@return string[]
local function locals_named_in(source)
  local names, seen = {}, {}
  local before = ""
  for _, token in ipairs(tokens.of(source)) do
    local is_field = before == "." or before == ":"
    if cells[token.text] and not seen[token.text] and not is_field then
      names[#names + 1] = token.text
      seen[token.text] = true
    end
    before = token.text
  end
  return names
end

---Makes each upvalue of fn that is a kept local share that local's cell. Only the value is copied
---on Lua 5.1, which cannot share an upvalue, and for a constant of Lua 5.4, which has no upvalue.
---@param fn function
local function link(fn)
  for i = 1, math.huge do
    local name = debug.getupvalue(fn, i)
    if not name then return fn end
    local cell = cells[name]
    if cell and rawget(debug, "upvaluejoin") and debug.getupvalue(cell, 1) then
      debug.upvaluejoin(fn, i, cell, 1)
    elseif cell then
      debug.setupvalue(fn, i, cell())
    end
  end
end

---@param source string
---@param name string
---@param imported string[] The kept locals that it may use.
---@return function?, string? fault
local function compile_block(source, name, imported)
  local plain, syntax_fault = chunks.compile(source, name) -- so that errors show the user's code
  if not plain then return nil, syntax_fault end
  local declared = tables.copy_list(imported)
  table.insert(declared, "__") -- the list must not be empty
  local head = "local __keep, __pass = ...; local " .. table.concat(declared, ", ") .. "; "
  local body = keeping(imported) .. " " .. with_locals_kept(source)
  local outer, fault = chunks.compile(head .. "return function(...)" .. body .. "\nend", name)
  if not outer then return nil, fault end
  return link(outer(keep, pass))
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
  source = source:gsub("^\239\187\191", "") -- a byte order mark
  source = source:gsub("^#", "--") -- a first line such as #!/usr/bin/env lutensor
  return compile_block(source, "@" .. path, {})
end

---@param fault string?
---@return boolean
local function ran_out(fault)
  return fault ~= nil and fault:find "<eof>'?$" ~= nil
end

---@class lutensor.Compiled
---@field chunk function?
---@field fault string? Why there is no chunk.
---@field is_unfinished boolean? More lines could make it whole.
---@field is_silent boolean? It ended in a semicolon, so its values are not shown.

---Where the last statement starts, if it may be an expression to show. It may not if it follows
---another on one line with no semicolon, and the whole is not valid Lua: `x = 1 000` is a mistake.
---@param source string
---@param statements lutensor.Token[][]
---@return integer?
local function start_of_value(source, statements)
  local last, before = statements[#statements], statements[#statements - 1]
  if not last then return nil end
  local start = last[1].from
  if not before then return start end
  local gap = source:sub(before[#before].to, start - 1)
  if gap:find "[;\n]" or chunks.compile(source, "=") then return start end
  return nil
end

---The chunk returns the value of the last statement, if that is an expression.
---@param source string
---@param name string
---@return lutensor.Compiled
function session.compile(source, name)
  local statements = tokens.statements(source)
  local is_silent = false
  while statements[1] and statements[#statements][1].text == ";" do
    local semicolon = table.remove(statements)[1]
    source = source:sub(1, semicolon.from - 1)
    is_silent = true
  end
  local start = start_of_value(source, statements) or 1
  local head = source:sub(1, start - 1)
  local is_value, value_fault = chunks.compile(head .. " return " .. source:sub(start), name)
  if is_value then
    local last = statements[#statements]
    local expression = last and source:sub(start, last[#last].to) or "" -- with no comment after it
    -- A bare `return f()` is a tail call, which would take the input's own line out of an error.
    source = head .. " return __pass(" .. expression .. ")"
  end
  local chunk, fault = session.compile_block(source, name)
  local is_unfinished = not chunk and (ran_out(fault) or ran_out(value_fault))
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
