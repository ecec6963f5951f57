-- lutensor.help.catalog describes the form of this text.
return [==[
# Frames
A frame `f` is an ordered set of equally long columns. A column is a vector, with NaN for a gap, or
text, time, tokens, or a batch of vectors, which is a list column. `#f` counts the rows, and
`f[{{from, to}}]`, `f[ids]` and `f[mask]` are frames of some of them. `f .. g` and `T.cat{f, g}` put
rows end to end. New frames share their columns with the old where they can. A column hides a method
that is also a function of `T`: where `f.head` is a column, write `T.head(f)`.
- names (string|string[])
- keys (string|string[])
- other (Frame)
- n (integer)
- generator (Generator): From `T.generator`, in place of the default one.
- suffix (string): Added to a name of `other`'s that `f` has too; by default `"_right"`.

@ T.frame(data, {columns}) -> Frame
A frame from a table of lists or columns by name, or from a list of records. A list with a string in
it is text. Among numbers, nil is NaN, and an error beside a 64-bit integer of 2^53 or more.
- data (table)
- columns (string[]): The order of the columns; by default they are sorted by name.
> f = T.frame{job = {"cook", "clerk"}, age = {50, 39}}
> #f, f.age, f.job[1] --> 2, {50, 39}, "cook"
> T.frame{{age = 50}, {age = 39}}.age --> {50, 39}

@ f:columns() -> string[]
The names of a frame's columns, in order.
> T.frame{b = {1}, a = {2}}:columns() --> {"a", "b"}

@ f:column(name) -> any
One column of a frame. `f.name` is short for it, except for such names as `row` and `select`, where
the method wins. An unknown name is an error.
> T.frame{row = {1, 2}}:column "row" --> {1, 2}

@ f:row(i) -> table<string, any>
One row of a frame, as a table by name. A gap in numbers is NaN.
> T.frame{job = {"cook", "clerk"}, age = {50, 39}}:row(2).job --> "clerk"

@ f:totable() -> table<string, any>[]
The rows of a frame, as a list of tables by name. Every gap is left out.
> T.frame{job = {"cook", ""}, age = {50, 39}}:totable()[2] --> {age = 39}

@ f:rows() -> fun(): integer, table<string, any>
An iterator of each row's number and the row, as `totable` gives it.
> for i, row in T.frame{job = {"cook", "clerk"}}:rows() do print(i, row.job) end

@ f:head([n]) -> Frame
The first `n` rows of a frame, by default 5.
> T.frame{id = T.range(9)}:head(2).id --> {1, 2}

@ f:tail([n]) -> Frame
The last `n` rows of a frame, by default 5.
> T.frame{id = T.range(9)}:tail(2).id --> {8, 9}

@ f:sample(n, {generator}) -> Frame
A frame of `n` different rows, in a random order.
> #T.frame{id = T.range(9)}:sample(4) --> 4

@ f:distinct([names]) -> Frame
The first row with each value of those columns, or by default of all.
> T.frame{id = {1, 2, 3}, job = {"cook", "cook", "clerk"}}:distinct "job".id --> {1, 3}

@ f:counts(names) -> Frame
Each distinct value of those columns and its `count`, commonest first, and then in order of first
appearance. A gap counts as a value.
> counts = T.frame{job = {"clerk", "cook", "cook"}}:counts "job"
> counts.job[1], counts.count --> "cook", {2, 1}

@ f:select(names) -> Frame
A frame of those columns, in that order.
> T.frame{a = {1}, b = {2}, c = {3}}:select{"c", "a"}:columns() --> {"c", "a"}

@ f:drop(names) -> Frame
A frame without those columns.
> T.frame{a = {1}, b = {2}, c = {3}}:drop "b":columns() --> {"a", "c"}

@ f:rename(changes) -> Frame
A frame with some columns renamed, from a table of new names by the old.
- changes (table<string, string>)
> T.frame{a = {1}, b = {2}}:rename{a = "id"}:columns() --> {"id", "b"}

@ f:with(columns, [column]) -> Frame
A frame with columns added or replaced, from a table by name, or from one name and its column. New
ones come last, sorted by name. A number, string or boolean fills its column.
- columns (table<string, any>|string)
- column (any)
> f = T.frame{cm = {150, 180}}
> f:with("m", f.cm / 100).m --> {1.5, 1.8}
> f:with{tall = f.cm:gt(170), year = 2024}.year --> {2024, 2024}

@ f:drop_missing([names]) -> Frame
A frame of the rows with no gap in those columns, or by default in any.
> T.frame{a = {1, 0 / 0, 3}, b = {"x", "y", ""}}:drop_missing().a --> {1}

@ f:fill_missing(values) -> Frame
A frame with the gaps of some columns filled. The table has a value or a column for each, by name.
- values (table<string, any>)
> T.frame{age = {50, 0 / 0}}:fill_missing{age = 0}.age --> {50, 0}

@ f:sort_by(names, {descending}) -> Frame
A frame sorted by one column or several. The sort is stable, with missing values last.
- descending (boolean|boolean[]): Put the largest first. A list has a direction for each column.
> T.frame{id = {1, 2, 3}, age = {50, 39, 44}}:sort_by "age".id --> {2, 3, 1}

@ f:random_split(shares, {generator, stratify, group}) -> Frame ...
Deals the rows out at random into one frame for each share, as for training and testing. The shares
add up to 1.
- shares (number[])
- stratify (string|string[]): Give each part its share of every value of this column.
- group (string|string[]): Keep the rows with one value of this column together. The shares then
  count values.
> train, test = T.frame{id = T.range(10)}:random_split{0.8, 0.2}
> #train, #test --> 8, 2

@ f:join(other, keys, {how, suffix}) -> Frame
Pairs each row with every row of `other` that has the same keys, in the order of `f`, and then of
`other`. Numbers match by exact value, whatever their dtypes, and a gap matches nothing. Integers
and booleans that gain gaps become `float64`.
- how ("inner"|"left"|"full"|"semi"|"anti"): `"inner"`, the default, gives only the pairs. `"left"`
  keeps the other rows of `f` too, and `"full"` those of both. `"semi"` gives just the rows of `f`
  that have a match, and `"anti"` those that have none.
> sales = T.frame{item = {"tea", "jam", "tea"}}
> sales:join(T.frame{item = {"jam", "tea"}, price = {4, 3}}, "item").price --> {3, 4, 3}

@ f:join_asof(other, on, {by, suffix}) -> Frame
Gives each row the last row of `other` that is at or before it in column `on`, or else gaps. That
column is numbers or time. Neither frame needs to be sorted.
- on (string)
- by (string|string[]): Columns that must be equal too.
> rates = T.frame{day = {1, 10}, rate = {0.5, 0.7}}
> T.frame{day = {12, 3, 10}}:join_asof(rates, "day").rate --> {0.7, 0.5, 0.7}

@ f:explode(name) -> Frame
A frame with a row for each element of a list or tokens column. An empty list gives no row.
> T.frame{id = {1, 2}, tags = T.text{"a,b", "c"}:split ","}:explode "tags".id --> {1, 1, 2}

@ f:pivot(keys, name, value) -> Frame
A row for each key, and a column of `value` for each distinct value of column `name`, sorted. Two
rows for one cell are an error, and so is a gap in `name`. If any cell is empty, integers and
booleans become `float64`.
- value (string)
> f = T.frame{id = {1, 1, 2, 2}, test = {"b", "a", "a", "b"}, mark = {5, 6, 7, 8}}
> f:pivot("id", "test", "mark").a --> {6, 7}

@ f:tensor([names], {dtype})
An unnamed matrix of those numeric columns of a frame, or by default of all.
- dtype (Dtype): That of the result; by default, the columns' dtypes promote.
> T.frame{a = {1, 2}, b = {3, 4}}:tensor() --> {{1, 3}, {2, 4}}

@ f:describe() -> Frame
A summary with a row for each column of a frame: `column`, `dtype`, `missing`, `distinct`, `mean`,
`std`, `min`, `median` and `max`. Lists are summed up by their elements, and time by its seconds.
> summary = T.frame{a = {1, 0 / 0, 3}}:describe()
> summary.missing, summary.mean --> {1}, {2}
]==]
