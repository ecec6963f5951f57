-- Takes every public operation through each dtype, shape, layout and call form, against the plain
-- Lua in spec/tensor/operations/. It runs each with named inputs too, and on batches.
--
-- A case has:
--   want(a, ...)    the reference result, or results, for reference inputs
--   args(x, ...)    the call's arguments, for tensor inputs; by default, those inputs
--   inputs(dtype, dims)   the reference inputs; by default, one random array
--   dtypes, and rank or accepts(shape), to narrow what it is given
--   out, if it takes that option; options, for the call; call, to run in place of the function
--   no_method, for a function that is none; no_expanded, if equal rows would be invalid input
local R = require "spec.support.reference"
local T = require "lutensor"
local cases = require "spec.support.cases"
local expect = require "spec.support.expect"
local law = require "spec.support.law"
local layouts = require "spec.support.layouts"

-- What is not an operation on a tensor, and the spec that has it.
local ELSEWHERE = {
  ["tensor/constructors"] = "tensor from_data from_bytes zeros ones full fill range linspace eye",
  ["tensor/random"] = "seed generator rand randn randint randperm",
  ["tensor/sampling"] = "multinomial bernoulli",
  ["tensor/settings"] = "dtype_info set_print hann",
  ["tensor/batch"] = "batch batch_from_padded batch_from_packed examples is_batch padded packed "
    .. "minibatches",
  ["tensor/control"] = "cond while_loop scan",
  ["tensor/tensor"] = "is_tensor rows totable bytes",
  ["system/environment"] = "info memory set_threads free",
  ["system/warning"] = "on_warning",
  ["frame/frame"] = "frame text",
  ["frame/verbs"] = "head tail sample distinct counts drop fill_missing join join_asof "
    .. "explode pivot",
  ["frame/strings"] = "paste",
  ["frame/sparse"] = "dense",
  ["frame/time"] = "time",
  ["cli/help"] = "help",
  ["features/vocab"] = "vocab",
  ["tensor/fuse"] = "fuse explain",
  ["tensor/grad"] = "grad detach",
  ["tensor/deferred"] = "eval",
  ["io/csv"] = "read_csv scan_csv write_csv",
  ["io/npy"] = "save load",
  ["io/parquet"] = "read_parquet scan_parquet write_parquet",
  ["io/jsonl"] = "read_jsonl scan_jsonl write_jsonl",
  ["io/exchange"] = "pointer from_pointer to_dlpack from_dlpack from_arrow",
}

-- Lengths fall on each side of every vector width, and of a block.
local SHAPES = {
  {},
  { 0 },
  { 1 },
  { 3 },
  { 8 },
  { 15 },
  { 17 },
  { 65 },
  { 3, 0 },
  { 0, 3 },
  { 4, 4 },
  { 5, 33 },
  { 3, 2, 4 },
}
local LARGE_SHAPES = { { 1025 }, { 300, 251 } }
-- With one thread there is no pool to reach, so it is enough to be deferred and to span blocks.
if T.info().threads == 1 then LARGE_SHAPES[2] = { 60, 251 } end
-- Vector widths and the thread pool are the same under every Lua, and take most of the time.
if os.getenv "LUTENSOR_SPEC_QUICK" then
  SHAPES, LARGE_SHAPES = { {}, { 0 }, { 1 }, { 8 }, { 3, 0 }, { 4, 4 }, { 3, 2, 4 } }, { { 1025 } }
end
local LAYOUTS = { "contiguous", "transposed", "stepped", "reversed", "expanded" }
-- The dtypes that get the large shapes, each in one layout.
local LARGE_LAYOUTS = { float32 = { "contiguous" }, int32 = { "transposed" } }
local BATCH_DTYPES = { float32 = true, int32 = true, bool = true, float16 = true }
local BATCHES = {
  { {}, {}, {} },
  { { 3 }, { 1 }, { 70 }, { 4 } },
  { { 5 }, { 0 }, { 3 } },
  { { 0 }, { 3 } }, -- so that the first example can be the only one to raise
  { { 3, 4 }, { 3, 4 }, { 3, 4 } },
  { { 4, 3 }, { 2, 3 }, { 40, 3 } },
  { { 2, 3 }, { 0, 3 }, { 1, 3 } },
  { { 3, 2 }, { 3, 5 } },
  { { 3, 3 }, { 2, 2 }, { 5, 5 } },
  { { 3, 2, 4 }, { 4, 3, 2 }, { 2, 2, 3 } },
}

local accepts, caller = cases.accepts, cases.caller
local inputs_for, tensors_of = cases.inputs_for, cases.tensors_of

local function as_method(name)
  return function(x, ...)
    return x[name](x, ...)
  end
end

local function check_targets(name, case, inputs, want, layout, named)
  local tensors = tensors_of(inputs, layout, named)
  local blank = T.ones(R.shape(want.dims), { dtype = want.dtype })
  local out = blank.ndim > 0 and layouts.arrange[layout](blank) or blank
  assert(rawequal(caller(case, T[name], out)(R.unpack(tensors)), out))
  layouts.compare(out, { dtype = want.dtype, dims = want.dims, values = want.values }, named)
  if T[name .. "_"] and inputs[1].dtype == want.dtype then
    assert(rawequal(caller(case, as_method(name .. "_"))(R.unpack(tensors)), tensors[1]))
    layouts.compare(tensors[1], want, named)
  end
