-- The steps that learn a value for each category or term, and the options that do. The oracles are
-- loops over Lua lists, and figures from scikit-learn.
local T = require "lutensor"
local expect = require "spec.support.expect"
local trials = require "spec.support.trials"
local F, same = T.features, expect.same

teardown(expect.remove_files)

local NAN = 0 / 0
local EXACT = { dtype = "float64" }

local function through(step, columns, later)
  return F.encoder({ step }):fit(T.frame(columns)):transform(T.frame(later or columns), EXACT)
end

local function sample(rows, groups)
  local columns = { c = {}, y = {}, text = {} }
  for row = 1, rows do
    columns.c[row] = math.random(8) == 1 and "" or "c" .. math.random(groups)
    columns.y[row] = math.random(6) == 1 and NAN or math.random(-40, 40) / 4
    columns.text[row] = ("w%d and w%d"):format(math.random(9), math.random(9))
  end
  return columns
end

local function pieces_of(f, size)
  local parts = T.minibatches(f, size)
  return function()
    return (parts())
  end
end

describe("target", function()
  local function mean_within(columns, category, smooth, is_usable)
    local total, rows, sum, count = 0, 0, 0, 0
    for row, y in ipairs(columns.y) do
      if y == y and is_usable(row) then
        total, rows = total + y, rows + 1
        if columns.c[row] == category then
          sum, count = sum + y, count + 1
        end
      end
    end
    if count == 0 then return total / rows end
    return (sum + smooth * total / rows) / (count + smooth)
  end

  it("follows its formula, and uses the other folds in fit_transform", function()
    math.randomseed(21)
    for _ = 1, 12 do
      local columns = sample(60, trials.any_of { 2, 30 })
      local smooth, folds = trials.any_of { 0, 2.5, 10 }, math.random(2, 6)
      local function fold_of(row)
        return math.floor(row * 0.6180339887498949 % 1 * folds)
      end
      local plain, crossed = {}, {}
      for row, category in ipairs(columns.c) do
        plain[row] = { mean_within(columns, category, smooth, tostring) }
        crossed[row] = {
          mean_within(columns, category, smooth, function(other)
            return fold_of(other) ~= fold_of(row)
          end),
        }
      end
      local e, f =
        F.encoder { F.target("c", { label = "y", smooth = smooth, folds = folds }) },
        T.frame(columns)
      same(e:fit_transform(f, EXACT), crossed, 1e-12)
      same(e:fit_transform(pieces_of(f, 7), EXACT), crossed, 1e-12)
      same(e:transform(f:drop "y", EXACT), plain, 1e-12)
    end
  end)

  it("takes numbers as categories, and a derived label that records lack", function()
    local e = F.encoder({ F.target("n", { label = "won", smooth = 0 }) }, {
      derive = function(r)
        return { won = r.result:eq "won" }
      end,
    })
    e:fit(expect.file(".csv", "n,result\n1,won\n1.0,lost\n2,won\n2,won\n"))
    same(e:transform(expect.file(".csv", "n\n1\n2\n3\n")), { { 0.5 }, { 1 }, { 0.75 } })
    same(e:transform_row({ n = 2 }, { strict = true }), { 1 })
    same(e:unknown_counts(T.frame { n = { 1, 3, 4 } }), { n = 2 })
    same(e:feature_names(), { "mean(won) by n" })
  end)
end)

it("count gives the fitted rows of a category, or of a gap", function()
  same(
    through(F.count "a", { a = { "x", "", "x", "" } }, { a = { "x", "", "z" } }):flatten(),
    { 2, 2, 0 }
  )
  same(through(F.count "a", { a = { 1, 1 } }, { a = { 1, NAN } }):flatten(), { 2, 0 })
end)

it("cyclic gives a point on a circle, and its inverse the place in the period", function()
  local f = T.frame { h = { 0, 6, -6, 24e9 + 12, NAN } }
  local e = F.encoder({ F.cyclic("h", { period = 24 }) }):fit(f)
  same(e:transform(f, EXACT), { { 0, 1 }, { 1, 0 }, { -1, 0 }, { 0, -1 }, { 0, 0 } }, 1e-15)
  same(e:inverse(e:transform(f)).h, { 0, 6, 18, 12, NAN }, 1e-6)
  same(e:feature_names(), { "sin(h)", "cos(h)" })
end)

