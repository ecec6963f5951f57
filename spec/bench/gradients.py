"""Times a step of each model in gradient_models.py, beside PyTorch. Further arguments choose models.

    "$(tools/conda-tools peers)/python" -B spec/bench/gradients.py build/lutensor
"""

import subprocess
import sys
import tempfile
import time
import timeit

from gradient_models import MODELS, compare

ROUNDS, SECONDS = 15, 0.1
SERVER = "for line in io.lines() do assert(loadstring(line))() print 'done' io.stdout:flush() end"
child = subprocess.Popen([sys.argv[1], "-e", SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def run_lua(code):
    print(code, file=child.stdin, flush=True)
    assert child.stdout.readline() == "done\n"


def seconds_of(run, repeats):
    time.sleep(0.2)  # so that the last side's threads stop spinning
    return timeit.timeit(run, number=repeats)


for model in MODELS:
    if sys.argv[2:] and model.__name__ not in sys.argv[2:]:
        continue
    with tempfile.TemporaryDirectory() as folder:
        step = compare(model, folder, run_lua)
    calls = max(3, int(SECONDS / timeit.timeit(step, number=3) * 3))
    ours = theirs = float("inf")
    for _ in range(ROUNDS):
        ours = min(ours, seconds_of(lambda: run_lua(f"for _ = 1, {calls} do step() end"), 1) / calls)
        theirs = min(theirs, seconds_of(step, calls) / calls)
    print(f"{model.__name__}: {1000 * ours:.3g} ms, PyTorch {1000 * theirs:.3g} ms, {theirs / ours:.2f}x")
child.communicate()
