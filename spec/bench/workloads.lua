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

local function addition(input)
  local a, b = input.a, input.b
  return function()
    return a + b
  end
end

workloads.add_1m, workloads.add_16m, workloads.add_broadcast = addition, addition, addition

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

function workloads.matmul(input)
  local a, b = input.a, input.b
  return function()
    return a:matmul(b)
  end
end

return workloads
