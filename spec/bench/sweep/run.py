"""Times every operation beside its peers, checks the answers, and prints the losses, worst first.

    make sweep SWEEP="[FILTER...] [--all] [--round SECONDS] [--passes N] [--json FILE] [--record]"

A filter is a family, a group, an operation, a dtype, a size (1000, 1e6 or 250000x4), a dim (dim1),
a layout, a kind of data, or "short" or "long" for the examples of a batch.
Filters of one sort add up, and different sorts narrow each other:
"reduce cumsum float16 int64" is that group and that operation, in those two dtypes.
The rows are in operations.py, expressions.py, programs.py, batches.py, frames.py, files.py
and encoders.py.
"""

import argparse
import contextlib
import itertools
import math
import pathlib
import re
import sys
import tempfile
import time
import warnings

import numpy as np

import cases
import inputs
import operations
import expressions  # noqa: F401 (it enrols its rows)
import programs  # noqa: F401 (and so does this)
import batches
import encoders  # noqa: F401
import files  # noqa: F401
import frames  # noqa: F401
import layers  # noqa: F401
import process
import sides
import summary

ROUNDS = 3
HELP_FAMILIES = """constructors queries elementwise reductions along searching views copies algebra
    naming onehot"""


def parse_arguments():
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("lutensor")
    parser.add_argument("filters", nargs="*")
    parser.add_argument("--all", action="store_true", help="print the wins too")
    parser.add_argument("--round", type=float, default=0.003, help="the least seconds in a round")
    parser.add_argument("--passes", type=int, default=1, help="how often each side times a case")
    parser.add_argument("--json", help="a file for all the results")
    parser.add_argument("--record", action="store_true", help="rewrite docs/performance.md's table")
    arguments = parser.parse_intermixed_args()
    if arguments.record and arguments.filters:
        parser.error("--record takes no filters")
    return arguments


def tags_of(row, case):
    """The words that choose a case, by sort."""
    power = f"1e{math.log10(case.size):g}"
    return {
        "families, groups and operations": {row.family, row.group, row.name.split()[0]},
        "dtypes": {case.dtype},
        "sizes": {str(case.size), power, case.shape_text},
        "dims": {f"dim{case.dim}"},
        "layouts": {case.layout},
        "data": {case.data},
        "examples": {"short" if case.examples > 1000 else "long"} if case.examples else set(),
    }


def choose(filters):
    everything = [(row, case) for row in cases.ROWS for case in row.kind.cases()]
    tags = [tags_of(*pair) for pair in everything]
    wanted = {}
    for word in filters:
        sort = next((sort for sort in tags[0] if any(word in tag[sort] for tag in tags)), None)
        if not sort:
            groups = " ".join(dict.fromkeys(row.group for row in cases.ROWS))
            sys.exit(f"nothing matches {word}; the groups are: {groups}")
        wanted.setdefault(sort, set()).add(word)
    is_chosen = [all(tag[sort] & words for sort, words in wanted.items()) for tag in tags]
    return list(itertools.compress(everything, is_chosen))


@contextlib.contextmanager
def lutensor_side(command):
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(sides.Lutensor(command, folder)) as side:
            yield side


def check_enrolment(command):
    with lutensor_side(command) as side:
        public = side.ask(f"public_names {' '.join(HELP_FAMILIES.split())!r}")
    for module, is_batch in ((operations, False), (batches, True)):
        enrolled = {row.name.split()[0] for row in cases.ROWS if (row.family == "batches") == is_batch}
        excused = {name for names in module.NOT_TIMED for name in names.split()}
        missing = [name for name in public if name not in enrolled | excused]
        if missing:
            sys.exit(f"{module.__name__}.py has neither a row nor a reason for: {' '.join(missing)}")


def seconds_per_call(timer, round_seconds, to_beat):
    """The best of a few rounds. A peer that is far behind another is not timed further."""
    calls, seconds = 1, timer(1)
    while seconds < round_seconds:
        calls = math.ceil(calls * min(10, 1.3 * round_seconds / max(seconds, 1e-9)))
        seconds = timer(calls)
    best = seconds / calls
    for done in range(ROUNDS):
        if best > 3 * to_beat or (done > 0 and best > 10 * round_seconds):
            break
        best = min(best, timer(calls) / calls)
    return best


def agree(row, case, ours, theirs):
    if ours.shape != theirs.shape:
        return False
    if row.answer == cases.SHAPE:
        return True
    if row.answer == cases.POSITIONS:
        return np.array_equal(ours.sample, theirs.sample + 1)
    is_rough = case.dtype in inputs.HALVES or re.search("float16", row.name)
    tolerance = 3e-2 if is_rough else 1e-3
    scale = np.abs(ours.sample[np.isfinite(ours.sample)]).max(initial=0)
    margin = tolerance * scale / 10
    return np.allclose(ours.sample, theirs.sample, tolerance, margin, equal_nan=True)


def run_side(name, side, results, round_seconds):
    process.await_idle_peers()
    for result in results:
        if name not in result.row.code:
            continue
        try:
            result.answers[name], timer = side.prepare(result.row.code[name], result.case)
            seconds = seconds_per_call(timer, round_seconds, result.theirs)
            result.seconds[name] = min(seconds, result.seconds.get(name, math.inf))
        except sides.Unsupported as error:
            result.refusals[name] = str(error)


def fault_of(result):
    """In its base case, every peer must run and agree. In the others one is enough, since a peer
    may lack a dtype or a layout, or add up too roughly."""
    row, case, answers = result.row, result.case, dict(result.answers)
    is_base = case == row.kind.base
    for side, refusal in result.refusals.items():
        if side == "lutensor" or (is_base and side != "PyTorch loop"):
            return f"{side} failed: {refusal}"
    ours = answers.pop("lutensor")
    differing = [peer for peer, theirs in answers.items() if not agree(row, case, ours, theirs)]
    if differing and (is_base or case.examples or len(differing) == len(answers)):
        return f"the answer differs from that of {' and '.join(differing)}"
    return None


def run_group(pairs, arguments):
    """The sides run one after another, so that no side's idle threads slow the next."""
    results = [summary.Result(row, case) for row, case in pairs]
    for _ in range(arguments.passes):
        with lutensor_side(arguments.lutensor) as side:
            run_side("lutensor", side, results, arguments.round)
        for name, make in sides.PEERS.items():
            if any(name in row.code for row, _ in pairs):
                run_side(name, make(), results, arguments.round)
    inputs.numbers.cache_clear()
    for result in results:
        result.fault = fault_of(result)
    return results


def main():
    arguments = parse_arguments()
    warnings.simplefilter("ignore")
    check_enrolment(arguments.lutensor)
    results = []
    for name, pairs in itertools.groupby(choose(arguments.filters), lambda pair: pair[0].group):
        start = time.perf_counter()
        results += run_group(list(pairs), arguments)
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr, flush=True)
    timed = [result for result in results if result.peer and not result.fault]
    summary.print_cases(timed, math.inf if arguments.all else 1)
    summary.print_means(timed)
    if arguments.json:
        summary.write_json(pathlib.Path(arguments.json), timed)
    faults = [f"{result.label}: {result.fault}" for result in results if result.fault]
    if faults:
        sys.exit("\n".join(["", *faults]))
    if arguments.record:
        summary.record(timed)


main()
