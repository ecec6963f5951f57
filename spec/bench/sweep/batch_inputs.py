"""More inputs, for the cases that have examples. There, an array with the case's number of rows is
a batch. A peer gets it in the form that its idiom needs, made before the timing starts.
"""

import dataclasses
import functools

import numpy as np

import inputs
from inputs import INPUTS, Array


@functools.cache
def lengths(rows, examples):
    """Spread evenly from 1 to twice the mean, and adding up to `rows`."""
    mean = rows // examples
    half = np.random.default_rng(7).integers(1, 2 * mean, examples // 2)
    return np.random.default_rng(8).permutation(np.concatenate([half, 2 * mean - half]))


def lens(case):
    return lengths(case.shape[0], case.examples)


def starts(case):
    return np.cumsum(lens(case)) - lens(case)


def example_of_row(case):
    return np.repeat(np.arange(case.examples), lens(case))


def place_of_row(case):
    return np.arange(case.shape[0]) - starts(case)[example_of_row(case)]


def integers(values, **fields):
    return Array(np.ascontiguousarray(values, np.int64), "int64", **fields)


def fractions(count):
    return np.random.default_rng(9).random(count)


def per_example(array):
    return dataclasses.replace(array, is_per_example=True)


def in_examples(case, array):
    return dataclasses.replace(array, lens=lens(case))


def own_ids(case):
    ids = fractions(case.shape[0]) * lens(case)[example_of_row(case)]
    return in_examples(case, integers(ids, is_positions=True))


def sorted_examples(case):
    values = INPUTS["y"](case).stored
    return inputs.derived(case, values[np.lexsort((values, example_of_row(case)))])


def matrices(case):
    """Tiny ones, or a few large ones. They are positive definite."""
    side = 3 if case.examples > 1000 else 200
    return per_example(inputs.positive_definite(dataclasses.replace(case, shape=(case.examples, side, side))))


def padded(name):
    def make(case):
        array = INPUTS[name](case)
        data = np.zeros((case.examples, lens(case).max(), *array.stored.shape[1:]), array.stored.dtype)
        data[example_of_row(case), place_of_row(case)] = array.stored
        return Array(data, array.dtype)

    return make


INPUTS |= {
    # Batches.
    "own_ids": own_ids,
    "ordered": sorted_examples,
    "gappy": lambda case: inputs.derived(case, np.where(fractions(case.size) < 0.2, np.nan, INPUTS["x"](case).stored)),
    "words": lambda case: inputs.ids(case, case.shape[:1], 20_000),
    "digits": lambda case: inputs.ids(case, case.shape[:1], 8),
    "matrices": matrices,
    # A number for each example.
    "at": lambda case: per_example(integers(fractions(case.examples) * lens(case), is_positions=True)),
    "some": lambda case: per_example(integers(fractions(case.examples) * (lens(case) + 1))),
    "level": lambda case: per_example(inputs.plain(case, 6, (case.examples,))),
    # Shared by the examples.
    "table": lambda case: inputs.plain(case, 5, (20_000, 32)),
    "picks": lambda case: integers(np.random.default_rng(3).permutation(case.examples), is_positions=True),
    # For a peer that works by hand.
    "count": lambda case: case.examples,
    "lens": lambda case: integers(lens(case)),
    "starts": lambda case: integers(starts(case)),
    "offsets": lambda case: integers(np.append(starts(case), case.shape[0])),
    "seg": lambda case: integers(example_of_row(case)),
    "pos": lambda case: integers(place_of_row(case)),
    "valid": lambda case: Array(np.arange(lens(case).max()) < lens(case)[:, None], "bool"),
}
INPUTS |= {f"{name}_pad": padded(name) for name in "x y p gappy ordered whole".split()}


def make(name, case):
    value = INPUTS[name](case)
    has_the_rows = isinstance(value, Array) and value.stored.shape[0] == case.shape[0]
    return in_examples(case, value) if case.examples and has_the_rows else value
