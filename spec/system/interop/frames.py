"""Groups, windows, joins, text and time beside polars, on random frames with gaps and ties."""

import ctypes as C
import datetime
import sys
import unicodedata
import unittest
import warnings
import zoneinfo

import numpy as np
import polars as pl
import pyarrow as pa
from polars import col
from polars.testing import assert_frame_equal

from host import lua

SIZES = [(0, 3), (1, 1), (40, 3), (500, 60), (70_000, 9), (70_000, 30_000)]  # rows, and keys
KEYS = [["k"], ["s"], ["t"], ["x", "s"], ["s", "t", "k"]]
ZONES = "UTC Europe/Oslo America/New_York Australia/Lord_Howe Asia/Kolkata America/St_Johns".split()


def send(name, table):
    stream = (C.c_void_p * 5)()
    table.to_arrow().to_reader()._export_to_c(C.addressof(stream))
    lua(f"{name} = T.from_arrow(...)", C.addressof(stream))
    if "t" in table.columns:
        lua(f"{name} = {name}:with('t', T.time({name}.t, {{unit = 'us'}}))")


def fetch(code):
    stream = (C.c_void_p * 5)()
    lua(f"local result = {code} result:to_arrow(...)", C.addressof(stream))
    return pl.from_arrow(pa.RecordBatchReader._import_from_c(C.addressof(stream)).read_all())


def random_frame(seed, rows, keys):
    rng = np.random.default_rng(seed)

    def with_gaps(values):
        return pl.Series(values).scatter(np.flatnonzero(rng.random(rows) < 0.1), None)

    def ids():
        return rng.integers(0, keys, rows)

    return pl.DataFrame(
        {
            "k": ids() * 1_000_003 - 7,
            "x": with_gaps(ids() / 4),
            "s": "é" + with_gaps(ids()).cast(pl.String),
            "t": with_gaps(ids() * 3_600_000_000).cast(pl.Datetime("us", "UTC")),
            "v": rng.integers(-9, 9, rows) / 2,
        }
    )


def in_lua(names):
    return "{%s}" % ", ".join(map(repr, names))


