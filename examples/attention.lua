-- Masked self-attention, written for one sentence, and run on a file in batches of like lengths.
--
--   lutensor examples/attention.lua FILE
--
-- The file has a sentence on each line with spaces between its words, or is CoNLL-U (.conllu).
local T = require "lutensor"

local attention = {}

local WIDTH, BATCH_SIZE = 32, 32

function attention.new(words)
  local function weights()
    return T.randn { WIDTH, WIDTH } / math.sqrt(WIDTH)
  end
  return {
    embeddings = T.randn { words, WIDTH },
    query = weights(),
    key = weights(),
    value = weights(),
  }
end

-- Each word attends to itself and to those before it. Padding needs no mask.
function attention.run(model, sentence)
  local x = T.embedding(model.embeddings, sentence)
  local scores = x:matmul(model.query):matmul(x:matmul(model.key):transpose()) / math.sqrt(WIDTH)
  local position = T.range(sentence:size(1))
  local is_later = position:gt(position:unsqueeze(2))
  return scores:masked_fill(is_later, -math.huge):softmax():matmul(x:matmul(model.value))
end

if ... == "examples.attention" then return attention end

-- Gives the sentences as lists of ids, and the number of distinct words.
local function read_sentences(path)
  local is_conllu = path:find "%.conllu$"
  local sentences, sentence, ids, words = {}, {}, {}, 0
  for line in io.lines(path) do
    for word in line:gmatch(is_conllu and "%f[^%z]%d+\t([^\t]+)" or "%S+") do
      if not ids[word] then
        words, ids[word] = words + 1, words + 1
      end
      if #sentence == 0 then sentences[#sentences + 1] = sentence end
      sentence[#sentence + 1] = ids[word]
    end
    if not (is_conllu and line:find "%S") then sentence = {} end
  end
  return sentences, words
end

T.seed(1)
local sentences, words = read_sentences(assert(arg[1], "usage: attention.lua FILE"))
local model, real, slots, total = attention.new(words), 0, 0, 0
local corpus = T.batch(sentences, { dtype = "int64" })
for batch in T.minibatches(corpus, BATCH_SIZE, { by_length = true, shuffle = true }) do
  local _, mask = batch:padded()
  real, slots = real + mask:sum(), slots + mask:numel()
  total = total + attention.run(model, batch):norm(2):sum().data:sum()
end
print(("%d sentences, %d words, %d distinct"):format(#sentences, real, words))
print(("Padding in batches of %d: %.1f%%"):format(BATCH_SIZE, 100 * (1 - real / slots)))
print(("Mean length of an output vector: %.4f"):format(total / real))
