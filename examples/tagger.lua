-- Trains a part-of-speech tagger. It is written for one sentence, and trained on batches of them
-- with no padding and no masks. Every fifth sentence is held out.
--
--   lutensor examples/tagger.lua FILE.conllu
--
-- Universal Dependencies has such files: https://universaldependencies.org. A folder will do too.
local T = require "lutensor"
package.path = arg[0]:gsub("tagger.lua$", "../?.lua;") .. package.path
local adam = require "examples.adam"

local WIDTH, EPOCHS, SENTENCES_AT_ONCE = 64, 12, 32
local FLOAT = { dtype = "float32" }

-- Gives the lists of words and of tags. A line whose number is a range or a fraction is no word.
local function read_sentences(path)
  local words, tags = { {} }, { {} }
  local lines = T.read_csv(path, {
    sep = "\t",
    quote = false,
    comment = "#",
    header = false,
    types = "text",
    select = { "c1", "c2", "c4" },
  })
  for _, line in lines:rows() do
    if line.c1 == "1" and words[#words][1] then
      words[#words + 1], tags[#tags + 1] = {}, {}
    end
    if line.c1:find "^%d+$" then
      table.insert(words[#words], line.c2)
      table.insert(tags[#tags], line.c4)
    end
  end
  return words, tags
end

local function map_words(sentences, fn)
  local mapped = {}
  for i, sentence in ipairs(sentences) do
    mapped[i] = {}
    for j, word in ipairs(sentence) do
      mapped[i][j] = fn(word)
    end
  end
  return mapped
end

-- What the model sees of a word. The last two let it guess at one that it has not met.
local FEATURES = {
  word = string.lower,
  ending = function(word)
    return word:lower():match(("[^\128-\191]?[\128-\191]*"):rep(3) .. "$")
  end,
  form = function(word)
    return (word:gsub("[%l\128-\255]+", "a"):gsub("%u+", "A"):gsub("%d+", "0"))
  end,
}

local function without_every_fifth(list)
  local kept = {}
  for i, item in ipairs(list) do
    if i % 5 ~= 0 then kept[#kept + 1] = item end
  end
  return kept
end

-- Gives the ids of all the sentences, and how many ids there are. Only training sentences count.
local function encode(sentences, min_count)
  local vocab = T.vocab(without_every_fifth(sentences), { min_count = min_count })
  return vocab:encode(sentences), #vocab
end

-- A gated recurrent layer over the rows of x.
local function read_along(x, input, hidden, reverse)
  local function step(h, row)
    local halves = (row + h:matmul(hidden)):split(WIDTH)
    h = h + halves[1]:sigmoid() * (halves[2]:tanh() - h)
    return h, h
  end
  local _, states = T.scan(step, T.zeros({ WIDTH }, FLOAT), x:matmul(input), { reverse = reverse })
  return states
end

-- The scores of the tags for each word of one sentence.
local function scores_of(p, sentence, dropout)
  local x = T.embedding(p.word, sentence.word) + T.embedding(p.ending, sentence.ending)
  x = T.nn.dropout(x + T.embedding(p.form, sentence.form), dropout)
  local before = read_along(x, p.forward_input, p.forward_hidden, false)
  local after = read_along(x, p.backward_input, p.backward_hidden, true)
  return T.nn.dropout(T.cat({ before, after }, 2), dropout):matmul(p.output) + p.bias
end

local function loss_of(p, sentences)
  return T.nn.cross_entropy(scores_of(p, sentences, 0.3), sentences.tag):sum().data:mean()
end

local function weights(rows, columns)
  return T.eval(T.randn({ rows, columns }, FLOAT) * 0.1)
end

-- Each word gets the tag that it had most often in training, or else the commonest of all.
local function most_frequent_tags(train, test, words, tags)
  local pairs_seen = (train.as_typed:packed() - 1) * tags + train.tag:packed()
  local counts = T.bincount(pairs_seen, words * tags):reshape { words, tags }
  return (counts + counts:sum(1) / (counts:sum() + 1)):argmax(2):index_select(1, test.as_typed)
end

local function first_file_of(path)
  local listing = io.popen("find '" .. path:gsub("'", "'\\''") .. "' -name '*.conllu' | sort")
  local first = listing:read "*l"
  listing:close()
  return first or path
end

T.seed(1)
local words, tags = read_sentences(first_file_of(assert(arg[1], "usage: tagger.lua FILE.conllu")))
local tag_ids, tag_count = encode(tags, 1)
local word_ids, word_count = encode(words, 1)
local data, params = { tag = tag_ids, as_typed = word_ids }, {}
for _, name in ipairs { "word", "ending", "form" } do
  local ids, count = encode(map_words(words, FEATURES[name]), 2)
  data[name], params[name] = ids, weights(count, WIDTH)
end
for _, name in ipairs { "forward_input", "forward_hidden", "backward_input", "backward_hidden" } do
  params[name] = weights(WIDTH, 2 * WIDTH)
end
params.output, params.bias = weights(2 * WIDTH, tag_count), T.zeros({ tag_count }, FLOAT)

local is_held_out = (T.range(#words) % 5):eq(0)
local train, test = {}, {}
for name, ids in pairs(data) do
  train[name], test[name] = ids[is_held_out:logical_not()], ids[is_held_out]
end

local gradient, update = T.grad(loss_of), adam(params, 0.005)
for epoch = 1, EPOCHS do
  local total = 0
  for sentences, places in T.minibatches(train, SENTENCES_AT_ONCE, { shuffle = true }) do
    local gradients, loss = gradient(params, sentences)
    update(gradients)
    total = total + loss * #places
  end
  print(("epoch %d: a loss of %.2f for each sentence"):format(epoch, total / #train.tag))
end

local function accuracy(guesses)
  return 100 * guesses:eq(test.tag):packed():mean()
end
print(("on %d held-out sentences:"):format(#test.tag))
print(("the tagger: %.1f%%"):format(accuracy(scores_of(params, test, 0):argmax(2))))
local baseline = most_frequent_tags(train, test, word_count, tag_count)
print(("each word's most frequent tag: %.1f%%"):format(accuracy(baseline)))
