"""The sweep's results, for the terminal and for docs/performance.md."""

import dataclasses
import json
import math
import statistics

import report
from cases import Case, Row
from sides import named_inputs

FAMILIES = {
    "operations": "Single operations, against NumPy and PyTorch",
    "expressions": "Plain expressions, against NumPy and PyTorch",
    "fused": "Expressions with reductions, against `jax.jit` and PyTorch",
    "programs": "Whole programs, against `jax.jit`, NumPy and PyTorch",
    "batches": "Batches, against polars' lists and PyTorch by hand",
    "frames": "Frames, against polars",
    "files": "Files, against polars",
    "encoders": "Encoders, against polars and scikit-learn",
    "layers": "Signals and layers, against SciPy and PyTorch",
}
SLOW = 0.8


@dataclasses.dataclass
class Result:
    row: Row
    case: Case
    seconds: dict = dataclasses.field(default_factory=dict)  # per call, by side
    answers: dict = dataclasses.field(default_factory=dict)
    refusals: dict = dataclasses.field(default_factory=dict)  # why a side could not run it
    fault: str = None

    @property
    def peer(self):
        """The fastest so far."""
        peers = [side for side in self.seconds if side != "lutensor"]
        return min(peers, key=self.seconds.get, default=None)

    @property
    def theirs(self):
        return self.seconds.get(self.peer, math.inf)

    @property
    def ratio(self):
        return self.theirs / self.seconds["lutensor"]

    @property
    def label(self):
        case, usual = self.case, Case()
        words = [case.dtype, case.shape_text]
        if "d" in named_inputs(self.row.code["lutensor"]) or case.dim != self.row.kind.base.dim:
            words.append(f"dim{case.dim}")
        words += [word for word in (case.layout, case.data) if word not in (usual.layout, usual.data)]
        if case.examples:
            words.append(f"in {case.examples} examples")
        return f"{self.row.name}: {' '.join(words)}"


def print_cases(results, below):
    for result in sorted(results, key=lambda result: result.ratio):
        if result.ratio < below:
            ours, theirs = map(report.duration, (result.seconds["lutensor"], result.theirs))
            ratio = report.times(result.ratio)
            print(f"{ratio:>7}  {result.label:<64}{ours:>10}  {result.peer} {theirs}")


def parts(results):
    """Yields (is a family, name, results): each family, and then its groups if it has several."""
    for family in FAMILIES:
        members = [result for result in results if result.row.family == family]
        if members:
            yield True, family, members
        for group in dict.fromkeys(result.row.group for result in members):
            if group != family:
                yield False, group, [result for result in members if result.row.group == group]


def figures(results):
    mean = statistics.geometric_mean(result.ratio for result in results)
    slow = sum(result.ratio < SLOW for result in results)
    worst = min(results, key=lambda result: result.ratio)
    return str(len(results)), report.times(mean), str(slow), report.times(worst.ratio), worst.label


def print_means(results):
    line = "{:<14}{:>6}{:>8}{:>12}{:>8}  {}"
    print("\n" + line.format("", "cases", "mean", f"under {SLOW}x", "worst", ""))
    for is_family, name, members in parts(results):
        print(line.format(name if is_family else f"  {name}", *figures(members)))


def write_json(path, results):
    def entry(result):
        names = {"family": result.row.family, "group": result.row.group, "name": result.row.name}
        return {**names, **vars(result.case), "seconds": result.seconds, "ratio": result.ratio}

    path.write_text("[\n" + ",\n".join(json.dumps(entry(result)) for result in results) + "\n]\n")


def record(results):
    lines = []
    for is_family, name, members in parts(results):
        *counts, worst, label = figures(members)
        title = f"**{FAMILIES[name]}**" if is_family else f"`{name}`"
        lines.append([title, *counts, f"{worst}, `{label}`"])
    report.replace_table(["Family", "Cases", "Geometric mean", f"Under {SLOW}x", "Worst"], lines)
