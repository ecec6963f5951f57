"""Times examples/transformer.lua beside PyTorch, on sentences of very different lengths.

    "$(tools/conda-tools peers)/python" -B spec/bench/transformer.py build/lutensor
"""

import subprocess
import sys
import tempfile
import time
import timeit

import torch
from safetensors.torch import save_file

sys.path.append("examples")
import models  # noqa: E402

ROUNDS, CALLS = 5, 5
OURS = """
local T, encode = require "lutensor", require "examples.transformer"
local model = T.load "%s"
local sentences = T.batch_from_packed(model.ids, model.lens)
for _ in io.lines() do
  for _ = 1, %d do T.eval(encode(model, sentences)) end
  print "done"
  io.stdout:flush()
end
"""

torch.manual_seed(1)
torch.set_grad_enabled(False)
lens = (torch.randn(64) * 0.9 + 3.2).exp().long().clamp(1, 256)  # log-normal, as real sentences are
ids = torch.randint(1000, (64, lens.max()))
is_padding = torch.arange(lens.max()) >= lens[:, None]
padded, nested = models.Transformer().eval(), models.Transformer(skips_padding=True).eval()

with tempfile.NamedTemporaryFile(suffix=".safetensors") as file:
    save_file({**padded.state_dict(), "ids": ids[~is_padding], "lens": lens}, file.name)
    command = [sys.argv[1], "-e", OURS % (file.name, CALLS)]
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ours():
        print(file=child.stdin, flush=True)
        assert child.stdout.readline() == "done\n"

    sides = {
        "lutensor": (ours, 1),
        "PyTorch, padded and masked": (lambda: padded(ids, is_padding), CALLS),
        "PyTorch, nested tensors": (lambda: nested(ids, is_padding), CALLS),
    }
    best = dict.fromkeys(sides, float("inf"))
    for _ in range(ROUNDS):
        for name, (run, repeats) in sides.items():
            time.sleep(0.3)  # so that the last side's threads stop spinning
            best[name] = min(best[name], timeit.timeit(run, number=repeats) / CALLS)
    child.communicate()

print(f"64 sentences of {lens.min()} to {lens.max()} words, {lens.sum()} in all")
for name, seconds in best.items():
    print(f"{name}: {1000 * seconds:.1f} ms, {seconds / best['lutensor']:.2f}x")
