-- F.one_hot, F.ids and F.multi_hot. A category is a text; a number's is its shortest one.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local columns = require "lutensor.features.columns"
local core = require "lutensor.core"
local document = require "lutensor.features.document"
local slots = require "lutensor.features.slots"
local tables = require "lutensor.base.tables"
local text = require "lutensor.frame.text"
local T, private = core.public, core.private

local FLAGS = { ["0"] = "false", ["1"] = "true" }

local one_hot = { options = "min_count max_size unknown" }

function one_hot.check(name, options)
  slots.check_unknown(name, options)
  options.min_count = check.count(name, options, "min_count", 0)
  options.max_size = check.count(name, options, "max_size", 1)
end

---The count of missing values is kept under the empty text.
function one_hot.start()
  return {}
end

---The distinct values, and how often each occurs.
local function tally(values)
  if not text.is_text(values) then return values:unique { counts = true } end
  local all, levels = text.levels_of(values), {}
  local counts = values.codes:bincount(#all + 1, { base = 0 })
  for i, place in ipairs(counts:nonzero():flatten():totable()) do
    levels[i] = all[place - 1] or ""
  end
  return levels, counts[counts:gt(0)]
end

function one_hot.add(stats, _, values, rules)
  local levels, counts = tally(values)
  local categories, owners = private.list_categories(rules, levels)
  local counted_for = {}
  counts = counts:totable()
  for i, category in ipairs(categories) do
    if counted_for[category] ~= owners[i] then -- a repeat within a field counts once
      stats[category], counted_for[category] = (stats[category] or 0) + counts[owners[i]], owners[i]
    end
  end
end

function one_hot.absorb(stats, other)
  for category, count in pairs(other) do
    stats[category] = (stats[category] or 0) + count
  end
end

---@param stats table<string, integer>
---@return string[] categories Sorted bytewise.
local function categories_of(stats)
  local categories = tables.sorted_keys(stats)
  if categories[1] == "" then table.remove(categories, 1) end
  return categories
end

---@param values table
---@param keys any[]
---@return any[]
local function pick(values, keys)
  local picked = {}
  for i, key in ipairs(keys) do
    picked[i] = values[key]
  end
  return picked
end

function one_hot.save(stats)
  local categories = categories_of(stats)
  return { categories = categories, counts = pick(stats, categories), missing = stats[""] }
end

local STATS = { categories = { "string" }, counts = { "count" }, missing = "count?" }

function one_hot.restore(saved)
  saved = document.take(saved, STATS, "state")
  document.expect(#saved.categories == #saved.counts, "counts")
  local stats = { [""] = saved.missing }
  for i, category in ipairs(saved.categories) do
    stats[category] = saved.counts[i]
  end
  return stats
end

one_hot.FITTED = { categories = { "string" }, rare = { "string" }, has_missing = "boolean" }

---Among equally common categories, max_size keeps those that sort first.
function one_hot.settle(part)
  local options, sorted = part.step.options, categories_of(part.stats)
  if part.column.type ~= "text" then
    sorted = pick(sorted, private.category_numbers(sorted):argsort():totable())
  end
  local counts = T.tensor(pick(part.stats, sorted))
  local places = counts:argsort({ descending = true }):argsort()
  local kept =
    counts:ge(options.min_count or 0):logical_and_(places:le(options.max_size or #sorted))
  return {
    categories = pick(sorted, kept:nonzero():flatten():totable()),
    rare = pick(sorted, kept:logical_not():nonzero():flatten():totable()),
    has_missing = part.stats[""] ~= nil,
  }
end

function one_hot.check_fitted(part)
  local seen = { [""] = true }
  for _, list in ipairs { part.fitted.categories, part.fitted.rare } do
    for _, category in ipairs(list) do
      document.expect(not seen[category], "categories")
      seen[category] = true
    end
  end
  if part.column.type == "text" then return end
  for _, set in ipairs { seen, part.stats } do
    document.expect((pcall(private.category_numbers, categories_of(set))), "categories")
  end
end

---The slots that follow the categories, in order.
---@param part lutensor.Part
---@return string[]
local function further_slots(part)
  local names = {}
  names[#names + 1] = #part.fitted.rare > 0 and "rare" or nil
  names[#names + 1] = part.fitted.has_missing and "missing" or nil
  names[#names + 1] = part.step.options.unknown == "slot" and "unknown" or nil
  return names
end

function one_hot.feature(part)
  local fitted, options = part.fitted, part.step.options
  local feature = { categories = fitted.categories, rare = fitted.rare, base = options.base }
  feature.slots, feature.unknown_slot = #fitted.categories, slots.WITHOUT_A_SLOT[options.unknown]
  for _, name in ipairs(further_slots(part)) do
    feature[name .. "_slot"], feature.slots = feature.slots, feature.slots + 1
  end
  feature.missing_slot = feature.missing_slot or feature.unknown_slot
  return feature
end

---@param part lutensor.Part
---@return boolean
local function has_flags(part)
  return part.column.type == "bool"
    and (table.concat(part.fitted.categories, " ") .. " "):gsub("[01] ", "") == ""
end

---@param part lutensor.Part
---@return string[]
local function labels_of(part)
  return has_flags(part) and pick(FLAGS, part.fitted.categories) or part.fitted.categories
end

function one_hot.names(part)
  local names = {}
  for i, label in ipairs(labels_of(part)) do
    names[i] = part.column.name .. "=" .. label
  end
  for _, name in ipairs(further_slots(part)) do
    names[#names + 1] = part.column.name .. "=<" .. name .. ">"
  end
  return names
end

function one_hot.summary(part)
  local labels, shown = labels_of(part), {}
  for i = 1, math.min(#labels, 20) do
    shown[i] = cells.fit(labels[i], 30)
  end
  local further = table.concat(further_slots(part), ", ")
  return ("%d: %s%s"):format(#labels, slots.some_of(shown), further ~= "" and "; " .. further or "")
end

---Numbers of 2^53 or more stay text, so that a gap cannot round them.
---@param part lutensor.Part
local function make_values(part)
  local categories = part.fitted.categories
  if part.column.type == "text" then return text.new(categories) end
  local numbers = private.category_numbers(categories)
  local is_large = numbers:to("float64"):abs():ge(2 ^ 53):any()
  if is_large and not table.concat(categories):find "[^-%d]" then return text.new(categories) end
  if has_flags(part) then return numbers:to "bool" end
  local precision = columns.precision(part.column)
  return precision == "float64" and numbers or numbers:to(precision)
end

---@param part lutensor.Part
local function values_of(part)
  part.values = part.values or make_values(part)
  return part.values
end

function one_hot.invert(part, block)
  return slots.look_up(values_of(part), slots.strongest(block))
end

---@param option string One more that it takes.
---@return table kind
local function variant_of_one_hot(option)
  local kind = tables.deep_copy(one_hot) --[[@as table]]
  kind.options = one_hot.options .. " " .. option
  return kind
end

local ids = variant_of_one_hot "base"

function ids.check(name, options)
  one_hot.check(name, options)
  options.base = check.count(name, options, "base", 0, 1) or 1
  if options.base == 0 and options.unknown == "zero" then
    check.fail(name, 'with base = 0, an unknown value cannot be 0 too; pass {unknown = "slot"}')
  end
end

function ids.feature(part)
  local feature = one_hot.feature(part)
  feature.width = 1
  return feature
end

function ids.names(part)
  return { part.column.name }
end

function ids.invert(part, block)
  local given, base = block:select(2, 1), part.step.options.base
  local last = one_hot.feature(part).slots - 1 + base
  local numbers = given:to "float64"
  local wrong = numbers:ne(numbers:clamp(0, last):floor_())
  if wrong:any() then error(("row %d has no id from 0 to %d"):format(wrong:argmax(), last), 0) end
  return slots.look_up(values_of(part), given:to "int64" + (1 - base))
end

local multi_hot = variant_of_one_hot "split"

function multi_hot.check(name, options)
  one_hot.check(name, options)
  if options.split == nil then options.split = "|" end
  local is_mark = type(options.split) == "string" and options.split ~= ""
  check.that(is_mark, name, "split", "a string that is not empty", options.split)
end

function multi_hot.invert(part, block)
  local labels, fields = labels_of(part), {}
  for row = 1, #block do
    fields[row] = ""
  end
  for _, at in ipairs(block[{ {}, { 1, #labels } }]:ge(0.5):nonzero():totable()) do
    local before = fields[at[1]]
    fields[at[1]] = before .. (before ~= "" and part.step.options.split or "") .. labels[at[2]]
  end
  return text.new(fields)
end

return { one_hot = one_hot, ids = ids, multi_hot = multi_hot }
