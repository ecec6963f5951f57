-- Groups of a frame's rows. A column of them is a batch, with an example for each group.
local T = require("lutensor.core").public
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local class = require "lutensor.base.class"
local counted = require("lutensor.base.number_format").counted
local frame = require "lutensor.frame"
local given = require "lutensor.frame.columns.given"
local keys = require "lutensor.frame.keys"
local kinds = require "lutensor.frame.columns.kinds"
local scope = require "lutensor.control.scope"
local tables = require "lutensor.base.tables"

local groups = {}

---@class lutensor.GroupsState
---@field frame any
---@field of lutensor.FrameState
---@field names string[] Of the keys.
---@field ids any The group of each row.
---@field firsts any The first row of each group.
---@field scope lutensor.Scope In which it was made.
---@field arrangement lutensor.Arrangement? Once it has been needed.

local Groups = class.new("set of groups", "g")
local methods, metatable = Groups.methods, Groups.metatable

---@type fun(operation: string, value: any): lutensor.GroupsState
local state_of = Groups.state_of

---@param state lutensor.GroupsState
---@return lutensor.Arrangement
local function arranged(state)
  state.arrangement = state.arrangement or keys.arrange(state.ids, #state.firsts)
  return state.arrangement
end

---@param state lutensor.GroupsState
---@param vector any
local function grouped(state, vector)
  return keys.grouped(arranged(state), vector)
end

---A branch of T.cond may ask for a column. The batch has all the groups, and so must not pass for
---one that has only those which take the branch.
---@param operation string
---@param state lutensor.GroupsState
---@param name any
---@return any
local function batch_of(operation, state, name)
  local column = frame.column_of(operation, state.of, name)
  local numbers = kinds.of(column).numbers
  if not numbers then
    local advice = "a group needs one number in each row, so explode it first"
    return kinds.refuse(operation, name, column, advice)
  end
  if scope.current() == state.scope then return grouped(state, numbers(column)) end
  return scope.call(state.scope, grouped, state, numbers(column))
end

---With a second argument, it gives the keys and the batch of that column.
---@param by any A name, or a list of them.
---@param name string?
---@return any, any
function groups:group_by(by, name, ...)
  check.no_more("group_by", ...)
  local of = frame.state_of("group_by", self)
  if type(name) == "table" and next(name) == nil then name = nil end
  if name ~= nil then frame.chosen_names("group_by", of, { by or false, name }) end
  local names = keys.names("group_by", of, by)
  local ids, firsts = keys.number("group_by", of, names)
  local state =
    { frame = self, of = of, names = names, ids = ids, firsts = firsts, scope = scope.current() }
  if name == nil then return Groups.wrap(state) end
  local batch, column = batch_of("group_by", state, name), of.columns[name]
  if T.is_tensor(column) and column.names then batch = batch:rename(column.names) end
  return of.columns[by][firsts], batch
end

---@param name string
function methods:column(name, ...)
  check.no_more("column", ...)
  return batch_of("column", state_of("column", self), name)
end

function methods:keys(...)
  check.no_more("keys", ...)
  local state = state_of("keys", self)
  return state.frame:select(state.names)[state.firsts]
end

---@param state lutensor.GroupsState
local function counts_of(state)
  return state.ids:bincount(#state.firsts)
end

function methods:count(...)
  check.no_more("count", ...)
  return counts_of(state_of("count", self))
end

---@param operation string
---@param state lutensor.GroupsState
---@param name string
---@param value any
local function column_of_groups(operation, state, name, value)
  local count = #state.firsts
  if type(value) == "string" or type(value) == "function" then
    local message = "%s is %s; compute it from the groups, as in g.x:mean() or g:count()"
    check.fail(operation, message, check.show(name), check.show(value))
  end
  if T.is_batch(value) and value.ndim > 1 then
    local message = "%s has %d dims in each group; flatten it, or reduce it to a vector or a number"
    check.fail(operation, message, check.show(name), value.ndim)
  end
  local column = given.column(operation, name, value, count)
  if #column == count then return column end
  local message =
    "%s has %d rows, but there are %d groups; compute it from the groups, as in g.x:mean()"
  return check.fail(operation, message, check.show(name), #column, count)
end

---@param values table<string, any>
function methods:agg(values, ...)
  check.no_more("agg", ...)
  local state, columns = state_of("agg", self), {}
  local names, is_key = frame.names_in("agg", "the values", values), tables.places_of(state.names)
  for _, name in ipairs(names) do
    if is_key[name] then
      local message = "%s is a key, which the result has already; choose another name"
      check.fail("agg", message, check.show(name))
    end
    columns[name] = column_of_groups("agg", state, name, values[name])
  end
  return frame.extended(frame.state_of("agg", methods.keys(self)), names, columns)
end

---@param state lutensor.GroupsState
---@param name string
---@param batch any Of vectors, one for each group.
local function check_lengths(state, name, batch)
  local _, lengths = batch:packed()
  local _, counts = arranged(state).model:packed()
  if lengths == counts then return end
  local group = lengths:ne(counts):argmax()
  local message = "%s has %s in group %d, which has %s; keep each group's length, "
    .. "as x - x:shift(1) does and x:diff() does not, or use agg"
  local values, rows = counted(lengths[group], "value"), counted(counts[group], "row")
  check.fail("ungroup", message, check.show(name), values, group, rows)
end

---@param values table<string, any>
function methods:ungroup(values, ...)
  check.no_more("ungroup", ...)
  local state, columns = state_of("ungroup", self), {}
  local names = frame.names_in("ungroup", "the values", values or {})
  for _, name in ipairs(names) do
    local column = column_of_groups("ungroup", state, name, values[name])
    if T.is_batch(column) then
      check_lengths(state, name, column)
      columns[name] = keys.ungrouped(arranged(state), column)
    else
      columns[name] = column[state.ids]
    end
  end
  return frame.extended(state.of, names, columns)
end

---@param n integer?
function methods:head(n, ...)
  check.no_more("head", ...)
  local state = state_of("head", self)
  local counts = counts_of(state)
  local last = counts:cumsum() - counts + frame.count_of_rows("head", n, state.of.rows)
  return state.frame[arranged(state).places:le(last[state.ids])]
end

---@param n integer?
function methods:tail(n, ...)
  check.no_more("tail", ...)
  local state = state_of("tail", self)
  local before = counts_of(state):cumsum() - frame.count_of_rows("tail", n, state.of.rows)
  return state.frame[arranged(state).places:gt(before[state.ids])]
end

---@param key any
function metatable:__index(key)
  local state = state_of("index", self)
  if methods[key] then return methods[key] end
  local wanted = "a column's name; for one group of a column, write g.x[i]"
  check.that(type(key) == "string", "index", "the index of groups", wanted, key)
  if state.of.columns[key] then return batch_of("column", state, key) end
  check.no_field("column", "there is no column", "groups", key, state.of.columns, methods)
end

function metatable:__len()
  return #state_of("#", self).firsts
end

function metatable:__tostring()
  local state = state_of("tostring", self)
  local by = cells.fit(table.concat(state.names, ", "), 40)
  return ("%s of %s, by %s"):format(counted(#self, "group"), counted(state.of.rows, "row"), by)
end

---For completion.
---@param value any
---@return table<string, any>
function metatable.__fields(value)
  return state_of("index", value).of.columns
end

return groups