class Frames(unittest.TestCase):
    def tearDown(self):
        lua("f, g, other = nil")

    def agree(self, code, want):
        got = fetch(code)
        self.assertEqual(got.columns, want.columns, code)
        got = got.with_columns(col(pl.Float64).fill_nan(None)).cast(want.schema)
        with self.subTest(code, rows=len(want)):
            assert_frame_equal(got, want)

    def frames(self):
        for seed, (rows, keys) in enumerate(SIZES):
            f = random_frame(seed, rows, keys)
            send("f", f)
            yield f, keys

    def test_groups_and_windows(self):
        v = col("v")
        for f, _ in self.frames():
            for by in KEYS:
                lua(f"g = f:group_by {in_lua(by)}")
                groups = f.group_by(by, maintain_order=True)
                self.agree(
                    "g:agg{a = g:count(), b = g.v:mean(), c = g.v:median(), d = g.v:std(), e = g.v}",
                    groups.agg(a=pl.len(), b=v.mean(), c=v.median(), d=v.std(ddof=0), e=v),
                )
                lua("v = g.v large = v:slice(v:gt(3))")  # which leaves some groups empty
                large = v.filter(v > 3)
                self.agree(
                    "g:agg{a = large, b = large:sum(), c = large:max{empty = 0 / 0}}",
                    groups.agg(a=large, b=large.sum(), c=large.max()),
                )
                lua("v, large = nil")
                windows = dict(a=v.cum_sum(), b=v.shift(1), c=v - v.max(), d=v.rank())
                self.agree(
                    "g:ungroup{a = g.v:cumsum(), b = g.v:shift(1), c = g.v - g.v:max(), d = g.v:ranks()}",
                    f.with_columns(**{name: window.over(by) for name, window in windows.items()}),
                )
                self.agree("g:tail(2)", f.filter((pl.len() - pl.int_range(pl.len())).over(by) <= 2))
                self.agree(f"f:distinct {in_lua(by)}", f.unique(by, keep="first", maintain_order=True))
                self.agree(
                    f"f:sort_by({in_lua(by)}, {{descending = true}})",
                    f.sort(by, descending=True, nulls_last=True, maintain_order=True),
                )

    def test_joins(self):
        for f, keys in self.frames():
            other = random_frame(99, 2 * keys, keys + 1)
            send("other", other)
            for by in KEYS:
                for how in "inner left full semi anti".split():
                    want = f.join(other, by, how, coalesce=True, maintain_order="left_right")
                    self.agree(f"f:join(other, {in_lua(by)}, {{how = '{how}'}})", want)

    def test_join_asof(self):
        self.enterContext(warnings.catch_warnings(action="ignore"))
        for f, keys in self.frames():
            other = random_frame(99, 3 * keys, keys + 1)
            send("other", other)
            for on, by in ("t", []), ("x", ["s"]), ("k", ["s", "t"]):
                known = other.drop_nulls([on, *by]).sort(on, maintain_order=True)
                want = f.with_row_index().sort(on).join_asof(known, on=on, by=by or None)
                self.agree(f"f:join_asof(other, '{on}', {{by = {in_lua(by)}}})", want.sort("index").drop("index"))

    def test_time_zones(self):
        rng = np.random.default_rng(3)
        # Before 2012, some of these zones skip a midnight, which polars cannot floor to.
        anywhen = rng.integers(1_330_000_000_000_000, 2_100_000_000_000_000, 20_000)
        every_half_hour = (1_704_067_200 + 1800 * np.arange(17_600)) * 1_000_000
        f = pl.DataFrame({"t": [*anywhen, *every_half_hour, None]}, {"t": pl.Int64}).cast(pl.Datetime("us", "UTC"))
        send("f", f)
        parts = {name: name for name in "year month day hour minute second weekday week".split()}
        for zone in ZONES:
            lua(f"g = f.t:in_zone '{zone}'")
            local = col("t").dt.convert_time_zone(zone).dt
            for ours, theirs in {**parts, "yearday": "ordinal_day"}.items():
                self.agree(f"T.frame{{t = g:{ours}()}}", f.select(getattr(local, theirs)()))
            for ours, theirs in {"year": "1y", "month": "1mo", "week": "1w", "day": "1d"}.items():
                self.agree(f"T.frame{{t = g:floor '{ours}'}}", f.select(local.truncate(theirs)))
            written = f.select(local.strftime("%Y-%m-%d %H:%M"))
            self.agree("T.frame{t = g:format '%Y-%m-%d %H:%M'}", written)
            read = col("t").str.to_datetime("%Y-%m-%d %H:%M", time_zone=zone, ambiguous="earliest")
            self.agree(f"T.frame{{t = T.time(g:format '%Y-%m-%d %H:%M', {{zone = '{zone}'}})}}", written.select(read))
        self.assertEqual(fetch("T.frame{t = T.time{90}}")["t"][0], datetime.datetime.fromtimestamp(90, datetime.UTC))

    def test_every_zone_beside_zoneinfo(self):
        zoneinfo.reset_tzpath(["/usr/share/zoneinfo"])
        changes = [2_531_955_600, 2_550_704_400]  # of Europe's clocks in 2050
        seconds = [change + step for change in changes for step in range(-10_800, 10_800, 1800)]
        seconds += np.random.default_rng(4).integers(-(10**9), 5 * 10**9, 100).tolist()
        lua(f"g = T.time {in_lua(seconds)}")
        for name in sorted(zoneinfo.available_timezones() - {"localtime"}):
            times = [datetime.datetime.fromtimestamp(s, zoneinfo.ZoneInfo(name)) for s in seconds]
            got = fetch(f"T.frame{{t = g:in_zone '{name}':format '%F %T %Z'}}")
            self.assertEqual(got["t"].to_list(), [time.strftime("%F %T %Z") for time in times], name)

    def test_the_case_of_every_letter(self):
        # Later versions of Unicode add letters, so only the old ones are sure to agree.
        letters = [chr(code) for code in range(1, sys.maxunicode)]
        old = [c for c in letters if unicodedata.ucd_3_2_0.category(c) in ("Lu", "Ll", "Lt")]
        settled = [c for c in old if all(unicodedata.ucd_3_2_0.category(d) != "Cn" for d in c.upper() + c.lower())]
        words = [form.format(c) for c in settled for form in ("{}", "a{}", "a{}a")]
        send("f", pl.DataFrame({"s": words}))
        self.agree("T.frame{s = f.s:upper()}", pl.DataFrame({"s": [word.upper() for word in words]}))
        self.agree("T.frame{s = f.s:lower()}", pl.DataFrame({"s": [word.lower() for word in words]}))

    def test_lists_and_tokens(self):
        f = pl.DataFrame({"l": [[1.5, 2.0], [], [3.0]], "w": [["a", "é"], ["a"], []]})
        for table in f, f[1:], pl.concat([f, f], rechunk=False):
            send("f", table)
            self.agree("f", table)
