-- Each target has seeds(), run(input), and perhaps mutate(input). Whatever loads must also print.
local T = require "lutensor"
local expect = require "spec.support.expect"
local readers = require "spec.robustness.fuzz.readers"
local tools = require "spec.robustness.fuzz.tools"
local F, pack, try = T.features, string.pack, tools.try

local targets = {}

local SMALL = 4096 -- elements; a view, or an encoder's width, may rightly be far beyond its file

local function grid(dtype)
  return T.tensor({ { 1, 0, 1 }, { 0, 1, 1 } }, { dtype = dtype })
end

local function fixture(name)
  return expect.read("spec/fixtures/" .. name)
end

local function is_small(shape)
  local count = 1.0
  for _, size in ipairs(shape) do
    count = count * math.max(1, T.is_batch(size) and size.data:max { empty = 0 } or size)
  end
  return count <= SMALL
end

local function compute_with(x)
  try(T.sum, try(T.mul, x, x))
  try(T.is_batch(x) and x.padded or x.totable, x)
end

-- Prints and computes with each tensor in a value, and gives what was printed.
local function use(value, seen)
  if T.is_tensor(value) or T.is_batch(value) then
    if is_small(value.shape) then compute_with(value) end
    return tostring(value)
  end
  if type(value) == "userdata" then return tostring(value) end
  if type(value) ~= "table" or seen[value] then return "" end
  seen[value] = true
  local texts = {}
  for key, item in pairs(value) do
    texts[#texts + 1] = use(key, seen) .. use(item, seen)
  end
  table.sort(texts)
  return table.concat(texts)
end

local function loader(name)
  return function(input)
    local path = tools.write(name, input)
    local read, mapped = try(T.load, path), try(T.load, path, { mmap = true })
    use(try(T.load, path, { select = { "layer", "note" } }), {})
    assert(use(read, {}) == use(mapped, {}), "mapping the file gives other values")
  end
end

targets.npy = { run = loader "input.npy" }

function targets.npy.seeds()
  local seeds = {
    fixture "numpy_v1_int16.npy",
    fixture "numpy_v2_fortran.npy",
    fixture "numpy_v3_big_endian.npy",
  }
  for _, dict in ipairs { "'>U2', 'fortran_order': True", "'|S4', 'fortran_order': False" } do
    local header = "{'descr': " .. dict .. ", 'shape': (2, 1)}"
    seeds[#seeds + 1] = "\147NUMPY\1\0" .. pack("<s2", header) .. ("\0\0\0a"):rep(4)
  end
  for _, x in ipairs { grid "bool", grid "float16", grid "uint64", T.tensor(1), T.zeros { 0 } } do
    seeds[#seeds + 1] = tools.saved("seed.npy", T.save, x)
  end
  return seeds
end

targets.npz = { run = loader "input.npz" }

function targets.npz.seeds()
  local batch = T.batch { T.ones { 0, 3 }, T.ones { 2, 1 } }
  return {
    fixture "metadata_v1.npz",
    fixture "metadata_v2.npz",
    fixture "numpy_deflated.npz",
    fixture "numpy_strings.npz",
    tools.saved("seed.npz", T.save, { b = batch, x = grid("int8"):rename { "row", "col" } }),
  }
end

-- Our metadata is the archive's comment, which ends the file and follows its own length.
function targets.npz.mutate(input)
  local archive, comment = input:match "^(.*PK\5\6................)..(.*)$"
  if not archive or math.random(2) == 1 then return nil end
  return archive .. pack("<s2", tools.mutate_json(comment))
end

targets.safetensors = { run = loader "input.safetensors" }

function targets.safetensors.seeds()
  local seeds = {
    fixture "metadata_v1.safetensors",
    fixture "metadata_v2.safetensors",
    fixture "safetensors_plain.safetensors",
  }
  for _, value in ipairs {
    { a = grid "bfloat16", b = grid "bool", c = T.tensor(1), d = T.zeros { 0 } },
    { boxes = T.batch { T.ones { 0, 3 }, T.ones { 2, 1 } }, none = T.batch {} },
    { scalars = T.batch(T.range(3)), x = grid("int8"):rename { "row", "col" } },
  } do
    seeds[#seeds + 1] = tools.saved("seed.safetensors", T.save, value)
  end
  return seeds
end

-- Our metadata is JSON within a string of the header's JSON.
local function mutate_metadata(before, json, after)
  return before .. tools.mutate_json((json:gsub('\\"', '"'))):gsub('"', '\\"') .. after
end

function targets.safetensors.mutate(input)
  local ok, header, rest = pcall(string.unpack, "<s8", input)
  if not ok then return nil end
  local inner, count = header:gsub('("lutensor":")({.*})("})', mutate_metadata)
  header = count > 0 and math.random(2) == 1 and inner or tools.mutate_json(header)
  return pack("<s8", header) .. input:sub(rest)
end

targets.t7 = {}

function targets.t7.run(input)
  use(try(T.load, tools.write("input.t7", input)), {})
end

function targets.t7.seeds()
  local function object(number, class)
    return pack("<i4i4s4s4", 4, number, "V 1", "torch." .. class)
  end
  local storage = object(3, "DoubleStorage") .. pack("<i8dddddd", 6, 1, 2, 3, 4, 5, 6)
  local strided = object(2, "DoubleTensor") .. pack("<i4i8i8i8i8i8", 2, 2, 2, 1, 3, 2) .. storage
  local view = object(4, "DoubleTensor") .. pack("<i4i8i8i8i4i4", 1, 9, 0, 1, 4, 3)
  return {
    strided,
    object(1, "CudaHalfTensor") .. pack("<i4i8i4", 0, 1, 0),
    object(1, "ByteStorage") .. pack("<s8", "abc"),
    pack("<i4i4i4 i4s4 i4i4 i4d i4i4", 3, 1, 2, 2, "self", 3, 1, 1, 1, 5, 1),
    pack("<i4i4i4 i4d", 3, 1, 2, 1, 1) .. strided .. pack("<i4d", 1, 2) .. view,
  }
end

targets.csv = readers.csv
targets.jsonl = readers.jsonl

local RECORDS = T.frame {
  n = { 1, 3, 0 / 0 },
  c = { "a", "b", "" },
  tags = { "ab|cd", "ab", "" },
  at = { "13/05/2024 06:00", "", "2024-10-27 02:30" },
}
local RECORDS_FILE = tools.write("records.csv", "1;a;a|b\n3;b;a\n-;;\n") -- as the fixture reads

local function use_encoder(e)
  local sparse = try(e.transform, e, RECORDS, { sparse = true })
  try(e.transform, e, RECORDS_FILE, { sparse = true })
  if not sparse or sparse.shape[2] > SMALL then return end
  try(e.feature_names, e)
  try(e.unknown_counts, e, RECORDS)
  try(e.transform_row, e, { n = "2", c = "b", tags = "b|c", at = "01/02/2024" })
  try(e.inverse, e, try(e.transform, e, RECORDS))
end

-- Fitting again takes time in proportion to these.
local function has_few_buckets(json)
  for key, count in json:gmatch '"(%a+)"%s*:%s*([%d.eE+]+)' do
    if (key == "quantiles" or key == "uniform") and (tonumber(count) or 0) > 100 then
      return false
    end
  end
  return true
end

targets.encoder = { mutate = tools.mutate_json }

function targets.encoder.run(input)
  local loaded = try(F.load, tools.write("input.json", input))
  if not loaded then return end
  if tostring(loaded):find "^vocabulary" then return loaded:decode(loaded:encode { "a", "the" }) end
  use_encoder(loaded)
  if has_few_buckets(input) and try(loaded.merge, loaded, loaded) then
    try(loaded.update, loaded, RECORDS)
    tostring(loaded)
  end
end

-- Each gives the column z.
local function derived_columns(r)
  local at = T.time(r.at, { zone = "Europe/Oslo" })
  return {
    T.where(r.n:isin { 1, 2 }, r.n:clamp(0, 2) ^ 2, r.n:bucketize({ 2 }, { closed = "left" })),
    r.n:shift_left(2):to("float16"):isclose(4):logical_xor(true),
    T.paste({ r.c:upper():strip(), r.n, r.tags:replace("(a)", "$1$1"):extract "\\w+" }, "/"),
    r.c:lookup({ a = "1" }, { default = "2" }):fill_missing("0"):to "int8" + r.c:length(),
    r.c:contains("a"):where(r.c:isin { "a" }, r.c:eq(r.tags)),
    r.tags:split "|",
    (at:floor "day" + r.n):in_zone("Asia/Tokyo"):format "%d %b",
    T.time(r.n, { unit = "ms" }) - at:fill_missing "2024-01-01" + at:week(),
  }
end

local function add_seeds(seeds, e)
  for _, state in ipairs { true, false } do
    seeds[#seeds + 1] = tools.saved("seed.json", function(path)
      e:fit(RECORDS):save(path, { state = state })
    end)
  end
end

function targets.encoder.seeds()
  local seeds = { fixture "encoder_v1.json", fixture "encoder_v2.json", fixture "vocab_v1.json" }
  seeds[4] = seeds[1]:gsub('"quantiles":{', '%0"samples":[{"count":4,"values":[1,2]}],')
  for _, step in ipairs {
    F.numeric("n", { scale = "minmax", transform = "log1p", min = 0, max = 9, impute = 1 }),
    F.buckets("n", { uniform = 3, unknown = "slot" }),
    F.buckets("n", { bounds = { 1, math.huge } }),
    F.one_hot({ "n", "c" }, { max_size = 1, unknown = "zero" }),
    F.ids({ "c", "n" }, { base = 0, min_count = 1 }),
    F.multi_hot "tags",
    F.hashed({ "c", "n" }, { size = 4 }),
    F.target("c", { label = "n" }),
    F.tfidf("tags", { ngrams = 2, pattern = "\\w" }),
    F.numeric("n", { by = "c", impute = "median", scale = "robust", indicator = true }),
    F.one_hot("n", { categories = { 3, 1 } }),
  } do
    add_seeds(seeds, F.encoder { step })
  end
  for k = 1, 8 do
    local function derive(r)
      return { z = derived_columns(r)[k] }
    end
    add_seeds(
      seeds,
      F.encoder({ k == 6 and F.multi_hot "z" or F.one_hot "z" }, { derive = derive })
    )
  end
  return seeds
end

local EINSUM_DTYPES = { "float64", "float32", "int32", "bool", "float16" }
local EINSUM_SIZES = { i = 2, j = 3, k = 4, l = 2, z = 0, ["."] = 2 } -- 1 for any other letter

-- An operand that mostly fits its term, so that the contraction is reached.
local function operand_for(term, choice)
  local shape = {}
  for letter in term:gsub("%.%.%.", ("."):rep(choice % 3)):gmatch "[%a.]" do
    shape[#shape + 1] = EINSUM_SIZES[letter] or 1
  end
  if choice % 7 == 6 then shape[1] = choice % 4 end
  if #shape > 16 or not is_small(shape) then shape = {} end
  local x = T.ones(shape, { dtype = EINSUM_DTYPES[choice % #EINSUM_DTYPES + 1] })
  return choice % 11 == 10 and try(T.batch, { x, x }) or x
end

targets.einsum = {}

-- The first byte varies the operands, and the rest is the spec.
function targets.einsum.run(input)
  local spec, operands = input:sub(2), {}
  for term in (spec:match "^[^-]*" .. ","):gmatch "([^,]*)," do
    if #operands <= 32 then
      operands[#operands + 1] = operand_for(term, (input:byte() or 0) + #operands)
    end
  end
  use(try(T.einsum, spec, table.unpack(operands)), {})
end

function targets.einsum.seeds()
  return { "\0ij,jk->ik", "\1ii->i", "\2...i,...i->...", "\0i,j,i,j", "\3iz, zA", "\10ijk,kl->j" }
end

return targets
