"""Times lutensor beside its peers on the same data, checks that they agree, and prints the ratios.

    make bench BENCH="[--threads N] [--dtype float64] [--scale 0.5] [--record] [WORKLOAD...]"

--record, which takes no other arguments, puts the results in docs/performance.md.
"""

import argparse
import contextlib
import math
import os
import pathlib
import subprocess
import sys
import tempfile
import time

import process
import report

HERE = pathlib.Path(__file__).parent
ROUNDS = 7
ROUND_SECONDS = 0.04
THREAD_VARIABLES = "LUTENSOR_THREADS OMP_NUM_THREADS OPENBLAS_NUM_THREADS POLARS_MAX_THREADS"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lutensor")
    parser.add_argument("workloads", nargs="*")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_intermixed_args()
    if arguments.record and len(sys.argv) > 3:
        parser.error("--record takes no other arguments")
    return arguments


def peer_timer(fn):
    """Gives a function that times a number of calls. time.lua does the same for lutensor."""

    def run(calls):
        start = time.perf_counter()
        for _ in range(calls):
            fn()
        return time.perf_counter() - start

    return run


@contextlib.contextmanager
def lutensor_timer(command, name, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([command, HERE / "time.lua", name, folder], **pipes) as child:

        def run(calls):
            print(calls, file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield run


def calls_per_round(timer):
    process.await_idle_peers()
    calls = 1
    while min(timer(calls), timer(calls)) < ROUND_SECONDS:
        calls *= 2
    return calls


def race(timers):
    """Each side's best seconds per call. They take turns, so that a busy spell slows them all."""
    calls = {side: calls_per_round(timer) for side, timer in timers.items()}
    best = dict.fromkeys(timers, math.inf)
    for _ in range(ROUNDS):
        for side, timer in timers.items():
            process.await_idle_peers()
            best[side] = min(best[side], timer(calls[side]) / calls[side])
    return best


def check_answer(name, peer, fn, folder):
    import numpy as np

    got = fn()
    for k, theirs in enumerate(got if isinstance(got, tuple) else (got,), 1):
        ours, theirs = np.load(folder / f"{name}.answer{k}.npy"), np.asarray(theirs)
        tolerance = {"rtol": 1e-3, "atol": 1e-5} if ours.dtype.kind == "f" else {"rtol": 0}
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, **tolerance):
            sys.exit(f"{name}: lutensor and {peer} disagree")


def measure(name, make, arguments):
    import numpy as np

    with tempfile.TemporaryDirectory() as path:
        folder = pathlib.Path(path)
        inputs, peers = make()
        for key, array in inputs.items():
            np.save(folder / f"{key}.npy", array)
        with lutensor_timer(arguments.lutensor, name, folder) as ours:
            times = race({"lutensor": ours, **{peer: peer_timer(fn) for peer, fn in peers.items()}})
        for peer, fn in peers.items():
            check_answer(name, peer, fn, folder)
        return times.pop("lutensor"), min((seconds, peer) for peer, seconds in times.items())


def main():
    arguments = parse_arguments()
    if arguments.threads:  # the peers read these as they load
        for name in THREAD_VARIABLES.split():
            os.environ[name] = str(arguments.threads)
    import workloads

    workloads.configure(arguments.dtype, arguments.scale)
    known = [*workloads.TABLE, *process.CHECKS]
    for unknown in set(arguments.workloads) - set(known):
        sys.exit(f"no workload {unknown}; there are: {' '.join(known)}")
    rows, checks = [], []
    print(f"\n{workloads.versions()}; {arguments.dtype}; sizes times {arguments.scale:g}\n")
    for name in arguments.workloads or known:
        if name in process.CHECKS:
            for check in process.CHECKS[name](arguments, workloads.census_file):
                checks.append(check)
                print("{}: {}; the target is {}".format(*check), flush=True)
        else:
            make, target, description = workloads.TABLE[name]
            ours, (theirs, peer) = measure(name, make, arguments)
            rows.append(report.Row(name, description, ours, peer, theirs, target))
            report.print_row(rows[-1])
    if arguments.record:
        report.record(rows, checks)


main()
