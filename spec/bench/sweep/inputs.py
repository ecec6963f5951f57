"""The inputs that an expression may name. Each is made from the case, and only if it is named."""

import dataclasses
import functools
import math

import numpy as np

HALVES = ("float16", "bfloat16")


@dataclasses.dataclass
class Array:
    stored: np.ndarray  # contiguous; bfloat16 is held as float32, since NumPy has none
    dtype: str
    layout: str = "plain"  # the view of it that the expression gets
    rows: int = 0  # of an expanded view
    is_positions: bool = False  # lutensor's count from 1
    is_written: bool = False  # so each side needs a copy of its own
    lens: np.ndarray = None  # of the examples that its rows are cut into, if it is a batch
    is_per_example: bool = False  # each row is an example


@dataclasses.dataclass
class Position:
    """A dim or an index, counted from 0."""

    value: int


@dataclasses.dataclass
class Dtype:
    name: str


def draw_floats(rng, spread, count):
    if spread == "signed":
        return rng.standard_normal(count, np.float32)
    low, high = {"positive": (0.1, 4), "unit": (-0.99, 0.99)}[spread]
    return rng.random(count, np.float32) * (high - low) + low


def draw(rng, spread, dtype, count):
    """The spread is a word, or the number of distinct ids."""
    if isinstance(spread, int):
        return rng.integers(0, spread, count)
    if dtype == "bool":
        return rng.random(count, np.float32) < 0.5
    if "float" in dtype:
        return draw_floats(rng, spread, count)
    is_positive = spread == "positive" or dtype.startswith("u")
    return rng.integers(1 if is_positive else -100, 101, count, dtype)


def arrange(rng, values, data):
    if data == "sorted":
        return np.sort(values)
    if data == "constant":
        return np.full_like(values, values[0])
    if data == "skewed":
        return np.where(rng.random(len(values)) < 0.95, values[0], values)
    return values


@functools.cache
def numbers(seed, spread, dtype, count, data):
    rng = np.random.default_rng(seed)
    values = arrange(rng, draw(rng, spread, dtype, count), data)
    if dtype == "bfloat16":
        return (values.view(np.uint32) & 0xFFFF0000).view(np.float32)
    return values.astype(dtype, copy=False)


def plain(case, seed, shape, spread="signed", dtype=None, data="random"):
    dtype = dtype or case.dtype
    return Array(numbers(seed, spread, dtype, math.prod(shape), data).reshape(shape), dtype)


def first(case, spread="signed", dtype=None):
    """The operand that has the case's layout and data."""
    shape = case.shape
    if case.layout == "transposed":
        shape = (*shape[:-2], shape[-1], shape[-2])
    elif case.layout == "stepped":
        shape = (*shape[:-1], 2 * shape[-1])
    elif case.layout == "expanded":
        shape = (1, *shape[1:])
    array = plain(case, 1, shape, spread, dtype, case.data)
    return dataclasses.replace(array, layout=case.layout, rows=case.shape[0])


def second(case, spread="signed"):
    """The operand that is broadcast, in the layouts `by_row` and `by_column`."""
    shapes = {"by_row": case.shape[-1:], "by_column": (*case.shape[:-1], 1)}
    return plain(case, 2, shapes.get(case.layout, case.shape), spread)


def ids(case, shape, count):
    array = plain(case, 4, shape, count, "int64", case.data)
    return dataclasses.replace(array, is_positions=True)


def derived(case, values):
    return Array(np.ascontiguousarray(values, case.dtype), case.dtype)


def positive_definite(case):
    x = plain(case, 1, case.shape).stored
    return derived(case, x @ x.mT / case.shape[-1] + np.eye(case.shape[-1]))


def distinct(case, count):
    return derived(case, np.random.default_rng(5).permutation(count))


def sorted_rows(case, *shape):
    return derived(case, np.sort(plain(case, 5, shape).stored))


def length(case):
    return case.shape[case.dim - 1]


INPUTS = {
    # Of the case's shape and dtype. Floats are normal, and integers are at most 100.
    "x": first,
    "y": second,
    "z": lambda case: plain(case, 3, case.shape),
    "p": lambda case: first(case, "positive"),
    "q": lambda case: second(case, "positive"),
    "unit": lambda case: first(case, "unit"),
    "w": lambda case: dataclasses.replace(first(case), is_written=True),
    "bits": lambda case: plain(case, 2, case.shape, 7),
    "whole": lambda case: first(case, 1000),
    "spd": positive_definite,
    "mask": lambda case: plain(case, 4, case.shape, dtype="bool", data=case.data),
    "image": lambda case: first(case, dtype="uint8"),
    # Of other shapes.
    "v": lambda case: plain(case, 5, case.shape[-1:]),
    "v2": lambda case: plain(case, 6, case.shape[-1:]),
    "col": lambda case: plain(case, 5, (*case.shape[:-1], 1)),
    "right": lambda case: plain(case, 2, (*case.shape[:-2], case.shape[-1], case.shape[-1])),
    "centres": lambda case: plain(case, 5, (16, case.shape[-1])),
    "bounds": lambda case: sorted_rows(case, 100),
    "column_bounds": lambda case: sorted_rows(case, case.shape[-1], 9),
    "column_values": lambda case: derived(case, np.tile(np.arange(12), (case.shape[-1], 1))),
    "keys": lambda case: distinct(case, 1000),
    "few": lambda case: derived(case, np.arange(0, 100, 5)),
    "line_mask": lambda case: plain(case, 4, (length(case),), dtype="bool", data=case.data),
    # Positions.
    "ids": lambda case: ids(case, (length(case),), length(case)),
    "all_ids": lambda case: ids(case, case.shape, length(case)),
    "labels": lambda case: ids(case, (case.shape[0], 1), case.shape[-1]),
    "classes": lambda case: ids(case, case.shape, 50),
    "d": lambda case: Position(case.dim - 1),
    # Plain values.
    "n": lambda case: case.size,
    "rows": lambda case: case.shape[0],
    "cols": lambda case: case.shape[-1],
    "shape": lambda case: case.shape,
    "dtype": lambda case: Dtype(case.dtype),
    "values": lambda case: plain(case, 1, case.shape).stored.tolist(),
    "raw": lambda case: plain(case, 1, case.shape).stored.tobytes(),
}
