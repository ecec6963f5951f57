-- lutensor.help.catalog describes the form of this text.
return [==[
# Encoders, their steps, and vocabularies
`F` is `T.features`. An encoder `e` is fitted once, and then gives the same bits for a file, a frame
or a single record. `fit`, `update` and `merge` return the encoder, and change nothing if they fail.
`#v` counts the ids of a vocabulary `v`.
- cols (string|string[]): A column's name, or a list of them.
- source (Source): A frame; the path of CSV, JSON lines or Parquet, or a list of such paths; or an
  iterator of frames.
- min_count (integer): Cut the categories that occur less often.
- max_size (integer): Keep only so many categories: the commonest, and among equals those that sort
  first.
- unknown ("error"|"zero"|"slot"): A value that fitting did not meet is an error, or gives zeros
  with `"zero"`, or has a slot with `"slot"`.
- categories ((string|number)[]): The categories, in this order, in place of those that fitting
  meets. Any other value is unknown. Gaps still get a slot, if fitting meets any.
- dtype (Dtype): By default `float32`, or `int64` for `F.ids`.
- sparse (boolean): Give sparse rows instead: a table of `indptr`, `indices`, `data` and `shape`, in
  CSR form counted from 0. `T.matmul`, `T.minibatches`, `T.dense` and `T.save` take it.
- tokens (string[]|string[][])

@ T.features -> Features
The table of encoders and their steps, which the help calls `F`.
> F = T.features
> print(F.encoder{F.numeric "age", F.one_hot "job"})

@ F.encoder(steps, {csv, derive}) -> Encoder
An encoder, not yet fitted, that lays out each step's columns in order.
- steps (Step[]): A list of what `F.numeric` and the other steps give, which have no fields.
- csv (table): Options of `read_csv` for every source; by default, those of the file or frame that
  it is fitted on.
- derive (fun(r: any): table<string, any>): Takes stand-ins for the raw columns, and returns a table
  of new columns for the steps. It is called once, and what it does is saved with the encoder. It
  may use elementwise operations, `where`, `isin`, `bucketize`, and the functions of text and time.
> f = T.frame{age = {30, 50}, job = {"cook", "clerk"}}
> e = F.encoder{F.numeric "age", F.one_hot "job"}:fit(f)
> e:transform(f) --> {{-1, 0, 1}, {1, 1, 0}}
> function initial(r) return {letter = r.job:extract "^."} end
> F.encoder({F.count "letter"}, {derive = initial}):fit(f):transform_row{job = "chef"} --> {2}

@ F.numeric(cols, {min, max, transform, impute, by, scale, indicator}) -> Step
A step that gives one number for each column: clamped, transformed, imputed and then scaled
(standardised, by default). Statistics come from the values present, and a constant column scales to
0.
- min (number): The lower bound to clamp to.
- max (number): The upper bound to clamp to.
- transform ("log1p"): Only `"log1p"`.
- impute ("mean"|"median"|number): What fills a gap: the `"mean"`, by default, the `"median"`, or a
  number, which is not transformed.
- by (string): A column. A gap is filled from the rows that have the same value there; or from all
  rows, if none of those has a number, or if that column has a gap too.
- scale ("standard"|"minmax"|"robust"|"none"): `"standard"`, the default, `"minmax"`, `"none"` or
  `"robust"`. That subtracts the median, and divides by the distance between the quartiles unless it
  is 0.
- indicator (boolean): Give a second number, which is 1 for a gap and otherwise 0.
> f = T.frame{age = {30, 0 / 0, 50}}
> e = F.encoder{F.numeric("age", {scale = "minmax"})}:fit(f)
> e:transform(f) --> {{0}, {0.5}, {1}}

@ F.one_hot(cols, {min_count, max_size, unknown, categories}) -> Step
A step that gives a slot to each of a column's sorted categories; then one for rare ones, if any
were cut; one for missing, if fitting met any; and one for unknown ones, with `unknown = "slot"`.
> f = T.frame{job = {"cook", "clerk"}}
> e = F.encoder{F.one_hot("job", {unknown = "slot"})}:fit(f)
> e:transform_row{job = "pilot"} --> {0, 0, 1}

@ F.ids(cols, {min_count, max_size, unknown, categories, base}) -> Step
A step that gives the position of the slot that `F.one_hot` would set, as `int64`, for labels and
embeddings. It mixes with no other step. `unknown = "zero"` gives the id 0, and so needs `base = 1`.
- base (0|1): The first id; by default 1.
> f = T.frame{label = {"yes", "no", "yes"}}
> F.encoder{F.ids("label", {base = 0})}:fit(f):transform(f) --> {{1}, {0}, {1}}

@ F.multi_hot(cols, {min_count, max_size, unknown, categories, split}) -> Step
A step with the slots of `F.one_hot`, for several values in a field. Each is trimmed, and a repeat
counts once. It also takes tokens from `derive`.
- split (string): What separates the values; by default `"|"`.
> f = T.frame{tags = {"a|c", "b"}}
> F.encoder{F.multi_hot "tags"}:fit(f):transform(f) --> {{1, 0, 1}, {0, 1, 0}}

@ F.buckets(cols, {quantiles, uniform, bounds, unknown}) -> Step
A step that bins numbers into the buckets of `batch_bucket_one_hot`; then comes a slot for missing,
if fitting met any or `unknown` is `"slot"`. It takes one of `quantiles`, `uniform` and `bounds`.
- quantiles (integer): So many buckets, with equal shares of the values.
- uniform (integer): So many buckets, of equal width.
- bounds (number[]|Tensor): The sorted bounds themselves.
> f = T.frame{age = {20, 30, 40, 90}}
> e = F.encoder{F.buckets("age", {quantiles = 2})}:fit(f)
> e:transform(f) --> {{1, 0}, {1, 0}, {0, 1}, {0, 1}}

@ F.hashed(cols, {size}) -> Step
A step that gives `size` counts for all its columns together. Each `column=value` goes where
scikit-learn's `FeatureHasher(size, alternate_sign=False)` puts it, and a gap goes nowhere.
- size (integer): The number of slots, which must be given.
> f = T.frame{city = {"Oslo"}, job = {"cook"}}
> x = F.encoder{F.hashed({"city", "job"}, {size = 16})}:fit(f):transform(f)
> x.shape, x:sum() --> {1, 16}, 2

@ F.target(cols, {label, smooth, folds}) -> Step
A step that gives the mean of a label within the value's category, drawn towards the overall mean:
`(sum + smooth * mean) / (count + smooth)`. A gap is one more category, and an unknown one gives the
overall mean. Rows with no label are left out. Encode the training rows with `e:fit_transform`,
since `transform` would leak their own labels into them.
- label (string): A column of numbers or booleans, which must be given. Only fitting reads it.
- smooth (number): How many rows the overall mean counts as; by default 10.
- folds (integer): For `fit_transform`; by default 5.
> f = T.frame{shop = {"a", "a", "b", "b"}, sold = {1, 1, 0, 0}}
> e = F.encoder{F.target("shop", {label = "sold", smooth = 2})}:fit(f)
> e:transform(T.frame{shop = {"a", "b", "c"}}) --> {{0.75}, {0.25}, {0.5}}

@ F.count(cols) -> Step
A step that gives how many of the fitted rows had the value. A gap is a value too.
> f = T.frame{job = {"cook", "clerk", "cook"}}
> F.encoder{F.count "job"}:fit_transform(f) --> {{2}, {1}, {2}}

@ F.cyclic(cols, {period}) -> Step
A step that gives the sine and the cosine of `2 * pi * x / period`, so that hour 23 lies beside hour
0. A gap gives two zeros.
- period (number): The length of one turn, which must be given.
> e = F.encoder{F.cyclic("hour", {period = 24})}:fit(T.frame{hour = {6}})
> e:transform_row{hour = 0} --> {0, 1}

@ F.tfidf(cols, {ngrams, min_count, max_size, pattern}) -> Step
A step that gives a weight to each term of a text, as scikit-learn's `TfidfVectorizer` does by
default. Terms are in lower case and sorted, unknown ones are ignored, and each row has length 1
unless it has no terms. For a large vocabulary, transform with `{sparse = true}`.
- ngrams (integer): The most words in a term, so 2 adds pairs; by default 1.
- min_count (integer): Cut the terms that are in fewer rows.
- max_size (integer): Keep only so many terms: those that occur most often in all, and among equals
  those that sort first.
- pattern (string): A PCRE2 pattern for a word, or with a group for one. By default, a word is two
  or more letters, digits or underscores.
> e = F.encoder{F.tfidf "note"}:fit(T.frame{note = {"Red wine", "red hat"}})
> e:feature_names() --> {"note=hat", "note=red", "note=wine"}
> e:transform_row{note = "A HAT"} --> {1, 0, 0}

@ e:fit(source) -> Encoder
Learns from the source in one streaming pass, which replaces any earlier fit.
> e = F.encoder{F.numeric "age"}:fit(T.frame{age = {30, 50}})
> e:transform_row{age = 60} --> {2}

@ e:update(source) -> Encoder
Adds data to a fit. The result is that of one fit on all of it, with moments to rounding and
sketched quantiles to their error. Rare values are cut afterwards.
> e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook"}})
> e:update(T.frame{job = {"clerk"}}):sizes().job --> 2

@ e:merge(other) -> Encoder
Adds the data of another fitted encoder with the same steps and `derive`, as `update` would have.
- other (Encoder)
> north = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook"}})
> south = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"clerk"}})
> north:merge(south):feature_names() --> {"job=clerk", "job=cook"}

