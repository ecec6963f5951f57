-- lutensor.help.catalog describes the form of this text.
return [==[
# CSV, JSON lines, Parquet and tensor files
Files of text may be compressed, and Parquet needs DuckDB's C library.
- sep (string): The separator, or `"whitespace"` for runs of blanks and tabs; by default it is
  detected.
- decimal (string): The decimal mark in numbers; by default it is detected.
- thousands (string): The mark between thousands; by default it is detected.
- encoding (string): Any name that iconv knows, such as `"windows-1252"` or `"utf-16"`; by default
  it is detected.
- quote (string|false): The quote, by default `"`; or `false` for none.
- escape (string): What comes before a quote inside quotes, such as `"\\"`; by default the quote is
  doubled.
- comment (string): What starts a line to skip; by default nothing does.
- skip (integer): Lines to skip at the start; by default 0.
- skip_end (integer): Rows to drop at the end, such as totals and notes; by default 0.
- header (boolean): Whether the first row has the names; by default true, unless `column_names` is
  given. Without either, the names are `c1`, `c2` and so on.
- column_names (string[]): A name for each column.
- select (string|string[]): The columns to keep, in this order; by default all.
- types (string|table<string, string>): By name, a dtype, `"text"` or `"time"`; or one string for
  all. By default they are found from the values.
- missing (string|string[]): More tokens that mean missing, in every column.
- rows (integer): The rows in each frame; by default 65,536.

@ T.read_csv(path, {sep, decimal, thousands, encoding, quote, escape, comment, skip, skip_end, \
  header, column_names, select, types, missing}) -> Frame
Reads a CSV file into a frame. The file may be compressed or in a `.zip`, and `"-"` is standard
input. Each column is `bool`, `int64`, `float64` or text, by all of its values.
- path (string|string[]): One file, or several whose columns are matched by name.
> T.write_csv("example.csv", T.frame{id = {1, 2}, job = {"cook", "clerk"}})
> f = T.read_csv("example.csv", {types = {id = "int32"}})
> f.id, f.job[2] --> {1, 2}, "clerk"

@ T.scan_csv(path, {sep, decimal, thousands, encoding, quote, escape, comment, skip, skip_end, \
  header, column_names, select, types, missing, rows}) -> fun(): Frame
An iterator of frames that streams a CSV file in bounded memory. The first 100,000 rows fix the
types, with numbers as `float64`; a later misfit is an error that names its line and column. Each
frame has its own text levels.
- path (string|string[]): One file, or several whose columns are matched by name.
> T.write_csv("example.csv", T.frame{id = T.range(5)})
> for f in T.scan_csv("example.csv", {rows = 2}) do print(f.id) end

@ T.write_csv(path, frame, {sep, escape_formulas}) -> nil
Writes a frame as UTF-8 CSV, compressed if the path ends in `.gz`, `.bz2`, `.xz` or `.zst`; `"-"` is
standard output. Floats keep every bit, and missing values are empty.
- sep (string): The separator; by default a comma.
- escape_formulas (boolean): Put `'` before any text that starts with `=`, `+`, `-`, `@`, a tab or a
  CR, so that a spreadsheet does not run it. The mark stays when the file is read back.
> T.write_csv("example.csv", T.frame{a = {1.5}, b = {"x"}}, {sep = ";"})
> io.lines "example.csv"() --> "a;b"

@ T.read_jsonl(path, {select, types, missing, encoding}) -> Frame
Reads JSON into a frame: one object on each line, or one array of objects. Each key is a column, and
a nested one is named as `a.b`. Arrays of numbers become lists, and arrays of strings tokens. The
file may be compressed or in a `.zip`, and `"-"` is standard input.
- path (string|string[]): One file, or several whose columns are matched by name.
> T.write_jsonl("example.jsonl", T.frame{id = {1, 2}, scores = T.batch{{5, 6}, {7}}})
> T.read_jsonl "example.jsonl".scores --> {{5, 6}, {7}}

@ T.scan_jsonl(path, {select, types, missing, encoding, rows}) -> fun(): Frame
An iterator of frames that streams JSON in bounded memory. The first 100,000 rows fix the columns
and their types, with numbers as `float64`. A key that comes later needs a type in `types`.
- path (string|string[]): One file, or several whose columns are matched by name.
> T.write_jsonl("example.jsonl", T.frame{id = T.range(5)})
> for f in T.scan_jsonl("example.jsonl", {rows = 2}) do print(f.id) end

@ T.write_jsonl(path, frame) -> nil
Writes a JSON object on a line for each row, compressed as by `T.write_csv`; `"-"` is standard
output. Gaps are `null`, and time is ISO 8601.
> T.write_jsonl("example.jsonl", T.frame{a = {1.5}, b = {"x"}})
> io.lines "example.jsonl"() --> '{"a":1.5,"b":"x"}'

@ T.read_parquet(path, {select, types}) -> Frame
Reads a Parquet file into a frame, through DuckDB's C library. Timestamps and dates are `int64`
microseconds, unless `types` says `"time"`. Lists of numbers and of strings are read; any other
nested column is an error unless `select` leaves it out.
- path (string|string[]): A file; a folder, whose `key=value` parts become columns; or several.
> -- Given a file example.parquet, with a column "word":
> T.read_parquet("example.parquet", {select = "word"}):columns() --> {"word"}

@ T.scan_parquet(path, {select, types, rows}) -> fun(): Frame
An iterator of frames that streams Parquet in bounded memory, with the types of `read_parquet`.
- path (string|string[]): A file; a folder, whose `key=value` parts become columns; or several.
> -- Given a file example.parquet, with a column "word":
> for f in T.scan_parquet("example.parquet", {select = "word"}) do print(f) end

@ T.write_parquet(path, frame) -> nil
Writes a frame with any kinds of column as Parquet, through DuckDB's C library; `"-"` is standard
output. Gaps are null, and time is a timestamp in UTC.
> T.write_parquet("copy.parquet", T.frame{id = {1, 2}, scores = T.batch{{5, 6}, {7}}})
> T.read_parquet "copy.parquet".scores --> {{5, 6}, {7}}

@ T.save(path, value) -> nil
Writes a file that NumPy or PyTorch loads, by its extension: one tensor as `.npy`, or a table by
name as `.npz` or `.safetensors`. The table may hold tensors, batches, strings, text and other such
tables, and named dims are kept. Sparse rows in a `.npz` open with `scipy.sparse.load_npz`. The file
appears whole or not at all.
- value (Operand|table<string, any>)
> T.save("example.npz", {x = T.eye(2), words = T.batch{{1, 2}, {3}}})
> T.load "example.npz".words --> {{1, 2}, {3}}

@ T.load(path, {mmap, select}) -> any
Reads a tensor from `.npy`, a table as `T.save` takes it from `.npz` or `.safetensors`, or Torch7's
tensors and plain tables from `.t7`. It never runs code.
- select (string|string[]): The members to load; by default all. A nested table is named as a whole,
  or a member of it as `a.b`.
- mmap (boolean): Map the file into memory where its format allows. Writes never reach the file.
> T.save("example.npy", T.range(3))
> T.load("example.npy", {mmap = true}) --> {1, 2, 3}
]==]
