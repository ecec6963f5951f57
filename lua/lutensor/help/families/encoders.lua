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
- tokens (string[]|string[][])

@ T.features -> Features
The table of encoders and their steps, which the help calls `F`.
> F = T.features
> print(F.encoder{F.numeric "age", F.one_hot "job"})

@ F.encoder(steps, {csv}) -> Encoder
An encoder, not yet fitted, that lays out each step's columns in order.
- steps (Step[]): A list of what `F.numeric` and the other steps give, which have no fields.
- csv (table): Options of `read_csv` for every source; by default, those of the file or frame that
  it is fitted on.
> f = T.frame{age = {30, 50}, job = {"cook", "clerk"}}
> e = F.encoder{F.numeric "age", F.one_hot "job"}:fit(f)
> e:transform(f) --> {{-1, 0, 1}, {1, 1, 0}}

@ F.numeric(cols, {min, max, transform, impute, scale}) -> Step
A step that gives one number for each column: clamped, transformed, imputed and then scaled
(standardised, by default). Statistics come from the values present, and a constant column scales to
0.
- min (number): The lower bound to clamp to.
- max (number): The upper bound to clamp to.
- transform ("log1p"): Only `"log1p"`.
- impute ("mean"|"median"|number): What fills a gap: the `"mean"`, by default, the `"median"`, or a
  number, which is not transformed.
- scale ("standard"|"minmax"|"none"): `"standard"`, the default, `"minmax"` or `"none"`.
> f = T.frame{age = {30, 0 / 0, 50}}
> e = F.encoder{F.numeric("age", {scale = "minmax"})}:fit(f)
> e:transform(f) --> {{0}, {0.5}, {1}}

@ F.one_hot(cols, {min_count, max_size, unknown}) -> Step
A step that gives a slot to each of a column's sorted categories; then one for rare ones, if any
were cut; one for missing, if fitting met any; and one for unknown ones, with `unknown = "slot"`.
> f = T.frame{job = {"cook", "clerk"}}
> e = F.encoder{F.one_hot("job", {unknown = "slot"})}:fit(f)
> e:transform_row{job = "pilot"} --> {0, 0, 1}

@ F.ids(cols, {min_count, max_size, unknown, base}) -> Step
A step that gives the position of the slot that `F.one_hot` would set, as `int64`, for labels and
embeddings. It mixes with no other step. `unknown = "zero"` gives the id 0, and so needs `base = 1`.
- base (0|1): The first id; by default 1.
> f = T.frame{label = {"yes", "no", "yes"}}
> F.encoder{F.ids("label", {base = 0})}:fit(f):transform(f) --> {{1}, {0}, {1}}

@ F.multi_hot(cols, {min_count, max_size, unknown, split}) -> Step
A step with the slots of `F.one_hot`, for several values in a field. Each is trimmed, and a repeat
counts once.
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
Adds the data of another fitted encoder with the same steps, as `update` would have.
- other (Encoder)
> north = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook"}})
> south = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"clerk"}})
> north:merge(south):feature_names() --> {"job=clerk", "job=cook"}

@ e:transform(source, {dtype, sparse}) -> Encoded
Encodes the source as an unnamed matrix, with a row for each of its rows.
- dtype (Dtype): By default `float32`, or `int64` for `F.ids`.
- sparse (boolean): Give a table of `indptr`, `indices`, `data` and `shape` instead, in CSR form
  counted from 0.
> f = T.frame{job = {"cook", "clerk"}}
> e = F.encoder{F.one_hot "job"}:fit(f)
> e:transform(f) --> {{0, 1}, {1, 0}}
> e:transform(f, {sparse = true}).indices --> {1, 0}

@ e:transform_row(record, {out})
Encodes one table by column name, bit for bit as `transform` would that row. Strings are read as the
fields of the fitted file were.
- record (table<string, any>)
- out (Tensor): A vector to write the result to, which is then returned.
> e = F.encoder{F.numeric "age"}:fit(T.frame{age = {30, 50}})
> e:transform_row{age = "45"} --> {0.5}

@ e:feature_names() -> string[]
A name for each column of the output, such as `age`, `sex=Male`, `job=<rare>` or `age in (22, 26]`.
> e = F.encoder{F.one_hot "job"}:fit(T.frame{job = {"cook", "clerk"}})
> e:feature_names() --> {"job=clerk", "job=cook"}

@ e:inverse(x) -> Frame
Decodes a matrix into a frame. A bucket gives its interval, a slot that is no category gives a gap,
and hashed columns are left out.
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
A vocabulary from a list of strings, a list of such lists, or a tokens column. Id 1 is `"<unk>"`;
then come `specials`; then the rest, by falling count and then bytewise. 0 stays free for padding.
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
