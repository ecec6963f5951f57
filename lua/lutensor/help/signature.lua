-- How an entry of the help is called: its parameters and options, and the notes on them.
local signature = {}

---What an entry, or else its family, says of a parameter or an option.
---@param entry lutensor.HelpEntry
---@param name string
---@return lutensor.HelpNote?
function signature.note(entry, name)
  for _, notes in ipairs { entry.notes, entry.family.notes } do
    for _, note in ipairs(notes) do
      if note.name == name then return note end
    end
  end
end

---The notes that have something to say, in the order of the signature.
---@param entry lutensor.HelpEntry
---@return lutensor.HelpNote[]
function signature.notes(entry)
  local notes = {}
  for _, names in ipairs { entry.parameters or {}, entry.options } do
    for _, name in ipairs(names) do
      local note = signature.note(entry, name:match "[^%[%]]+")
      if note and note.text ~= "" then notes[#notes + 1] = note end
    end
  end
  return notes
end

---@param entry lutensor.HelpEntry
---@return string
function signature.text(entry)
  local result = entry.result == "nil" and "" or " -> " .. entry.result
  if not entry.parameters then return entry.id .. result end
  local list = table.concat(entry.parameters, ", ")
  if entry.options[1] then
    if list ~= "" then list = list .. ", " end
    list = list .. "{" .. table.concat(entry.options, " =, ") .. " =}"
  end
  return ("%s(%s)%s"):format(entry.id, list, result)
end

---The other way to call an operation.
---@param entry lutensor.HelpEntry
---@return string?
function signature.other_form(entry)
  if not (entry.is_operation or entry.is_also_function) then return nil end
  local count = #entry.parameters + #entry.options
  if entry.prefix == "T." then
    local rest = count > 1 and "..." or ""
    return ("%s:%s(%s)"):format(entry.parameters[1], entry.name, rest)
  end
  local rest = count > 0 and ", ..." or ""
  return ("T.%s(%s%s)"):format(entry.name, entry.prefix:sub(1, 1), rest)
end

return signature
