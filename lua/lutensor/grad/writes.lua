-- Writes inside T.grad. One that involves a tracked tensor is refused. Before any other, the tapes
-- get copies of the elements that they would lose.
local check = require "lutensor.base.check"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local nested = require "lutensor.control.nested"
local tapes = require "lutensor.grad.tapes"
local taping = require "lutensor.base.taping"
local pairs, private = compat.pairs, core.private

local writes = {}

---What a tape holds, by storage. It is brought up to date at each write.
---@class lutensor.Holdings
---@field constants table<lightuserdata, { holder: table, key: any }[]>
---@field is_lent table<lightuserdata, boolean>
---@field entries_seen integer
---@field lent_seen integer

---@param name string The operation.
function writes.refuse(name)
  check.fail(
    name,
    "inside T.grad, what depends on the first argument cannot be written to, or into a tensor; "
      .. "make a new value, as with T.where or T.cat"
  )
end

---@param holdings lutensor.Holdings
---@param holder table
local function list_constants(holdings, holder)
  for key, value in pairs(holder) do
    if type(value) == "table" then
      list_constants(holdings, value)
    elseif nested.is_tensor_or_batch(value) and not tapes.is_tracked(value) then
      local storage = private.storage_of(value)
      holdings.constants[storage] = holdings.constants[storage] or {}
      table.insert(holdings.constants[storage], { holder = holder, key = key })
    end
  end
end

---@param tape lutensor.Tape
---@return lutensor.Holdings
local function holdings_of(tape)
  local holdings = tape.holdings
    or { constants = {}, is_lent = {}, entries_seen = 0, lent_seen = 0 }
  for k = holdings.entries_seen + 1, #tape.entries do
    list_constants(holdings, tape.entries[k].values)
  end
  for k = holdings.lent_seen + 1, #tape.lent do
    holdings.is_lent[private.storage_of(tape.lent[k])] = true
  end
  holdings.entries_seen, holdings.lent_seen = #tape.entries, #tape.lent
  tape.holdings = holdings
  return holdings
end

---The tape's constants are the user's own handles, which must see the write. So they are replaced.
---@param places { holder: table, key: any }[]
local function copy_constants(places)
  local copies = {}
  for _, place in ipairs(places) do
    local constant = place.holder[place.key]
    copies[constant] = copies[constant] or private.snapshot(constant)
    place.holder[place.key] = copies[constant]
  end
end

---@param tape lutensor.Tape
---@param storage lightuserdata
local function unshare_tracked(tape, storage)
  for x in pairs(tape.tracked) do
    if private.storage_of(x) == storage then private.unshare(x) end
  end
end

---@param target any
local function protect_tapes(target)
  local storage = private.storage_of(target)
  for _, tape in ipairs(tapes.running) do
    local holdings = holdings_of(tape)
    copy_constants(holdings.constants[storage] or {})
    if holdings.is_lent[storage] then unshare_tracked(tape, storage) end
    holdings.constants[storage], holdings.is_lent[storage] = nil, nil
  end
end

---The dispatcher calls this before it changes or frees a tensor.
---@param name string The operation.
---@param target any
function writes.prepare(name, target)
  if tapes.is_tracked(target) then writes.refuse(name) end
  taping.pause(protect_tapes, target)
end

return writes