end

local function check_layout(name, case, inputs, want, layout, named)
  local tensors = tensors_of(inputs, layout, named)
  local fn = named and not case.no_method and as_method(name) or T[name]
  layouts.compare({ caller(case, fn)(R.unpack(tensors)) }, want, named)
  local first_unchanged = name:find "_$" and 2 or 1
  for k = first_unchanged, #inputs do
    layouts.compare(tensors[k], inputs[k], named)
  end
  if case.out and layout ~= "expanded" then
    check_targets(name, case, inputs, want[1], layout, named)
  end
end

-- Gives the result of fn, or its error after the label.
local function within(label, fn, ...)
  local ok, result = pcall(fn, ...)
  if not ok then error(label .. ": " .. result, 0) end
  return result
end

-- Gives whether the case takes this shape.
local function check_shape(name, case, dtype, shape, layout_names)
  if not accepts(case, shape) then return false end
  local inputs = inputs_for(case, dtype, shape)
  local want = { case.want(R.unpack(inputs)) }
  for k, layout in ipairs(layout_names) do
    if layout == "expanded" then
      if name:find "_$" or case.no_expanded then break end
      inputs = R.map_list(inputs, layouts.with_equal_rows)
      want = { case.want(R.unpack(inputs)) }
    end
    local label = ("%s {%s} %s"):format(dtype, table.concat(shape, ", "), layout)
    local named = k % 2 == 0
    within(label, check_layout, name, case, inputs, want, layout, named)
  end
  return true
end

local function check_reference(name, case)
  for _, dtype in ipairs(case.dtypes or R.ALL) do
    local takes_any = false
    for _, shape in ipairs(SHAPES) do
      if check_shape(name, case, dtype, shape, LAYOUTS) then takes_any = true end
    end
    assert(takes_any, "the case takes none of the shapes")
    for _, shape in ipairs(LARGE_LAYOUTS[dtype] and LARGE_SHAPES or {}) do
      check_shape(name, case, dtype, shape, LARGE_LAYOUTS[dtype])
    end
  end
end

-- Gives whether the operation had results for this batch. Its in-place form may rightly have none.
local function check_batch(name, case, dtype, shapes)
  if not (accepts(case, shapes[1]) or accepts(case, shapes[2])) then return false end
  local inputs = R.map_list(shapes, function(shape)
    return tensors_of(inputs_for(case, dtype, shape), "contiguous", dtype == "float32")
  end)
  local label = ("%s batch of {%s} and others"):format(dtype, table.concat(shapes[1], ", "))
  local function check_form(fn)
    local has_results = within(label, law.check, caller(case, fn), inputs, false)
    if #inputs[1] > 1 then
      within(label .. ", shared", law.check, caller(case, fn), inputs, true)
    end
    return has_results
  end
  local has_results = check_form(T[name])
  if T[name .. "_"] then check_form(T[name .. "_"]) end
  return has_results
end

-- The law also holds for a call that always raises, so each dtype must give results at least once.
local function check_law(name, case)
  local dtypes_checked = 0
  for _, dtype in ipairs(case.dtypes or R.ALL) do
    if BATCH_DTYPES[dtype] then
      local has_results = false
      for _, shapes in ipairs(BATCHES) do
        if check_batch(name, case, dtype, shapes) then has_results = true end
      end
      assert(has_results, "no batch of " .. dtype .. " gave a result")
      dtypes_checked = dtypes_checked + 1
    end
  end
  assert(dtypes_checked > 0, "the case takes none of the dtypes of the batches")
end

local function describe_case(name, case)
  local label = case.label and name .. " " .. case.label or name
  it(label .. " agrees with the reference", function()
    math.randomseed(1)
    check_reference(name, case)
  end)

  it(label .. " obeys the law of batches", function()
    math.randomseed(2)
    check_law(name, case)
  end)
end

local enrolled = {}

for _, family in ipairs(cases.FAMILIES) do
  describe(family, function()
    local live_before
    lazy_setup(function()
      live_before = expect.live_bytes()
    end)

    require("spec.tensor.operations." .. family)(function(name, case)
      enrolled[name] = true
      if case.out then enrolled[name .. "_"] = true end
      describe_case(name, case)
    end)

    lazy_teardown(function()
      assert(expect.live_bytes() <= live_before, "some case leaked")
    end)
  end)
end

it("every public function has a case, or a spec of its own", function()
  for spec, names in pairs(ELSEWHERE) do
    local source = expect.read("spec/" .. spec .. "_spec.lua")
    for name in names:gmatch "%S+" do
      enrolled[name] = source:find("[.:]" .. name .. "%f[^%w_]") ~= nil
    end
  end
  for name, value in pairs(T) do
    assert(enrolled[name] or type(value) ~= "function", name .. " has no case")
  end
end)
