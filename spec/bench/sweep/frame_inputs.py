"""The tables for the rows of frames.py. The case's dtype is that of the keys, and its data says
whether they are few or many. lutensor reads each table from a CSV file.
"""

import functools

import numpy as np
import polars as pl

from inputs import INPUTS

KEYS = {"few": 100, "many": 500_000}
YEAR_2024 = 1_704_067_200
WORDS = "Alpha bravo Charlie delta Écho foxtrot golf Hotel india Juliett kilo Lima".split()


def spelled(ids, dtype):
    """Keys that are neither small nor in order."""
    numbers = pl.Series(ids * 7_919_777 % 1_000_000_007)
    return "id" + numbers.cast(pl.String) if dtype == "text" else numbers


def times(rng, count):
    seconds = YEAR_2024 + rng.integers(0, 366 * 86_400, count)
    return pl.Series(seconds * 1_000_000).cast(pl.Datetime("us", "UTC"))


@functools.cache
def events(case):
    rng, rows = np.random.default_rng(1), case.shape[0]
    return pl.DataFrame(
        {
            "key": spelled(rng.integers(0, KEYS[case.data], rows), case.dtype),
            "kind": spelled(rng.integers(0, 8, rows), "text"),
            "at": times(rng, rows),
            "n": rng.integers(0, 1000, rows),
            "v": rng.standard_normal(rows),
        }
    )


@functools.cache
def facts(case, copies=1):
    """Each key has this many rows, except for a tenth of them, which have none."""
    rng = np.random.default_rng(2)
    ids = np.tile(rng.permutation(KEYS[case.data])[: KEYS[case.data] * 9 // 10], copies)
    columns = {"key": spelled(ids, case.dtype), "w": rng.standard_normal(len(ids))}
    return pl.DataFrame(columns)


@functools.cache
def quotes(case):
    return events(case).select("key", pl.col("at").shuffle(3), w="v").head(case.shape[0] // 2)


@functools.cache
def distinct_events(case):
    return events(case).unique(["key", "kind"], maintain_order=True)


@functools.cache
def notes(case):
    """Text of several kinds, with few or many distinct values."""
    rng, count = np.random.default_rng(4), KEYS[case.data]
    words = [pl.Series(WORDS).gather(rng.integers(0, len(WORDS), count)) for _ in range(3)]
    numbers = pl.Series(rng.permutation(10 * count)[:count]).cast(pl.String)
    distinct = {
        "line": words[0] + ", " + words[1] + " " + words[2] + " " + numbers,
        "digits": numbers,
        "stamp": times(rng, count).dt.strftime("%Y-%m-%d %H:%M:%S"),
    }
    return pl.DataFrame(distinct)[rng.integers(0, count, case.shape[0])]


INPUTS |= {"events": events, "facts": facts, "quotes": quotes, "distinct_events": distinct_events, "notes": notes}
INPUTS["repeats"] = lambda case: facts(case, 2)
