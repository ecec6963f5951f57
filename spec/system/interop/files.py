"""Files of tables and of tensors, written by one side and read by the other."""

import bz2
import datetime
import gzip
import json
import lzma
import pathlib
import tempfile
import unittest
import zipfile

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq
import safetensors.numpy
from polars.testing import assert_frame_equal

from frames import fetch, send
from host import lua

ROWS = 130_000  # more than one window, and more than one group of rows
WORDS = ["plain", "with, comma", 'a "quote"', "two\nlines", "Zoë 😀", "back\\slash", " padded ", "tab\there"]


def table():
    rng = np.random.default_rng(1)

    def gappy(values):
        return pl.Series(values).scatter(np.flatnonzero(rng.random(ROWS) < 0.1), None)

    def lists(items):
        offsets = np.append(0, np.cumsum(rng.integers(0, 4, ROWS)))
        return pl.Series(pa.LargeListArray.from_arrays(offsets, items(offsets[-1])))

    return pl.DataFrame(
        {
            "i": rng.integers(-(2**62), 2**62, ROWS),
            "x": gappy(rng.standard_normal(ROWS) * 10.0 ** rng.integers(-9, 20, ROWS)),
            "price": (1000 * rng.random(ROWS)).round(2),
            "flag": rng.random(ROWS) < 0.5,
            "s": gappy(rng.choice(WORDS, ROWS)),
            "id": "k" + pl.Series(rng.permutation(ROWS)).cast(pl.String),
            "l": lists(lambda count: rng.random(count)),
            "w": lists(lambda count: pa.array(rng.choice(WORDS, count).tolist())),
        }
    )


def plain(frame):
    """With strings for dictionaries, and null for NaN."""
    frame = frame.cast({pl.Categorical: pl.String}).fill_nan(None)
    return frame.with_columns(pl.col(name).cast(pl.List(pl.String)) for name in frame.columns if name == "w")


class TableFiles(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.table = table()
        cls.flat = cls.table.drop("l", "w")

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(lua, "sent = nil")

    def written(self, kind, name, frame):
        send("sent", frame)
        lua(f"T.write_{kind}('{self.folder / name}', sent)")
        return self.folder / name

    def check_read(self, kind, path, want, options="nil"):
        assert_frame_equal(plain(fetch(f"T.read_{kind}('{path}', {options})")), want, check_exact=True)

    def test_they_read_our_csv(self):
        parse = pa.csv.ParseOptions(newlines_in_values=True)
        convert = pa.csv.ConvertOptions(strings_can_be_null=True)
        for name in ["a.csv", "a.csv.gz", "a.csv.zst", "a.csv.bz2"]:
            path = self.written("csv", name, self.flat)
            got = pa.csv.read_csv(path, parse_options=parse, convert_options=convert)
            assert_frame_equal(pl.from_arrow(got), self.flat, check_exact=True)
            if not name.endswith("bz2"):
                assert_frame_equal(pl.read_csv(path), self.flat, check_exact=True)
        packed = self.written("csv", "a.csv.xz", self.flat).read_bytes()
        self.assertEqual(lzma.decompress(packed), (self.folder / "a.csv").read_bytes())

    def test_we_read_their_csv(self):
        path = self.folder / "a.csv"
        pa.csv.write_csv(self.flat.to_arrow(), path)
        self.check_read("csv", path, self.flat)
        self.flat.write_csv(path, quote_style="non_numeric")
        text = path.read_bytes()
        for pack in [bytes, gzip.compress, bz2.compress, lzma.compress, lambda text: pa.compress(text, "zstd", True)]:
            path.write_bytes(pack(text))
            self.check_read("csv", path, self.flat)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("données.csv", text)
        self.check_read("csv", path, self.flat)

    def test_they_read_our_json_lines(self):
        path = self.written("jsonl", "a.jsonl", self.table)
        assert_frame_equal(pl.read_ndjson(path), self.table, check_exact=True)
        assert_frame_equal(pl.from_arrow(pa.json.read_json(path)), self.table, check_exact=True)

    def test_we_read_their_json(self):
        path = self.folder / "a.json"
        for write in [self.table.write_ndjson, self.table.write_json]:
            write(path)
            self.check_read("jsonl", path, self.table)
        path.write_text(json.dumps(self.table.to_dicts(), indent=2))
        self.check_read("jsonl", path, self.table)
        self.table.select(o=pl.struct("i", "w")).write_ndjson(path)
        self.check_read("jsonl", path, self.table.select(pl.col("i").alias("o.i")), "{select = 'o.i'}")

    def test_they_read_our_parquet(self):
        times = pl.Series([datetime.datetime(2024, 1, 2, 3, 4, 5, 6), None] * (ROWS // 2)).dt.replace_time_zone("UTC")
        narrow = {f"n{k}": pl.col("price").cast(kind, strict=False).fill_null(0) for k, kind in enumerate([pl.Int8, pl.UInt16, pl.UInt64, pl.Float32])}
        want = self.table.with_columns(t=times, **narrow)
        path = self.written("parquet", "a.parquet", want)
        assert_frame_equal(pl.read_parquet(path), want, check_exact=True)
        assert_frame_equal(pl.from_arrow(pq.read_table(path)), want, check_exact=True)
        self.check_read("parquet", path, want, "{types = {t = 'time'}}")

    def test_we_read_their_parquet(self):
        path = self.folder / "a.parquet"
        self.table.write_parquet(path, row_group_size=50_000)
        self.check_read("parquet", path, self.table)
        for compression in ["none", "snappy", "gzip", "brotli", "lz4"]:
            pq.write_table(self.table.to_arrow(), path, compression=compression, data_page_version="2.0")
            self.check_read("parquet", path, self.table)

    def test_we_read_their_folders(self):
        want = self.table.head(500).with_columns(year=pl.col("i") % 3 + 9)
        pq.write_to_dataset(want.to_arrow(), self.folder / "a", partition_cols=["year", "s"])
        want.write_parquet(self.folder / "b", partition_by=["year", "s"])
        for name in "ab":
            got = plain(fetch(f"T.read_parquet('{self.folder / name}')"))
            assert_frame_equal(got, want, check_row_order=False, check_column_order=False)

    def test_numpy_and_safetensors_read_our_strings(self):
        value = "{layer = {w = T.range(2)}, note = 'Zoë', words = T.text{'a', 'bc'}}"
        lua(f"T.save('{self.folder}/a.npz', {value}) T.save('{self.folder}/a.safetensors', {value})")
        with np.load(self.folder / "a.npz") as got:
            self.assertEqual({name: array.tolist() for name, array in got.items()}, {"layer.w": [1, 2], "note": "Zoë", "words": ["a", "bc"]})
        got = safetensors.numpy.load_file(self.folder / "a.safetensors")
        self.assertEqual((got["note"].tobytes().decode(), got["layer.w"].tolist()), ("Zoë", [1, 2]))
