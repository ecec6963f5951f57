"""Trains a linear classifier in PyTorch on the arrays that adult.lua saves.

    python examples/train.py adult.npz
"""

import sys

import numpy as np
import torch

data = {name: torch.from_numpy(array) for name, array in np.load(sys.argv[1]).items()}
model = torch.nn.Linear(data["x_train"].shape[1], int(data["y_train"].max()) + 1)
optimiser = torch.optim.LBFGS(model.parameters(), max_iter=100, line_search_fn="strong_wolfe")


def loss():
    optimiser.zero_grad()
    value = torch.nn.functional.cross_entropy(model(data["x_train"]), data["y_train"])
    value.backward()
    return value


optimiser.step(loss)
right = model(data["x_test"]).argmax(1) == data["y_test"]
print(f"test accuracy: {right.float().mean():.4f}")
