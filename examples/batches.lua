-- Sequences of different lengths as one batch. Code for one example runs on all of them, and the
-- padding never counts.
local T = require "lutensor"

local words = T.batch({ { 4, 2, 7 }, { 1 }, { 3, 3 } }, { dtype = "int64", names = { "time" } })
print(words)

print "\nPadded, with the mask of real elements:"
print(words.data)
print(words.mask)

local function bag_of_words(sentence)
  return T.one_hot(sentence, 8, { name = "word" }):sum "time"
end

print "\nWord counts of the third sentence alone, and then of the whole batch:"
print(bag_of_words(words[3]))
print(bag_of_words(words).data)
