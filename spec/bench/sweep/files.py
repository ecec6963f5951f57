"""Reading and writing tables of 30 to 70 MB as text, beside polars. file_inputs.py has the tables.

The files are in the system's cache. lutensor syncs what it writes to the disk, and polars does not.
A write is checked by `make test-interop`, and not here.
"""

from cases import around, group
from file_inputs import TABLES

PEERS = ("polars",)

FIRST, *OTHERS = TABLES
EVERY = around(shape=(), dtype="table", data=FIRST, dim=1).vary(data=OTHERS)
MIXED = around(shape=(), dtype="table", data="mixed", dim=1)

row = group("reading", "files", PEERS)
row("read_csv", EVERY, "T.read_csv(csv)", "pl.read_csv(csv)")
row("read_csv gzip", MIXED, "T.read_csv(csv_gz)", "pl.read_csv(csv_gz)")
row("read_csv zstd", MIXED, "T.read_csv(csv_zst)", "pl.read_csv(csv_zst)")
row("read_csv one column", MIXED, "T.read_csv(csv, {select = 'c3'})", "pl.read_csv(csv, columns=['c3'])")
row("read_jsonl", EVERY, "T.read_jsonl(jsonl)", "pl.read_ndjson(jsonl).select(stock.columns)")  # it shuffles many keys
row("read_parquet", EVERY, "T.read_parquet(parquet)", "pl.read_parquet(parquet)")

row = group("writing", "files", PEERS)
row("write_csv", EVERY, "T.write_csv(new_csv, stock)\n0", "stock.write_csv(new_csv)\n0")
row("write_jsonl", EVERY, "T.write_jsonl(new_jsonl, stock)\n0", "stock.write_ndjson(new_jsonl)\n0")
row("write_parquet", EVERY, "T.write_parquet(new_parquet, stock)\n0", "stock.write_parquet(new_parquet)\n0")
