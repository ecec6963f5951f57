-- Lists of strings that stay in C, where the collector has no work with them.
-- src/frame/pool.h says why a text column's need not be distinct or sorted.
local core = require "lutensor.core"
local T, private = core.public, core.private

local pool = {}

---It never changes. A place in it counts from 1.
---@class lutensor.Pool
---@field handle userdata
---@field count integer
---@field are_levels boolean Its strings are distinct, and sorted bytewise.
---@field sorted { codes: any, levels: lutensor.Pool }? What pool.levels has found.
---@field identities any? What pool.identities has found.

---@type fun(list: string[]): lutensor.Pool
pool.of_list = private.pool_of_list

---@type fun(of: lutensor.Pool): string[]
pool.to_list = private.pool_to_list

---@type fun(of: lutensor.Pool, place: integer): string?
pool.entry = private.pool_entry

---The bytes in all its strings.
---@type fun(of: lutensor.Pool): integer
pool.size = private.pool_size

---The strings that some ids or a mask choose.
---@type fun(from: lutensor.Pool, index: any): lutensor.Pool
pool.take = private.take_strings

---@type fun(pools: lutensor.Pool[]): lutensor.Pool
pool.join = private.join_pools

---For each string, whether it starts or ends with a space or a tab.
---@type fun(of: lutensor.Pool): any
pool.have_blanks = private.strings_with_blanks

---The value at each place, from a vector whose first is for a gap.
---@type fun(values: any, places: any): any
pool.look_up = private.look_up

---The sorting is done once for a pool, however many columns share it.
---@param of lutensor.Pool
---@param places any A vector of places in it, with 0 for a gap.
---@return lutensor.Pool levels, any codes The places of the same strings among the levels.
function pool.levels(of, places)
  if of.are_levels then return of, places end
  if not of.sorted then
    local codes, levels = private.find_levels(of)
    of.sorted = { codes = codes, levels = levels }
  end
  return of.sorted.levels, pool.look_up(of.sorted.codes, places)
end

---For a few of very many strings, sorting the places is quicker than marking them.
---@param of lutensor.Pool
---@param places any
---@return lutensor.Pool, any places
local function keep_few(of, places)
  local used = places:unique()
  used = used[used:gt(0)]
  return pool.take(of, used), used:index_of(places, { unknown = "zero" }):to "int32"
end

---Leaves out the strings that have no place among these.
---@param of lutensor.Pool
---@param places any
---@return lutensor.Pool, any places
function pool.keep_used(of, places)
  if of.count > 8 * #places then return keep_few(of, places) end
  local is_used = T.zeros({ of.count + 1 }, { dtype = "bool" }):scatter_(1, places + 1, true)
  is_used[1] = false
  if is_used:count_nonzero() == of.count then return of, places end
  local new_places = is_used:cumsum():to "int32"
  return pool.take(of, is_used[{ { 2, -1 } }]), pool.look_up(new_places, places)
end

---Numbers that are equal just where the strings are, with 0 for a gap. They need no sorting.
---@param of lutensor.Pool
---@param places any
---@return any
function pool.identities(of, places)
  if of.are_levels or of.sorted then return (select(2, pool.levels(of, places))) end
  of.identities = of.identities or private.number_strings(of)
  return pool.look_up(of.identities, places)
end

---One pool for several, and the same places in that.
---@param pools lutensor.Pool[]
---@param places any[] A vector for each.
---@return lutensor.Pool, any[] places
function pool.unite(pools, places)
  local distinct, before, moved = {}, {}, {}
  local count = 0
  for k, own in ipairs(pools) do
    if not before[own] then
      table.insert(distinct, own)
      before[own] = count
      count = count + own.count
    end
    moved[k] = places[k]
    if before[own] > 0 then moved[k] = T.where(places[k]:gt(0), places[k] + before[own], 0) end
  end
  return #distinct == 1 and distinct[1] or pool.join(distinct), moved
end

---@param of lutensor.Pool
---@param places any
---@param list string[]
---@return any mask For each place, whether its string is in the list.
function pool.isin(of, places, list)
  local is_listed = private.strings_in_list(of, list)
  return pool.look_up(is_listed, places)
end

return pool
