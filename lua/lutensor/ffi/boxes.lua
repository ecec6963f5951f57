-- The FFI's view of a box, which is the C struct that holds a tensor. It needs LuaJIT.
local core = require "lutensor.core"
local ffi = require "ffi"

local boxes = {}

local cast, band, getmetatable = ffi.cast, require("bit").band, getmetatable
local metatable = core.metatable

---@class lutensor.BoxLayout
---@field box_type string A C declaration.
---@field dtypes string[] In the order of the core's numbers for them, which start from 0.
---@field mode lightuserdata An int, which is not zero inside a fused function.
---@field generation lightuserdata An int64_t, which a valid ticket has too.
---@field next_blank lightuserdata An int: a position in the list that make_blanks gives.
---@field find_element lightuserdata This and the next five are in src/bind/host/compiled.c.
---@field is_contiguous lightuserdata
---@field make_slice lightuserdata
---@field make_row lightuserdata
---@field make_view lightuserdata
---@field make_zeros lightuserdata
---@field views { name: string, takes: string }[] Those that make_view makes, in its order.
---@field marks integer The offset of a storage's marks.
---@field exposed integer The mark of a storage whose address other code has.
---@field stops_reads integer The marks with which a read needs the core's attention.
---@field stops_writes integer The same for a write.
local layout = core.private.ffi_layout()
boxes.layout = layout

local ticket_pointer =
  ffi.typeof("struct { $ *box; void *ledger; int64_t generation; } *", ffi.typeof(layout.box_type))
local mode = cast("const int *", layout.mode)
local generation = cast("const int64_t *", layout.generation)
local next_blank = cast("const int *", layout.next_blank)
local MARKS, EXPOSED = layout.marks, layout.exposed
local STOPS_READS, STOPS_WRITES = layout.stops_reads, layout.stops_writes

---The box of a tensor that is neither freed nor a batch. Nothing for any other value, or inside a
---fused function, which must see each call.
---@param x any
---@return any
function boxes.of_plain(x)
  if getmetatable(x) ~= metatable or mode[0] ~= 0 then return nil end
  ---@type any
  local ticket = cast(ticket_pointer, x)
  if ticket.generation ~= generation[0] then return nil end
  local box = ticket.box
  if box.freed or box.sizes ~= nil then return nil end
  return box
end

---@return boolean
function boxes.is_fusing()
  return mode[0] ~= 0
end

local blanks = {}

---A ticket for one of the core's `make` functions, which check that it is still blank.
---@return userdata? blank Or nil, if it has just been collected.
function boxes.next_blank()
  if blanks[next_blank[0]] == nil then blanks = core.private.make_blanks() end
  return blanks[next_blank[0]]
end

---Reading the pointer makes a cdata, which can run a finaliser that frees the tensor.
---@return boolean
local function lacks_marks(box, marks)
  local storage = box.storage
  return not box.freed and storage ~= nil and band(storage[MARKS], marks) == 0
end

---@param box any
---@return boolean
function boxes.can_read(box)
  return (lacks_marks(box, STOPS_READS))
end

---@param box any
---@return boolean
function boxes.can_write(box)
  return (lacks_marks(box, STOPS_WRITES))
end

---Whether only the library has the address of its memory.
---@param box any
---@return boolean
function boxes.is_private(box)
  return (lacks_marks(box, EXPOSED))
end

return boxes
