-- Lists of strings that stay in C, where the collector has no work with them.
-- src/frame/pool.h says why a text column's need not be distinct or sorted.
local private = require("lutensor.core").private

local pool = {}

---It never changes. A place in it counts from 1.
---@class lutensor.Pool
---@field handle userdata
---@field count integer
---@field are_levels boolean Its strings are distinct, and sorted bytewise.
---@field sorted { codes: any, levels: lutensor.Pool }? What pool.levels has found.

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
  return of.sorted.levels, of.sorted.codes[places + 1]
end

---@param of lutensor.Pool
---@param places any
---@param list string[]
---@return any mask For each place, whether its string is in the list.
function pool.isin(of, places, list)
  local is_listed = private.strings_in_list(of, list)
  return is_listed[places + 1]
end

return pool
