"""The gradients of whole models, beside PyTorch's."""

import sys
import tempfile
import unittest

from host import lua

sys.path.append("spec/bench")
import gradient_models  # noqa: E402


class Gradients(unittest.TestCase):
    def test_models(self):
        for model in gradient_models.MODELS:
            with self.subTest(model.__name__), tempfile.TemporaryDirectory() as folder:
                gradient_models.compare(model, folder, lua)