@ e:transform(source, {dtype, sparse}) -> Encoded
Encodes the source as an unnamed matrix, with a row for each of its rows.
> f = T.frame{job = {"cook", "clerk"}}
> e = F.encoder{F.one_hot "job"}:fit(f)
> e:transform(f) --> {{0, 1}, {1, 0}}
> e:transform(f, {sparse = true}).indices --> {1, 0}

@ e:fit_transform(source, {dtype, sparse}) -> Encoded
Fits and transforms a source, which it reads once. It differs from those two calls only in
`F.target`, which encodes each row from the labels of the other folds. Row `i` is in fold
`floor(i * 0.6180339887498949 % 1 * folds)`.
> f = T.frame{shop = {"a", "a"}, sold = {1, 0}}
> F.encoder{F.target("shop", {label = "sold"})}:fit_transform(f) --> {{0}, {1}}

@ T.dense(rows) -> Tensor
The matrix that some sparse rows stand for.
- rows (table): `indptr`, `indices`, `data` and `shape`, from an encoder or from a file of SciPy's.
> s = {indptr = {0, 1, 1}, indices = {2}, data = {5}, shape = {2, 3}}
> T.dense(s) --> {{0, 0, 5}, {0, 0, 0}}
> T.matmul(s, {1, 1, 2}) --> {10, 0}