describe("tfidf", function()
  local DOCUMENTS = { doc = { "To be, or not to be", "be a cat", "", "ÉTÉ cat" } }

  local function terms(options)
    local names = F.encoder({ F.tfidf("doc", options) }):fit(T.frame(DOCUMENTS)):feature_names()
    return (table.concat(names, ","):gsub("doc=", ""))
  end

  it("weighs each term by its rarity, and gives rows of length 1", function()
    local common, rare = 1 + math.log(5 / 3), 1 + math.log(5 / 2)
    local weights =
      T.tensor { { 2 * common, 0, rare, rare, 2 * rare, 0 }, { 0, common, 0, 0, 0, rare } }
    local want = weights / weights:square():sum(2):sqrt():unsqueeze(2)
    same(through(F.tfidf "doc", DOCUMENTS)[T.tensor { 1, 4 }], want, 1e-14)
    same(through(F.tfidf "doc", DOCUMENTS, { doc = { "", "dog", "CAT dog" } }):sum(2), { 0, 0, 1 })
  end)

  it("chooses its terms", function()
    same(terms {}, "be,cat,not,or,to,été")
    same(terms { min_count = 2 }, "be,cat")
    same(terms { max_size = 4 }, "be,cat,not,to")
    same(terms { ngrams = 2, max_size = 5 }, "be,be cat,cat,to,to be")
    same(terms { pattern = [[(?u)\b(\w)\w*]] }, "a,b,c,n,o,t,é")
  end)
end)

it("given categories keep their order, and any other is unknown", function()
  local sizes = { "s", "m", "l" }
  same(
    through(F.one_hot("a", { categories = sizes, unknown = "zero" }), { a = { "l", "xl", "s" } }),
    { { 0, 0, 1 }, { 0, 0, 0 }, { 1, 0, 0 } }
  )
  same(
    through(
      F.ids("a", { categories = { 10, "2.0", 0.1 } }),
      { a = T.tensor({ 0.1, 2, 10 }, { dtype = "float32" }) }
    ):flatten(),
    { 3, 2, 1 }
  )
  local e = F.encoder({ F.one_hot("a", { categories = sizes }) }):fit(T.frame { a = { "" } })
  same(e:feature_names(), { "a=s", "a=m", "a=l", "a=<missing>" })
  same(e:inverse(e:transform_row { a = "m" }).a[1], "m")
end)

