-- lutensor.help.catalog describes the form of this text.
return [==[
# Frames and text columns
A frame `f` is an ordered set of equally long columns. A numeric column is a vector, with NaN for
missing. `#f` counts the rows, and `f[{{from, to}}]`, `f[ids]` and `f[mask]` are frames of some of
them. New frames share their columns with the old where they can. A text column `c` is
dictionary-encoded: `#c` counts its rows, and `c[i]` is a string, or nil when missing.
- names (string|string[])

@ T.frame(data, {columns}) -> Frame
A frame from a table of lists, vectors or text columns, by name. A list with a string in it is text.
Among numbers, nil is NaN, and an error beside a 64-bit integer of 2^53 or more.
- data (table<string, any>)
- columns (string[]): The order of the columns; by default they are sorted by name.
> f = T.frame{job = {"cook", "clerk"}, age = {50, 39}}
> #f, f.age, f.job[1] --> 2, {50, 39}, "cook"

@ f:columns() -> string[]
The names of a frame's columns, in order.
> T.frame{b = {1}, a = {2}}:columns() --> {"a", "b"}

@ f:column(name) -> any
One column of a frame, as a vector or a text column. `f.name` is short for it, where no method has
that name. An unknown name is an error.
> T.frame{row = {1, 2}}:column "row" --> {1, 2}

@ f:row(i) -> table<string, any>
One row of a frame, as a table by name.
> T.frame{job = {"cook", "clerk"}, age = {50, 39}}:row(2).job --> "clerk"

@ f:select(names) -> Frame
A frame of those columns, in that order.
> T.frame{a = {1}, b = {2}, c = {3}}:select{"c", "a"}:columns() --> {"c", "a"}

@ f:with(name, column) -> Frame
A frame with one column added or replaced.
- column (table|Tensor|Text)
> f = T.frame{cm = {150, 180}}
> f:with("m", f.cm / 100).m --> {1.5, 1.8}

@ f:drop_missing([names]) -> Frame
A frame of the rows with no gap in those columns, or by default in any.
> T.frame{a = {1, 0 / 0, 3}, b = {"x", "y", ""}}:drop_missing().a --> {1}

@ f:sort_by(names, {descending}) -> Frame
A frame sorted by one column or several. The sort is stable, with missing values last.
- descending (boolean): Put the largest first.
> T.frame{id = {1, 2, 3}, age = {50, 39, 44}}:sort_by "age".id --> {2, 3, 1}

@ f:random_split(shares, {generator}) -> Frame ...
Deals the rows out at random into one frame for each share, as for training and testing. The shares
add up to 1.
- shares (number[])
- generator (Generator): From `T.generator`, in place of the default one.
> train, test = T.frame{id = T.range(10)}:random_split{0.8, 0.2}
> #train, #test --> 8, 2

@ f:group_by(key, name) -> any, Batch
The distinct values of column `key`, in order of first appearance, and a batch with each group's
values of column `name`, or its codes if it is text.
- key (string)
> f = T.frame{shop = {"b", "a", "b"}, sale = {1, 2, 3}}
> shops, sales = f:group_by("shop", "sale")
> shops:totable(), sales:sum() --> {"b", "a"}, {4, 2}

@ f:tensor([names], {dtype})
An unnamed matrix of those numeric columns of a frame, or by default of all.
- dtype (Dtype): That of the result; by default, the columns' dtypes promote.
> T.frame{a = {1, 2}, b = {3, 4}}:tensor() --> {{1, 3}, {2, 4}}

@ f:describe() -> Frame
A summary with a row for each column of a frame: `column`, `dtype`, `missing`, `distinct`, `mean`,
`std`, `min`, `median` and `max`.
> summary = T.frame{a = {1, 0 / 0, 3}}:describe()
> summary.missing, summary.mean --> {1}, {2}

@ T.text(list) -> Text
A text column from a list of strings, in which nil and `""` are missing.
- list ((string?)[])
> c = T.text{"reed", "", "fern"}
> #c, c[1], c[2] --> 3, "reed", nil

@ c.dtype -> "text"
Always `"text"`, for a text column.
> T.text{"reed"}.dtype --> "text"

@ c.levels -> string[]
The distinct strings of a text column, sorted bytewise. Part of a frame keeps them all, so its codes
match the whole's. Every use gives the same list, and changing it does not change the column.
> T.text{"reed", "fern", "reed"}.levels --> {"fern", "reed"}

@ c.codes -> Tensor
For each row of a text column, its `int32` position in `levels`, or 0 for missing. It shares the
column's memory.
> T.text{"reed", "", "fern"}.codes --> {2, 0, 1}

@ c:eq(s)
A bool vector: whether each row of a text column is the string `s`.
- s (string)
> T.text{"reed", "fern"}:eq "fern" --> {false, true}

@ c:isin(list)
A bool vector: whether each row of a text column is in a list of strings.
- list (string[])
> T.text{"reed", "fern", "moss"}:isin{"moss", "reed"} --> {true, false, true}

@ c:missing()
A bool vector: whether each row of a text column is missing.
> T.text{"reed", ""}:missing() --> {false, true}

@ c:map(fn) -> Text
A text column of what `fn` gives. It is called once for each level, and nil makes that one missing.
- fn (fun(level: string): string?)
> T.text{"Reed", "REED"}:map(string.lower).levels --> {"reed"}

@ c:counts() -> Frame
A frame of each `value` of a text column and its `count`, commonest first.
> counts = T.text{"reed", "fern", "reed"}:counts()
> counts.value:totable(), counts.count --> {"reed", "fern"}, {2, 1}

@ c:totable({missing}) -> string[]
The rows of a text column, as a list of strings.
- missing (any): What fills a gap. Without it, a gap is an error.
> T.text{"reed", ""}:totable{missing = "?"} --> {"reed", "?"}
]==]
