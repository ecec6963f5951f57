-- Greedy search and beam search, written for one prompt. They run unchanged on a batch of prompts,
-- and each prompt stops when it is done. The language model is random.
local T = require "lutensor"

local search = {}

local WORDS, STOP, LONGEST, WIDTH = 12, 1, 10, 5

function search.new_model()
  return { embeddings = T.randn { WORDS, 8 }, output = T.randn { 8, WORDS } }
end

-- The log-probabilities of the word after each of `words`, in the context of a prompt.
local function predict(model, prompt, words)
  local context = T.embedding(model.embeddings, prompt):mean(1)
  return (T.embedding(model.embeddings, words) + context):tanh():matmul(model.output):log_softmax()
end

-- Gives the prompt, continued up to a stop or to the longest length.
function search.greedy(model, prompt)
  local function unfinished(words)
    return T.logical_and(words:select(1, -1):ne(STOP), T.lt(words:size(1), LONGEST))
  end
  local function extend(words)
    return words .. predict(model, prompt, words:slice { { -1 } }):argmax(2)
  end
  return T.while_loop(unfinished, extend, prompt)
end

-- A beam that has stopped can only stop again, at no cost.
local AFTER_STOP = T.one_hot(STOP, WORDS, { on = 0, off = -math.huge, dtype = "float64" })

-- Gives the best continuations as rows, and their log-probabilities.
function search.beam(model, prompt)
  local function unfinished(beams)
    return T.logical_and(beams:select(2, -1):ne(STOP):any(), T.lt(beams:size(2), LONGEST))
  end
  local function extend(beams, scores)
    local last = beams:select(2, -1)
    local steps = T.where(last:eq(STOP):unsqueeze(2), AFTER_STOP, predict(model, prompt, last))
    local best, places = (scores:unsqueeze(2) + steps):flatten():topk(WIDTH)
    local parents, words = (places - 1):idiv(WORDS) + 1, (places - 1) % WORDS + 1
    return T.cat({ beams:index_select(1, parents), words:unsqueeze(2) }, 2), best
  end
  return T.while_loop(unfinished, extend, prompt:unsqueeze(1), T.zeros { 1 })
end

if ... == "examples.search" then return search end

T.seed(3)
local model = search.new_model()
local prompts = T.batch({ { 5, 2 }, { 7 }, { 3, 9, 4, 4 } }, { dtype = "int64" })
print "Greedy:"
print(search.greedy(model, prompts))
print "\nThe best of five beams:"
print(search.beam(model, prompts):select(1, 1))
