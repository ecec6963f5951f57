-- The rules of the calls that treat a batch as a list, and of those that control flow makes.
local common = require "lutensor.grad.rules.common"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local regions = require "lutensor.grad.regions"
local sums = require "lutensor.grad.sums"
local T, private, pairs = core.public, core.private, compat.pairs
local repack, values_of = private.repack, private.values_of

local function repacked(g, c)
  return repack(c.b, g:reshape { -1 })
end

local function unpacked(g, x)
  return values_of(g):reshape(x.shape)
end

local function trues_like(b)
  return T.ones_like(b, { dtype = "bool" })
end

local function is_real_when_padded(c)
  local options = { value = false, side = c.side, length = c.result:size(2) }
  return (trues_like(c.b):padded(options))
end

-- stylua: ignore start
local rules = {
  packed = { b = repacked },
  values_of = { b = repacked },
  repack = {
    model = function(g, c) return c.values == nil and g end,
    values = function(g) return values_of(g) end,
  },
  batch_from_packed = { values = function(g, c) return unpacked(g, c.values) end },
  padded = {
    b = function(g, c) return repacked(g:slice(is_real_when_padded(c)), c) end,
    value = function(g, c) return T.where(is_real_when_padded(c), 0, g) end,
  },
  batch = {
    list_parameter = "list",
    list = function(g, c, place) return place and g[place] or unpacked(g, c.list) end,
  },
}
-- stylua: ignore end

rules.data = {
  parameters = "b",
  shown_as = "data",
  b = function(g, c)
    local has_padding = g:numel() > #values_of(c.b)
    return repacked(has_padding and g:slice(trues_like(c.b).data) or g, c)
  end,
}

rules.batch_from_padded = {
  data = function(g, c)
    return regions.elements(values_of(g), values_of(common.replay(c, common.positions(c.data))))
  end,
}

rules.examples = {
  gives_list = true,
  gives_several = true,
  b = function(gs, c)
    local lines = {}
    for k, example in ipairs(c.results) do
      lines[k] = (gs[k] or regions.zeros(example)):reshape { -1 }
    end
    return repack(c.b, T.cat(lines))
  end,
}

---Those of the ids that a share is for.
local function chosen(ids, share)
  return share.ids and ids[share.ids] or ids
end

---By batch, so that a loop over its examples does not make them each time.
local known_numbers = setmetatable({}, { __mode = "k" })

---A batch whose examples are their own numbers.
local function numbers_of(b)
  known_numbers[b] = known_numbers[b] or T.batch(T.range(#b, common.INT64))
  return known_numbers[b]
end

rules.pick_examples = {
  parameters = "b, index",
  shown_as = "b[...]",
  is_route = true,
  b = function(share, values)
    local picks = numbers_of(values.b)[values.index]
    if T.is_batch(picks) then
      return { value = share.value, ids = chosen(picks.data, share), is_piece = true }
    end
    return {
      value = T.batch(share.value:unsqueeze(1)),
      ids = T.tensor({ picks }, common.INT64),
      is_piece = true,
    }
  end,
}

for _, rule in pairs(rules) do
  rule.mixes_examples = true
end

---The route back from some examples, or from one row of each, to their batch.
local function taken(share, values)
  local ids = chosen(values.ids, share)
  if #ids == 0 then return nil end
  local row = values.row
  return { value = share.value, ids = ids, owners = share.owners, row = row, is_piece = row ~= nil }
end

---The route back from a batch to one of the parts that it was made of.
---@param share lutensor.Share
---@param ids any The part's examples, in the batch.
---@param count integer Of the batch's examples.
---@param row integer The part's, in each of those; or 0 if it has them whole.
---@return lutensor.Share?
local function to_part(share, ids, count, row)
  local places, own = ids, nil
  if share.ids then
    places = sums.places_among(share.ids, count)[ids]
    own = places:nonzero():select(2, 1)
    places = places[own]
  end
  if #places == 0 then return nil end
  local g = share.value
  local value = row == 0 and private.take(g, places, #g) or private.rows_at(g, places, row)
  return { value = value, ids = own, owners = share.owners and share.owners[places] }
end

---@param row_of fun(values: table, place: integer): integer
---@return lutensor.Rule
local function rule_of_parts(row_of)
  local function route(share, values, place)
    return to_part(share, values.ids[place], values.count, row_of(values, place))
  end
  return { is_route = true, reads_all = true, list_parameter = "values", values = route }
end

-- stylua: ignore start
rules.take = { is_route = true, reads_all = true, b = taken }
rules.rows_at = rules.take
rules.merge = rule_of_parts(function() return 0 end)
rules.stack_steps = rule_of_parts(function(_, place) return place end)
rules.add_examples = rule_of_parts(function(values, place) return values.rows[place] end)
rules.add_examples.parameters = "model, count, values, ids, rows"
-- stylua: ignore end

return rules
