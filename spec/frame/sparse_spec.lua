-- Sparse rows. The oracle is the matrix that they were made from.
local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local trials = require "spec.support.trials"
local same = expect.same

teardown(expect.remove_files)

local function sparse_of(x)
  local indptr, indices, data = { 0 }, {}, {}
  for row, values in ipairs(x:totable()) do
    for column, value in ipairs(values) do
      if value ~= 0 then
        table.insert(indices, column - 1)
        table.insert(data, value)
      end
    end
    indptr[row + 1] = #data
  end
  return {
    indptr = T.tensor(indptr, { dtype = trials.any_of { "int32", "int64" } }),
    indices = T.tensor(indices, { dtype = "int32" }),
    data = T.tensor(data, { dtype = x.dtype }),
    shape = x.shape,
  }
end

local function random_matrix(rows, width, dtype)
  return (T.randint({ rows, width }, -4, 4) * T.rand({ rows, width }):lt(0.3)):to(dtype)
end

describe("sparse rows", function()
  it("become dense, multiply and come in parts", function()
    math.randomseed(24)
    T.seed(24)
    for _ = 1, 40 do
      local x = random_matrix(
        trials.any_of { 0, 1, 7, 600 },
        math.random(9),
        trials.any_of { "float32", "float64" }
      )
      local w = random_matrix(
        trials.any_of { 1, 3, 16, 21 },
        x:size(2),
        trials.any_of { "float32", "float64" }
      ):transpose()
      local s = sparse_of(x)
      same({ T.dense(s), T.dense(s).dtype }, { x, x.dtype })
      same({ T.matmul(s, w), T.matmul(s, w).dtype }, { x:matmul(w), x:matmul(w).dtype })
      same(T.matmul(s, w:select(2, 1)), x:matmul(w:select(2, 1)))
      local rows = 0
      for part, at in T.minibatches({ s = s, x = x }, 250, { shuffle = true }) do
        same({ T.dense(part.s), part.x }, { x[at], x[at] })
        rows = rows + #at
      end
      same(rows, #x)
    end
  end)

  it("may be lists, with entries in any order that add up", function()
    local s = { indptr = { 0, 3 }, indices = { 1, 0, 1 }, data = { 1, 2, 4 }, shape = { 1, 2 } }
    local out = T.zeros { 1 }
    same(
      { T.dense(s), T.matmul(s, { 1, 10 }, { out = out }), out },
      { { { 2, 5 } }, { 52 }, { 52 } }
    )
  end)

  it("are saved with what SciPy looks for, and the command writes the same", function()
    local encoder, data = expect.file ".json", expect.file(".csv", "c,n\na,0\nb,2\n")
    local e =
      T.features.encoder { T.features.one_hot "c", T.features.numeric("n", { scale = "none" }) }
    local s = e:fit_transform({ data, data }, { sparse = true })
    local saved, written = expect.file ".npz", expect.file ".npz"
    e:save(encoder)
    T.save(saved, s)
    same({ shell.lutensor { "encode", "--sparse", encoder, data, data, "-o", written } }, { "", 0 })
    local loaded = T.load(written)
    same(loaded, T.load(saved))
    same({ loaded.format, loaded.shape, loaded.shape.dtype }, { "csr", { 4, 3 }, "int64" })
    local nested = expect.file ".safetensors"
    T.save(nested, { x = s })
    same({ T.load(nested).x.shape.dtype, T.dense(T.load(nested).x) }, { "int64", T.dense(s) })
    same(T.dense(loaded), { { 1, 0, 0 }, { 0, 1, 2 }, { 1, 0, 0 }, { 0, 1, 2 } })
    assert(
      shell
        .lutensor({ "encode", "--sparse", encoder, data, "-o", expect.file ".npy" })
        :find "%.npz file"
    )
  end)

  it("are refused if their parts do not fit", function()
    local function with(changes)
      local s = { indptr = { 0, 1, 2 }, indices = { 0, 1 }, data = { 1, 1 }, shape = { 2, 2 } }
      for key, value in pairs(changes) do
        s[key] = value
      end
      return s
    end
    local rows = {
      { "T.dense(T.eye(2))", "indptr, indices" },
      { "T.matmul(with {}, T.eye(3))", "{2, 2}", "{3, 3}" },
    }
    for _, call in ipairs { "T.dense(%s)", "T.matmul(%s, { 1, 1 })", "T.minibatches(%s, 1)" } do
      for _, fault in ipairs {
        { "indptr = { 0, 2 }", "3 entries" },
        { "indptr = { 0, 9, 2 }", "must rise" },
        { "indptr = { 1, 1, 2 }", "must rise" },
        { "indices = { 0, 2 }", "from 0 to 1" },
        { "indices = { -1, 0 }", "from 0 to 1" },
        { "indices = { 0.5, 0 }", "whole" },
        { "data = { 1 }", "data has 1" },
        { "shape = { 2 }", "shape" },
        { "format = 'csc'", "tocsr" },
      } do
        table.insert(rows, { call:format("with { " .. fault[1] .. " }"), fault[2] })
      end
    end
    expect.refusals({ with = with }, rows)
  end)
end)
