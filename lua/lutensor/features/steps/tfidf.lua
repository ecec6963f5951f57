-- F.tfidf: the weights of a text's terms, as scikit-learn's TfidfVectorizer gives them. Its
-- statistics are the `counts` of the terms, and the count of `documents`.
local categories = require "lutensor.features.categories"
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local counts = require "lutensor.features.statistics.counts"
local document = require "lutensor.features.document"
local pool = require "lutensor.frame.columns.pool"
local private = require("lutensor.core").private
local slots = require "lutensor.features.slots"
local text = require "lutensor.frame.columns.text"
local valued = require "lutensor.features.valued"

---@class lutensor.TfidfKind: lutensor.Kind
local tfidf = {
  options = "ngrams min_count max_size pattern",
  splits_text = true,
  fitted_form = valued.FORM,
  check_fitted = valued.check_part,
}

local LONGEST_TERM = 8 -- words, as in src/encoder/field.h
local TWO_LETTERS_OR_MORE = [[\b\w\w+\b]]
local MOST_TERMS_SHOWN = 20

function tfidf.check(name, options)
  options.ngrams = check.count(name, options, "ngrams", 1, LONGEST_TERM) or 1
  options.min_count = check.count(name, options, "min_count", 0)
  options.max_size = check.count(name, options, "max_size", 1)
  local pattern = options.pattern
  if pattern == nil then return end
  check.that(
    type(pattern) == "string" and pattern ~= "",
    name,
    "pattern",
    "a string that is not empty",
    pattern
  )
  options.pattern = pattern:gsub("^%(%?u%)", "") -- Python's flag for Unicode, which PCRE2 lacks
  local no_rows = text.new {} --[[@as any]]
  check.as(name, no_rows.tokens, no_rows, options.pattern)
end

function tfidf.add_rules(rules, options)
  rules.words, rules.longest_term = options.pattern or TWO_LETTERS_OR_MORE, options.ngrams
end

function tfidf.start()
  return { counts = counts.start(), documents = 0 }
end

function tfidf.add(stats, _, given)
  counts.add(stats.counts, given)
  stats.documents = stats.documents + #given.values
end

function tfidf.absorb(stats, other)
  counts.absorb(stats.counts, other.counts)
  stats.documents = stats.documents + other.documents
end

function tfidf.save(stats)
  return { counts = counts.save(stats.counts), documents = stats.documents }
end

function tfidf.restore(saved)
  saved = document.take(saved, { documents = "count" }, "state")
  local stats = { counts = counts.restore_with_sums(saved.counts), documents = saved.documents }
  document.expect(counts.total(stats.counts).rows:max { empty = 0 } <= stats.documents, "state")
  return stats
end

---A term's value is 1 + log((1 + documents) / (1 + those that have it)).
function tfidf.settle(part)
  local total = counts.total(part.stats.counts)
  local is_kept = categories.choose(total.rows, total.sums, part.step.options)
  local rows = total.rows[is_kept]:to "float64"
  local values = private.portable_log1p((part.stats.documents - rows) / (1 + rows)) + 1
  return valued.new(pool.take(total.categories, is_kept), values, nil, 0)
end

function tfidf.features(part)
  local feature = valued.feature(part.fitted, "term_weights")
  feature.width = part.fitted.categories.count
  feature.missing_slot, feature.unknown_slot = slots.WITHOUT_A_SLOT.zero, slots.WITHOUT_A_SLOT.zero
  if feature.width == 0 then
    feature.fault = "fitting kept no term; the text is put in lower case first, and a term has two "
      .. "letters or more unless pattern says otherwise"
  end
  return { feature }
end

function tfidf.names(part)
  local names = pool.to_list(part.fitted.categories)
  for i, term in ipairs(names) do
    names[i] = part.column.name .. "=" .. term
  end
  return names
end

function tfidf.summary(part)
  local terms, shown = part.fitted.categories, {}
  for i = 1, math.min(terms.count, MOST_TERMS_SHOWN) do
    shown[i] = cells.fit(pool.entry(terms, i) --[[@as string]], MOST_TERMS_SHOWN)
  end
  return ("%d: %s"):format(terms.count, slots.some_of(shown))
end

return tfidf
