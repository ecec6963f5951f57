-- lutensor.help.catalog describes the form of this text.
return [==[
# CSV, Parquet and tensor files
Parquet needs DuckDB's C library, version 1.1 or later.
- sep (string): The separator; by default it is detected.
- decimal (string): The decimal mark in numbers; by default it is detected.
- thousands (string): The mark between thousands; by default it is detected.
- encoding (string): Any name that iconv knows, such as `"windows-1252"` or `"utf-16"`; by default
  it is detected.
- quote (string|false): The quote, by default `"`; or `false` for none.
- comment (string): What starts a line to skip; by default nothing does.
- skip (integer): Lines to skip at the start; by default 0.
- header (boolean): Whether the first row has the names; by default true, unless `column_names` is
  given. Without either, the names are `c1`, `c2` and so on.
- column_names (string[]): A name for each column.
- select (string|string[]): The columns to keep, in this order; by default all.
- types (string|table<string, string>): By name, a dtype, `"text"` or `"time"`; or one string for
  all. By default they are found from the values.
- missing (string|string[]): More tokens that mean missing, in every column.
- rows (integer): The rows in each frame; by default 65,536.

@ T.read_csv(path, {sep, decimal, thousands, encoding, quote, comment, skip, header, \
  column_names, select, types, missing}) -> Frame
Reads a CSV file into a frame. The file may be gzip, and `"-"` is standard input. Each column is
`bool`, `int64`, `float64` or text, by all of its values.
> T.write_csv("example.csv", T.frame{id = {1, 2}, job = {"cook", "clerk"}})
> f = T.read_csv("example.csv", {types = {id = "int32"}})
> f.id, f.job[2] --> {1, 2}, "clerk"

@ T.scan_csv(path, {sep, decimal, thousands, encoding, quote, comment, skip, header, \
  column_names, select, types, missing, rows}) -> fun(): Frame
An iterator of frames that streams a CSV file in bounded memory. The first 100,000 rows fix the
types, with numbers as `float64`; a later misfit is an error that names its line and column. Each
frame has its own text levels.
> T.write_csv("example.csv", T.frame{id = T.range(5)})
> for f in T.scan_csv("example.csv", {rows = 2}) do print(f.id) end

@ T.write_csv(path, frame, {sep, escape_formulas}) -> nil
Writes a frame as UTF-8 CSV, or as gzip for a `.gz` path; `"-"` is standard output. Floats keep
every bit, and missing values are empty.
- sep (string): The separator; by default a comma.
- escape_formulas (boolean): Put `'` before any text that starts with `=`, `+`, `-`, `@`, a tab or a
  CR, so that a spreadsheet does not run it. The mark stays when the file is read back.
> T.write_csv("example.csv", T.frame{a = {1.5}, b = {"x"}}, {sep = ";"})
> io.lines "example.csv"() --> "a;b"

@ T.read_parquet(path, {select}) -> Frame
Reads a Parquet file into a frame, through DuckDB's C library. Timestamps and dates are `int64`
microseconds. A nested column is an error unless `select` leaves it out.
> -- Given a file example.parquet, with a column "word":
> T.read_parquet("example.parquet", {select = "word"}):columns() --> {"word"}

@ T.scan_parquet(path, {select, rows}) -> fun(): Frame
An iterator of frames that streams a Parquet file, with the types of `read_parquet`.
> -- Given a file example.parquet, with a column "word":
> for f in T.scan_parquet("example.parquet", {select = "word"}) do print(f) end

@ T.save(path, value) -> nil
Writes a file that NumPy or PyTorch loads, by its extension: one tensor as `.npy`, or a table of
tensors and batches by name as `.npz` or `.safetensors`, which keep named dims. The file appears
whole or not at all.
- value (Operand|table<string, Operand>)
> T.save("example.npz", {x = T.eye(2), words = T.batch{{1, 2}, {3}}})
> T.load "example.npz".words --> {{1, 2}, {3}}

@ T.load(path, {mmap}) -> any
Reads a tensor from `.npy`, a table of tensors and batches from `.npz` or `.safetensors`, or
Torch7's tensors and plain tables from `.t7`. It never runs code.
- mmap (boolean): Map the file into memory where its format allows. Writes never reach the file.
> T.save("example.npy", T.range(3))
> T.load("example.npy", {mmap = true}) --> {1, 2, 3}
]==]
