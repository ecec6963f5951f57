-- F.multi_hot: as F.one_hot, but a field holds several categories, and each is marked.
local categories = require "lutensor.features.categories"
local check = require "lutensor.base.check"
local one_hot = require "lutensor.features.steps.one_hot"
local text = require "lutensor.frame.columns.text"

---@class lutensor.MultiHotKind: lutensor.Kind
local multi_hot = { options = one_hot.options .. " split", splits_text = true, takes_tokens = true }
setmetatable(multi_hot, { __index = one_hot })

function multi_hot.check(name, options)
  one_hot.check(name, options)
  if options.split == nil then options.split = "|" end
  local is_mark = type(options.split) == "string" and options.split ~= ""
  check.that(is_mark, name, "split", "a string that is not empty", options.split)
end

function multi_hot.add_rules(rules, options)
  rules.split = options.split
end

function multi_hot.features(part)
  return { categories.feature(part, "category_slots") }
end

function multi_hot.invert(part, block)
  local labels = categories.labels(part)
  local fields = {}
  for row = 1, #block do
    fields[row] = ""
  end
  local is_marked = block[{ {}, { 1, #labels } }]:ge(0.5)
  for _, mark in ipairs(is_marked:nonzero():totable()) do
    local row, slot = mark[1], mark[2]
    if fields[row] == "" then
      fields[row] = labels[slot]
    else
      fields[row] = fields[row] .. part.step.options.split .. labels[slot]
    end
  end
  return text.new(fields)
end

return multi_hot
