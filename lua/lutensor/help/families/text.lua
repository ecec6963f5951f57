-- lutensor.help.catalog describes the form of this text.
return [==[
# Text and tokens columns
A text column `c` has a string or a gap in each row: `#c` counts its rows, and `c[i]` is a string,
or nil. An empty string is a gap. A gap stays a gap, and is false in every test but `ne`. Patterns
are PCRE2's, as in Python, and not Lua's; write them in `[[long brackets]]`. A tokens column `w` has
a list of strings in each row, which `w[i]` gives.
- s (string|Text)
- pattern (string)
- sep (string)

@ T.text(list) -> Text
A text column from a list of strings, in which nil and `""` are missing. A vector gives the shortest
text of each number, and a time column gives ISO 8601.
- list ((string?)[]|Tensor|Time)
> c = T.text{"reed", "", "fern"}
> #c, c[1], c[2] --> 3, "reed", nil
> T.text(T.tensor{7, 0.1}):totable() --> {"7", "0.1"}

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

@ c:decode(codes) -> any
The strings that codes of this column stand for, as after work on groups. 0 and NaN are gaps. A
vector or a batch of scalars gives text, and a batch of vectors gives tokens.
- codes (Tensor)
> T.text{"reed", "fern"}:decode(T.tensor{2, 2, 1}):totable() --> {"reed", "reed", "fern"}

@ c:eq(s)
A bool vector: whether each row of a text column is the string `s`, or equals another column's.
> T.text{"reed", "fern"}:eq "fern" --> {false, true}

@ c:ne(s)
The opposite of `c:eq`, so it is true for a gap.
> T.text{"reed", "fern", ""}:ne "fern" --> {true, false, true}

@ c:contains(pattern)
A bool vector: whether the pattern matches anywhere in each row of a text column.
> T.text{"room 12", "hall"}:contains [[\d]] --> {true, false}

@ c:isin(list)
A bool vector: whether each row of a text column is in a list of strings, or in another column.
- list (string[]|Text)
> T.text{"reed", "fern", "moss"}:isin{"moss", "reed"} --> {true, false, true}

@ c:missing()
A bool vector: whether each row of a text column is missing.
> T.text{"reed", ""}:missing() --> {false, true}

@ c:fill_missing(s) -> Text
A text column with its gaps filled by a string, or from another column.
> T.text{"reed", ""}:fill_missing "?"[2] --> "?"

@ c:lower() -> Text
A text column in lower case, by Unicode's rules, whatever the locale.
> T.text{"ÉCOLE"}:lower()[1] --> "école"

@ c:upper() -> Text
A text column in upper case, by Unicode's rules, whatever the locale.
> T.text{"école"}:upper()[1] --> "ÉCOLE"

@ c:strip() -> Text
A text column without the white space at either end of each row.
> T.text{"  reed "}:strip()[1] --> "reed"

@ c:replace(pattern, with) -> Text
A text column with every match of the pattern replaced. In `with`, `$1` is the first group, and `$$`
is a dollar sign.
- with (string)
> T.text{"Lee, Ann"}:replace([[(\w+), (\w+)]], "$2 $1")[1] --> "Ann Lee"

@ c:extract(pattern) -> Text
For each row, the first group of the first match, or the whole match if the pattern has no group. A
row with no match gives a gap.
> T.text{"Lee, Dr. Ann"}:extract [[, (\w+)\.]][1] --> "Dr"

@ c:length()
A `float64` vector of how many characters each row of a text column has, with NaN for a gap.
> T.text{"reed", "école"}:length() --> {4, 5}

@ c:to(dtype)
The numbers that a text column spells. A row that is no such number is an error, and so is a gap,
unless the dtype is a float.
> T.text{"12", "-3"}:to "int32" --> {12, -3}

@ c:lookup(entries, {default}) -> any
The value that a table has for each row of a text column: text, or `float64` numbers.
- entries (table<string, string|number>)
- default (string|number|boolean): For a row that is not in the table. Without it, that is an error.
> T.text{"low", "high"}:lookup{low = 1, high = 3} --> {1, 3}

@ c:map(fn) -> any
A text column of what `fn` gives, or a `float64` vector if it gives numbers. It is called once for
each level, and nil makes that one missing.
- fn (fun(level: string): string|number|nil)
> T.text{"Reed", "REED"}:map(string.lower).levels --> {"reed"}

@ c:compact() -> Text
The same text column, without the levels that no row has.
> T.text{"reed", "fern"}[{{1, 1}}]:compact().levels --> {"reed"}

@ T.paste(columns, [sep]) -> Text
Joins columns and strings row by row, with `sep` between them. A gap in any gives a gap.
- columns (any[])
> T.paste({T.text{"a", "b"}, T.tensor{1, 2}}, "-"):totable() --> {"a-1", "b-2"}

@ c:counts() -> Frame
A frame of each `value` of a text column and its `count`, commonest first.
> counts = T.text{"reed", "fern", "reed"}:counts()
> counts.value:totable(), counts.count --> {"reed", "fern"}, {2, 1}

@ c:totable({missing}) -> string[]
The rows of a text column, as a list of strings.
- missing (any): What fills a gap. Without it, a gap is an error.
> T.text{"reed", ""}:totable{missing = "?"} --> {"reed", "?"}

@ c:split(sep) -> Tokens
The pieces of each row between a plain separator, trimmed, and without the empty ones.
> T.text{"jazz| folk|", ""}:split "|":totable() --> {{"jazz", "folk"}, {}}

@ c:tokens([pattern]) -> Tokens
The matches of the pattern in each row. By default they are its words.
> T.text{"To be, or not"}:lower():tokens()[1] --> {"to", "be", "or", "not"}

@ w.dtype -> "tokens"
Always `"tokens"`, for a tokens column.
> T.text{"to be"}:tokens().dtype --> "tokens"

@ w.levels -> string[]
The distinct strings of a tokens column, sorted bytewise.
> T.text{"to be", "to do"}:tokens().levels --> {"be", "do", "to"}

@ w.codes -> Batch
An `int32` batch with the position in `levels` of each token. `w.codes:size(1)` counts them.
> T.text{"to be", "to do"}:tokens().codes --> {{3, 1}, {3, 2}}

@ w:totable() -> string[][]
The rows of a tokens column, as lists of strings.
> T.text{"to be", "do"}:tokens():totable() --> {{"to", "be"}, {"do"}}
]==]
