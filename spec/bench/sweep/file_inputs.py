"""The tables for the rows of files.py, and the files that polars makes of them. The case's data
names the table.
"""

import functools
import pathlib
import tempfile

import numpy as np
import polars as pl

from frame_inputs import WORDS, spelled, times
from inputs import INPUTS

FOLDER = tempfile.TemporaryDirectory()
RUSSIAN = "Москва река город улица письмо завтра работа человек".split()


def sentences(rng, rows, words, length, joint=" "):
    parts = {str(k): pl.Series(words).gather(rng.integers(0, len(words), rows)) for k in range(length)}
    return pl.DataFrame(parts).select(pl.concat_str(pl.all(), separator=joint)).to_series()


def with_gaps(rng, values):
    return pl.Series(np.where(rng.random(len(values)) < 0.2, np.nan, values), nan_to_null=True)


def mixed(rng, rows):
    return [
        spelled(rng.integers(0, 10**9, rows), "text"),
        spelled(rng.integers(0, 8, rows), "text"),
        times(rng, rows).dt.strftime("%Y-%m-%d %H:%M:%S"),
        rng.integers(0, 1000, rows),
        rng.random(rows) < 0.5,
        with_gaps(rng, rng.standard_normal(rows).round(3)),
    ]


# For each table: its rows, and a function that gives its columns.
TABLES = {
    "floats": (300_000, lambda rng, rows: list(rng.standard_normal((10, rows)))),
    "prices": (600_000, lambda rng, rows: list((1000 * rng.random((10, rows))).round(2))),
    "integers": (600_000, lambda rng, rows: [rng.integers(0, 10**k, rows) for k in range(1, 11)]),
    "narrow": (3_000_000, lambda rng, rows: [rng.standard_normal(rows)]),
    "wide": (2_000, lambda rng, rows: list(rng.standard_normal((2000, rows)).round(4))),
    "labels": (500_000, lambda rng, rows: [sentences(rng, rows, WORDS, 1 + k % 2) for k in range(8)]),
    "ids": (1_000_000, lambda rng, rows: [spelled(rng.integers(0, 10**9, rows), "text") for _ in range(3)]),
    "quoted": (300_000, lambda rng, rows: [sentences(rng, rows, [*WORDS, '"so"', "a\nb"], 10, ", ") for _ in range(2)]),
    "russian": (300_000, lambda rng, rows: [np.arange(rows), sentences(rng, rows, RUSSIAN, 12)]),
    "mixed": (700_000, mixed),
    "small": (300, mixed),
}


@functools.cache
def table(case):
    rows, columns = TABLES[case.data]
    return pl.DataFrame({f"c{k}": column for k, column in enumerate(columns(np.random.default_rng(5), rows))})


def path(name):
    return str(pathlib.Path(FOLDER.name) / name)


def stored(extension, method, **options):
    @functools.cache
    def make(case):
        made = path(f"{case.data}.{extension}")
        getattr(table(case), method)(made, **options)
        return made

    return make


INPUTS |= {
    "stock": table,
    "csv": stored("csv", "write_csv"),
    "csv_gz": stored("csv.gz", "write_csv", compression="gzip"),
    "csv_zst": stored("csv.zst", "write_csv", compression="zstd"),
    "jsonl": stored("jsonl", "write_ndjson"),
    "parquet": stored("parquet", "write_parquet"),
    "new_csv": lambda case: path("new.csv"),
    "new_jsonl": lambda case: path("new.jsonl"),
    "new_parquet": lambda case: path("new.parquet"),
}
