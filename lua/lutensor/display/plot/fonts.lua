-- Which characters the installed fonts have. For one that none has, gnuplot's cairo output draws a
-- placeholder so large that it hides the plot.
local fonts = {}

---@type integer[][]?
local ranges

---@return integer[][] ranges Empty if fontconfig is not there to ask.
local function covered_ranges()
  local pipe = io.popen "fc-list --format '%{charset} ' 2>/dev/null"
  if not pipe then return {} end
  local found = {}
  for first, last in (pipe:read "*a" or ""):gmatch "(%x+)%-?(%x*)" do
    if last == "" then last = first end
    found[#found + 1] = { tonumber(first, 16), tonumber(last, 16) }
  end
  pipe:close()
  return found
end

---Decodes UTF-8.
---@param character string Of two bytes or more.
---@return integer
local function code_of(character)
  local code = character:byte() % 2 ^ (7 - #character)
  for k = 2, #character do
    code = code * 64 + character:byte(k) % 64
  end
  return math.floor(code)
end

---@param character string
---@return string? text Or nil, to keep the character.
local function stand_in(character)
  ranges = ranges or covered_ranges()
  if #ranges == 0 then return nil end
  local code = code_of(character)
  for _, range in ipairs(ranges) do
    if code >= range[1] and code <= range[2] then return nil end
  end
  return ("\\u{%X}"):format(code)
end

---Writes each character that no font has as its number.
---@param text string Valid UTF-8.
---@return string
function fonts.drawable(text)
  return (text:gsub("[\194-\244][\128-\191]+", stand_in))
end

return fonts