describe("numeric", function()
  it("scales by the median and the quartiles, and marks gaps", function()
    local step = F.numeric("a", { scale = "robust", indicator = true, impute = "median" })
    local f = T.frame { a = { 1, 2, 4, 100, NAN } }
    local e = F.encoder({ step }):fit(f)
    same(
      e:transform(f, EXACT)[{ { 3, 5 } }],
      { { 1 / 26.25, 0 }, { 97 / 26.25, 0 }, { 0, 1 } },
      1e-14
    )
    same(e:inverse(e:transform(f)).a, f.a, 1e-5)
    same(e:feature_names(), { "a", "a=<missing>" })
    same(through(F.numeric("a", { scale = "robust" }), { a = { 5, 5, 5, 5, 8 } })[5], { 3 })
  end)

  local function middle_of(list, impute)
    table.sort(list)
    if impute == "median" then
      return (list[math.ceil(#list / 2)] + list[math.floor(#list / 2) + 1]) / 2
    end
    return T.mean(list)
  end

  it("imputes within a category, or else overall", function()
    math.randomseed(22)
    for _, size in ipairs { { 60, 25 }, { 15000, 2 } } do
      local columns, lists, all = sample(size[1], size[2]), {}, {}
      for row, y in ipairs(columns.y) do
        local category = columns.c[row]
        lists[category] = lists[category] or {}
        if y == y then
          table.insert(lists[category], y)
          table.insert(all, y)
        end
      end
      for _, impute in ipairs { "mean", "median" } do
        local e = F.encoder { F.numeric("y", { by = "c", impute = impute, scale = "none" }) }
        local path = expect.file ".json"
        e:fit(pieces_of(T.frame(columns), size[1] / 6)):save(path)
        e = F.load(path)
        e:merge(e) -- which changes neither a mean nor a median
        lists[""], lists.new = {}, {}
        for category, list in pairs(lists) do
          same(
            e:transform_row({ c = category }, { out = T.zeros { 1 } }),
            { middle_of(#list > 0 and list or all, impute) },
            1e-12
          )
        end
        same(e:transform_row { y = 3, c = "new" }, { 3 })
      end
    end
  end)
end)

describe("every one of these", function()
  local function fresh()
    return F.encoder {
      F.target("c", { label = "y" }),
      F.count "c",
      F.cyclic("y", { period = 7 }),
      F.tfidf("text", { ngrams = 2, min_count = 2 }),
      F.numeric("y", { by = "c", scale = "robust", indicator = true, min = -5 }),
      F.numeric("y", { by = "c", impute = "median" }),
      F.one_hot("c", { categories = { "c2", "c1" }, unknown = "slot" }),
    }
  end

  local function reloaded(e, options)
    local path = expect.file ".json"
    e:save(path, options)
    return F.load(path)
  end

  it("streams, merges and saves, and agrees on frames, sparse rows and records", function()
    math.randomseed(23)
    local f, path = T.frame(sample(90, 12)), expect.file ".csv"
    local e = fresh():fit(f)
    local x = e:transform(f, EXACT)
    local merged =
      reloaded(fresh():fit(f[{ { 1, 1 } }])):merge(reloaded(fresh():fit(f[{ { 2, -1 } }])))
    same(merged:transform(f, EXACT), x, 1e-12)
    T.write_csv(path, f)
    same(fresh():fit(path):transform(path, EXACT), x, 1e-12)
    same(reloaded(e, { state = false }):transform(f, EXACT):bytes(), x:bytes())
    same(T.dense(e:transform(f, { dtype = "float64", sparse = true })), x)
    same(T.dense(fresh():fit_transform(path, { sparse = true })), fresh():fit_transform(f), 1e-6)
    same(#e:feature_names(), x:size(2))
    for row, record in ipairs(f:totable()) do
      same(e:transform_row(record, { out = T.zeros { x:size(2) } }):bytes(), x[row]:bytes())
    end
  end)

  it("is refused with its cause", function()
    local f =
      T.frame { c = { "a", "b" }, y = { 1, NAN }, none = { NAN, NAN }, big = { 1, math.huge } }
    local function run(step)
      return F.encoder({ step }):fit_transform(f)
    end
    expect.refusals({ F = F, run = run }, {
      { "F.target 'c'", "label" },
      { "F.target('c', { label = 'y', folds = 1 })", "folds" },
      { "F.target('c', { label = 'y', smooth = -1 })", "smooth" },
      { "run(F.target('y', { label = 'c' }))", '"c"', "needs numbers" },
      { "run(F.target('c', { label = 'none' }))", "no label", '"none"' },
      { "run(F.target('c', { label = 'big' }))", '"big"', "infinite" },
      { "run(F.target('c', { label = 'y' }))", "one fold" },
      { "run(F.target('c', { label = 'z' }))", 'no column "z"' },
      { "F.count('c', { min_count = 2 })", "min_count" },
      { "F.cyclic 'c'", "period" },
      { "F.cyclic('c', { period = 0 })", "above 0" },
      { "run(F.cyclic('big', { period = 2 }))", "row 2", "not finite" },
      { "F.tfidf('c', { pattern = '(' })", "parenthesis" },
      { "run(F.tfidf 'c')", '"c"', "no term" },
      { "F.tfidf('c', { ngrams = 9 })", "ngrams" },
      { "F.ids('c', { categories = { 'a', 'a' } })", "twice" },
      { "F.ids('c', { categories = { 'a', '' } })", "no gap" },
      { "F.ids('c', { categories = { 'a' }, max_size = 1 })", "max_size" },
      { "run(F.ids('c', { categories = { 'a' } }))", "row 2", '"b"' },
      { "run(F.ids('y', { categories = { 'a' } }))", "categories", '"a"' },
      { "run(F.ids('y', { categories = { 1, '1.0' } }))", "same value" },
      { "F.numeric('y', { by = 'c', impute = 0 })", "mean" },
    })
  end)

  it("keeps the earlier fit if fit_transform fails", function()
    local e = F.encoder({ F.count "c" }):fit(T.frame { c = { "a" } })
    assert(not pcall(e.fit_transform, e, T.frame { c = { "a", "a" } }, { dtype = "bool" }))
    same(e:transform_row { c = "a" }, { 1 })
  end)
end)

it("a saved encoder whose categories do not suit its column still prints", function()
  local path, numbers = expect.file ".json", T.frame { a = { 1, 3 } }
  F.encoder({ F.one_hot("a", { categories = { 3, 1 } }) }):fit(numbers):save(path)
  expect.write(path, (expect.read(path):gsub("%[3,1%]", '["low",1]')))
  local e = F.load(path):merge(F.load(path))
  assert.matches("cannot be used", tostring(e))
  expect.refusals({ e = e, numbers = numbers }, { { "e:transform(numbers)", '"low"' } })
end)
