-- Runs the lutensor command that is running the specs.
local shell = {}

local first = 0
while arg[first - 1] do
  first = first - 1
end
shell.command = arg[first]

function shell.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

-- Gives a function that waits for the command line, and gives its output and its exit status.
function shell.start_line(line)
  local pipe = assert(io.popen("(" .. line .. ') 2>&1; echo " $?"'))
  return function()
    local output, status = pipe:read("*a"):match "^(.*) (%d+)\n$"
    pipe:close()
    return output, tonumber(status)
  end
end

-- The options are env, input, a prefix of shell code, and the command of another build.
function shell.start(arguments, options)
  options = options or {}
  local words = { options.prefix or "", "printf %s", shell.quote(options.input or ""), "|" }
  for name, value in pairs(options.env or {}) do
    words[#words + 1] = name .. "=" .. shell.quote(value)
  end
  words[#words + 1] = shell.quote(options.command or shell.command)
  for _, word in ipairs(arguments) do
    words[#words + 1] = shell.quote(word)
  end
  return shell.start_line(table.concat(words, " "))
end

function shell.lutensor(arguments, options)
  return shell.start(arguments, options)()
end

return shell
