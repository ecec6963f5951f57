-- Errors that know what other libraries call things.
local T = require "lutensor"
local aliases = require "lutensor.base.aliases"
local catalog = require "lutensor.help.catalog"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

describe("another library's name", function()
  it("gets ours", function()
    local values = { x = T.eye(2), b = T.batch { { 1 } }, f = T.frame { job = { "a" } } }
    expect.refusals(values, {
      { "x:t()", "write x:transpose()" },
      { "x.T", "x:transpose()" },
      { "x:view(4)", "x:reshape" },
      { "b:astype 'int8'", 'x:to "float32"' },
      { "x:arcsinh()", "x:asinh()" },
      { "x:kron(x)", "no such operation" },
      { "x:exp3()", 'did you mean "exp"?' },
      { "x:nElement()", "x:numel()" },
      { "f:sort_values 'job'", "f:sort_by(name)" },
      { "f:merge(f)", "f:join(other, keys)" },
      { "f:group_by 'job':mean()", "g.x:mean()" },
      { "T.time{0}.dt", "t:hour()" },
      { "f.job:value_counts()", "c:counts()" },
      { "T.features.encoder{T.features.ids 'a'}:partial_fit(f)", "e:update(source)" },
      { "T.help 'arange'", "T.range(" },
      { "x:sum{axis = 0}", "a dim is an argument" },
      { "x:std{ddof = 1}", '"correction"' },
      { "T.read_csv('a.csv', {delimiter = ';'})", '"sep"' },
    })
    assert.matches("write T.range", (shell.lutensor { "-e", "T.arange(3)" }))
  end)

  it("is none of ours, and its hint names only what exists", function()
    local holders = catalog.holders()
    local prefixes = { tensor = "x:", frame = "f:", groups = "g:", encoder = "e:", T = "T." }
    prefixes["text column"], prefixes["tokens column"], prefixes["time column"] = "c:", "w:", "t:"
    for owner, hints in pairs(aliases) do
      for name, hint in pairs(hints) do
        assert(holders[prefixes[owner]][name] == nil, name .. " is ours")
        for prefix, ours in hint:gmatch '%f[%w](%a[.:])([%w_]+) ?[({"]' do
          assert((holders[prefix] or holders["x:"])[ours], hint)
        end
      end
    end
  end)
end)
