-- Makes the calls that the cases of spec/tensor/operations/ describe. operations_spec has their
-- form.
local R = require "spec.support.reference"
local layouts = require "spec.support.layouts"

local cases = {}

cases.FAMILIES = {
  "elementwise",
  "reductions",
  "views",
  "copies",
  "onehot",
  "along",
  "search",
  "algebra",
  "factorisations",
  "shapes",
  "statistics",
  "signals",
  "layers",
  "naming",
  "queries",
}

function cases.accepts(case, shape)
  return #shape >= (case.rank or 0) and (not case.accepts or case.accepts(shape))
end

function cases.inputs_for(case, dtype, shape)
  local dims = R.map_list(shape, function(size, d)
    return { size = size, name = ("ABC"):sub(d, d) }
  end)
  return { (case.inputs or R.random)(dtype, dims) }
end

function cases.tensors_of(inputs, layout, named)
  return R.map_list(inputs, function(input)
    return layouts.tensor(input, layout, named)
  end)
end

-- Gives a function of the input tensors.
function cases.caller(case, fn, out)
  fn = case.call or fn
  local options = (case.options or out) and { out = out }
  for key, value in pairs(case.options or {}) do
    options[key] = value
  end
  return function(...)
    local arguments = case.args and { case.args(...) } or { ... }
    arguments[#arguments + 1] = options
    return fn(R.unpack(arguments))
  end
end

return cases
