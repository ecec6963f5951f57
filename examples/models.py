"""Saves two small PyTorch models, untrained, for transformer.lua and cnn.lua to load.

    python examples/models.py FOLDER
"""

import sys

import torch
from safetensors.torch import save_file
from torch import nn


class Transformer(nn.Module):
    def __init__(self, words=1000, width=128, heads=4, longest=512, skips_padding=False):
        super().__init__()
        self.words = nn.Embedding(words, width)
        self.places = nn.Embedding(longest, width)
        layer = nn.TransformerEncoderLayer(width, heads, 4 * width, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2, enable_nested_tensor=skips_padding)
        for weights in self.encoder.parameters():  # since the layers start as copies of one
            nn.init.normal_(weights, std=0.1)

    def forward(self, ids, is_padding):
        x = self.words(ids) + self.places(torch.arange(ids.shape[1]))
        return self.encoder(x, src_key_padding_mask=is_padding)


class Cnn(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 16, 3, padding=1)
        self.conv2 = nn.Conv2d(16, 32, 3, padding=1)
        self.classes = nn.Linear(32 * 7 * 7, 10)

    def forward(self, images):
        x = nn.functional.max_pool2d(self.conv1(images).relu(), 2)
        x = nn.functional.avg_pool2d(self.conv2(x).relu(), 2)
        return self.classes(x.flatten(-3))


if __name__ == "__main__":
    save_file(Transformer().state_dict(), f"{sys.argv[1]}/transformer.safetensors")
    save_file(Cnn().state_dict(), f"{sys.argv[1]}/cnn.safetensors")
