-- The steps of an encoder. Each is the module of its name in steps/, and a function of T.features.
-- The list is on its own so that lutensor/init.lua can read it without loading any of them.
return {
  "numeric",
  "one_hot",
  "ids",
  "buckets",
  "multi_hot",
  "hashed",
  "target",
  "count",
  "cyclic",
  "tfidf",
}