@ e:transform_row(record, {out, strict})
Encodes one table by column name, bit for bit as `transform` would that row. Strings are read as the
fields of the fitted file were.
- record (table<string, any>)
- out (Tensor): A vector to write the result to, which is then returned.
- strict (boolean): An absent key is an error, so that a mistyped one is not taken for a gap. Write
  a gap as `""`, NaN or `cjson.null`.
> e = F.encoder{F.numeric "age"}:fit(T.frame{age = {30, 50}})
> e:transform_row{age = "45"} --> {0.5}

@ e:feature_names() -> string[]
A name for each column of the output, such as `age`, `sex=Male`, `job=<rare>` or `age in (22, 26]`.
> e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook", "clerk"}})
> e:feature_names() --> {"job=clerk", "job=cook"}

@ e:inverse(x) -> Frame
Decodes a matrix into a frame. A bucket gives its interval, a slot that is no category gives a gap,
and the columns of `F.hashed`, `F.target`, `F.count` and `F.tfidf` are left out.
> e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook", "clerk"}})
> e:inverse(T.tensor{{0, 1}}).job[1] --> "cook"

@ e:sizes() -> table<string, integer>
By column, its count of slots.
> e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook", "clerk"}})
> e:sizes().job --> 2

@ e:unknown_counts(source) -> table<string, integer>
By column, how many rows have a value that fitting did not meet.
> e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook"}})
> e:unknown_counts(T.frame{job = {"cook", "pilot", "vet"}}).job --> 2

@ e:save(path, {state}) -> nil
Writes a fitted encoder as JSON, for `F.load`. Floats keep every bit.
- state (boolean): With `false`, leave out what only `update` and `merge` need.
> F.encoder{F.numeric "age"}:fit(T.frame{age = {30, 50}}):save "example.json"
> F.load "example.json":transform_row{age = 50} --> {1}

@ F.load(path) -> any
Reads an encoder or a vocabulary that was saved.
> T.vocab{"a", "b"}:save "example.json"
> #F.load "example.json" --> 3

@ T.vocab(tokens, {min_count, max_size, specials}) -> Vocab
A vocabulary from a list of strings, a list of such lists, a tokens column, or an iterator of any of
those. Id 1 is `"<unk>"`; then come `specials`; then the rest, by falling count and then bytewise. 0
stays free for padding.
- tokens (string[]|string[][]|Tokens|function)
- min_count (integer): Leave out the tokens that occur less often.
- max_size (integer): A limit on `#v`, the count of all the ids.
- specials (string[]): Tokens that get the ids from 2, whatever their counts.
> v = T.vocab({"to", "be", "to"}, {specials = {"<s>"}})
> v:decode{1, 2, 3, 4} --> {"<unk>", "<s>", "to", "be"}

@ v:encode(tokens)
The ids of tokens: an `int64` vector for a list, and a batch for a list of lists or a tokens
column. An unknown token gives 1.
> T.vocab{"to", "be", "to"}:encode{{"to", "be"}, {"or"}} --> {{2, 3}, {1}}

@ v:decode(ids) -> table
The tokens of ids, without padding: the inverse of `encode`.
> T.vocab{"to", "be", "to"}:decode{3, 2, 0} --> {"be", "to"}

@ v:save(path) -> nil
Writes a vocabulary as JSON, for `F.load`.
> T.vocab{"to", "be", "to"}:save "example.json"
> F.load "example.json":encode{"be"} --> {3}
]==]
