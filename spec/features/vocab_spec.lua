local T = require "lutensor"
local expect = require "spec.support.expect"
local F, same = T.features, expect.same

teardown(expect.remove_files)

describe("a vocabulary", function()
  local sentences = { { "b", "a", "b" }, {}, { "c", "a", "b", "B", "<pad>" } }

  it("puts unknown first, then specials, then the rest by count and bytes", function()
    local v = T.vocab(sentences, { specials = { "<pad>", "<s>" } })
    same(v:decode(T.range(#v)), { "<unk>", "<pad>", "<s>", "b", "a", "B", "c" })
    same(#T.vocab(sentences, { min_count = 2 }), 3)
    same(T.vocab(sentences, { max_size = 2 }):encode { "a", "b" }, { 1, 2 })
    same(#T.vocab {}, 1)
  end)

  it("encodes a list as a tensor and lists as a batch, and decodes without padding", function()
    local v = T.vocab(sentences)
    local ids = v:encode { { "b", "zebra" }, {}, { "a" } }
    same({ ids.dtype, ids.data }, { "int64", { { 2, 1 }, { 0, 0 }, { 3, 0 } } })
    same(v:decode(ids), { { "b", "<unk>" }, {}, { "a" } })
    same(v:decode(ids.data), v:decode(ids))
    same({ v:encode({}).dtype, v:encode({}).shape }, { "int64", { 0 } })
  end)

  it("keeps any bytes through a file", function()
    local tokens, path = { "", "\0", "\255x", "é", '"\\', "hex" }, expect.file ".json"
    T.vocab(tokens):save(path)
    local loaded = F.load(path)
    same(loaded:decode(loaded:encode(tokens)), tokens)
    same(#loaded, 7)
  end)

  it("loads version 1", function()
    same(F.load("spec/fixtures/vocab_v1.json"):encode { "the", "<s>", "\255", "?" }, { 3, 2, 4, 1 })
  end)

  it("refuses what is no token, or no id", function()
    expect.refusals({ v = T.vocab { "a" } }, {
      { "T.vocab 'a b'", "tokens must be a list" },
      { "T.vocab { 'a', 3 }", "token 2 must be a string" },
      { "T.vocab { { 'a' }, 'b' }", "entry 2 must be a list" },
      { "v:encode { { 'a' }, { 'a', false } }", "token 2 of list 2" },
      { "T.vocab({}, { max_size = 1, specials = { 'x' } })", "max_size", "at least 2" },
      { "v:decode { 3 }", "from 1 to 2", "not 3" },
      { "v:encdoe {}", '"encode"' },
    })
  end)
end)

it("a vocabulary is built from lists and token columns that come one at a time", function()
  local parts = { { "b", "a" }, { { "c" }, { "c", "b" } }, T.text({ "c d", "" }):tokens() }
  local v = T.vocab(function()
    return table.remove(parts)
  end, { min_count = 2 })
  same({ #v, v:decode { 1, 2, 3 } }, { 3, { "<unk>", "c", "b" } })
end)
