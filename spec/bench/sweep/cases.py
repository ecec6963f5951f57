"""The cases in which an operation is timed, and the table that operations are enrolled in."""

import dataclasses
import math


@dataclasses.dataclass(frozen=True)
class Case:
    """What the inputs are like. inputs.py makes them."""

    dtype: str = "float32"
    shape: tuple = (1000, 1000)
    dim: int = 2  # counted from 1
    layout: str = "plain"
    data: str = "random"
    examples: int = 0  # that the rows are cut into, for a batch

    @property
    def size(self):
        return math.prod(self.shape)

    @property
    def shape_text(self):
        return "x".join(map(str, self.shape))


@dataclasses.dataclass(frozen=True)
class Kind:
    """A base case, and cases that each differ from it in one way."""

    base: Case
    changes: tuple = ()

    def vary(self, **choices):
        """Adds a case for each value of each field."""
        changes = [{field: value} for field, values in choices.items() for value in values]
        return self.also(*changes)

    def also(self, *changes):
        """Adds cases that differ in the fields of each dict."""
        return Kind(self.base, self.changes + changes)

    def cases(self):
        changed = [dataclasses.replace(self.base, **change) for change in self.changes]
        return list(dict.fromkeys([self.base, *changed]))


def around(**base):
    return Kind(Case(**base))


def shapes(first, *others, **base):
    return around(shape=first, **base).vary(shape=others)


# How a peer's answer is compared with ours.
VALUES = "values"
POSITIONS = "positions"  # ours count from 1
SHAPE = "shape"  # the values are random, or have a free sign

SAME = object()  # in place of an expression that reads as the one before it


@dataclasses.dataclass(eq=False)
class Row:
    family: str
    group: str
    name: str  # its first word is the operation
    kind: Kind
    code: dict  # by side; any lines before the last are statements, and the last is the result
    answer: str


ROWS = []


def group(name, family="operations", peers=("NumPy", "PyTorch", "JAX")):
    """Gives the function that enrols a row in this group. A peer that cannot do it has None."""

    def enrol(row_name, kind, lua, *theirs, answer=VALUES):
        code, previous = {}, None
        for side, text in zip(("lutensor", *peers), (lua, *theirs)):
            if text is not None:
                code[side] = previous = previous if text is SAME else text
        ROWS.append(Row(family, name, row_name, kind, code, answer))

    return enrol
