-- lutensor's side of each workload. Each takes the arrays that workloads.py made, by name, and
-- gives the function to time.
local T = require "lutensor"

local workloads = {}

function workloads.one_hot(input)
  local ids = input.ids
  return function()
    return T.one_hot(ids, 100, { base = 0 })
  end
end

local function by_columns(operation, x, entries)
  local lens, flat = T.full({ #entries }, entries:size(2)), entries:flatten()
  return function()
    return operation(x, lens, flat)
  end
end

function workloads.batch_one_hot(input)
  return by_columns(T.batch_one_hot, input.x, input.values)
end

function workloads.batch_bucket_one_hot(input)
  return by_columns(T.batch_bucket_one_hot, input.x, input.bounds)
end

function workloads.batch_from_lists(input)
  local lists = T.batch_from_packed(input.ids, input.lens):totable()
  return function()
    local b = T.batch(lists, { dtype = "int64" })
    return b.data, b.mask
  end
end

function workloads.batch_mean(input)
  local b = T.batch_from_packed(input.rows, input.lens)
  return function()
    return b:mean(1).data
  end
end

function workloads.embedding(input)
  local weights, ids = input.table, input.ids
  return function()
    return T.embedding(weights, ids, { base = 0 })
  end
end

function workloads.read_csv(input)
  local path = input.path:bytes()
  return function()
    return T.read_csv(path).c3
  end
end

local function read_text(input)
  local path = input.path:bytes()
  return function()
    return T.read_csv(path).n
  end
end

workloads.read_csv_distinct, workloads.read_csv_prose = read_text, read_text

function workloads.ids(input)
  local path = input.path:bytes()
  return function()
    local rows = T.read_csv(path)
    return T.features.encoder({ T.features.ids "key" }):fit(rows):transform(rows)
  end
end

local function census_encoder()
  return dofile "spec/bench/census_encoder.lua"
end

function workloads.encode(input)
  local rows, encoder = T.read_csv(input.path:bytes()), census_encoder()
  return function()
    return encoder:fit(rows):transform(rows)
  end
end

function workloads.encode_row(input)
  local rows = T.read_csv(input.path:bytes())
  local encoder, record = census_encoder():fit(rows), rows:row(1)
  record.c1, record.c13 = 30.5, 30.5
  return function()
    return encoder:transform_row(record)
  end
end

local function addition(input)
  local a, b = input.a, input.b
  return function()
    return a + b
  end
end

workloads.add_1m, workloads.add_16m, workloads.add_broadcast = addition, addition, addition

workloads.add_tiny = addition

function workloads.element_loop(input)
  local x = input.x
  return function()
    local total = 0
    for i = 1, #x do
      total = total + x[i]
    end
    return total
  end
end

function workloads.from_list(input)
  local numbers = input.x:totable()
  return function()
    return T.tensor(numbers)
  end
end

function workloads.fused_chain(input)
  local chain, data =
    T.fuse(function(x)
      return ((x - 0.5) / 0.3 * x + 0.1):sigmoid()
    end), input.x
  return function()
    return chain(data)
  end
end

function workloads.transpose(input)
  local x = input.x
  return function()
    return x:transpose():contiguous()
  end
end

local function method(name, ...)
  local argument = ...
  return function(input)
    local x = input.x
    return function()
      return x[name](x, argument)
    end
  end
end

workloads.exp = method "exp"
workloads.sum = method "sum"
workloads.column_std = method("std", 1)
workloads.softmax = method "softmax"
workloads.sort = method "sort"
workloads.argsort = method "argsort"

function workloads.lstm(input)
  local model = { width = 128, input = input.input, hidden = input.hidden, bias = input.bias }
  local run, sequences = require("examples.lstm").run, T.batch_from_packed(input.rows, input.lens)
  return function()
    return (run(model, sequences):packed())
  end
end

function workloads.matmul(input)
  local a, b = input.a, input.b
  return function()
    return a:matmul(b)
  end
end

workloads.matmul_small = workloads.matmul

return workloads
