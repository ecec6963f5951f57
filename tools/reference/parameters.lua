-- The type of each parameter and option in the help.
local signature = require "lutensor.help.signature"

local parameters = {}

-- The parameters whose name tells their type, unless a note in the help says otherwise.
local USUAL_PARAMETERS = {
  Operand = "x y a b cond mask lo hi values vals ids lens bounds data src weights keys sorted q xs "
    .. "matrix ys",
  Whole = "n i k from length size step shift before after",
  ["Whole[]"] = "shape sizes counts",
  ["Operand[]"] = "list",
  Scalar = "value",
  Dim = "dim",
  Dims = "dims",
  Dtype = "dtype",
  Frame = "frame",
  Pointer = "ptr p stream",
  number = "to",
  string = "name path bytes",
  ["function"] = "fn f g body fused",
  any = "... state",
}

local usual_type = {}
for kind, names in pairs(USUAL_PARAMETERS) do
  for name in names:gmatch "%S+" do
    usual_type[name] = kind
  end
end

-- Gives the name, type and text of a parameter or an option, and whether it is optional.
-- `written` is its name as the help has it, in square brackets if it may be left out.
function parameters.describe(entry, written)
  local name = written:match "[^%[%]]+"
  local note = signature.note(entry, name) or { type = usual_type[name], text = "" }
  assert(note.type, ("%s: the help gives no type for %s"):format(entry.id, name))
  return { name = name, type = note.type, text = note.text, optional = name ~= written }
end

return parameters
