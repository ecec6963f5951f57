"""Encoders beside scikit-learn, and sparse rows to and from SciPy and PyTorch."""

import pathlib
import subprocess
import tempfile
import unittest

import numpy as np
import pyarrow as pa
import pyarrow.csv
import scipy.sparse
import torch
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, RobustScaler, StandardScaler, TargetEncoder

from host import BUILD, lua

WORDS = "The the a I cat's Cat ÉTÉ été straße Привет 東京 x_1 42 3.5 don't e-mail naïve, (so) ?!".split()


def random_documents(rng, count):
    return [" ".join(rng.choice(WORDS, rng.integers(0, 12))) for _ in range(count)]


class Encoders(unittest.TestCase):
    def test_against_scikit_learn_and_into_pytorch(self):
        rng = np.random.default_rng(1)
        x, words = rng.normal(5, 3, 500), rng.choice(["a", "b", "Zürich", "ccccc"], 500)
        with tempfile.TemporaryDirectory() as folder:
            pa.csv.write_csv(pa.table({"x": x, "w": words}), f"{folder}/a.csv")
            lua(f"""local F, path = T.features, '{folder}/a.csv'
                local e = F.encoder {{F.numeric 'x', F.one_hot 'w',
                  F.buckets('x', {{quantiles = 7}}), F.hashed('w', {{size = 9}})}}:fit(path)
                local arrays = e:transform(path, {{sparse = true}})
                arrays.x = e:transform(path)
                T.save('{folder}/a.npz', arrays)""")
            got = {name: torch.from_numpy(a) for name, a in np.load(f"{folder}/a.npz").items()}
        bins = KBinsDiscretizer(7, quantile_method="linear")
        hasher = FeatureHasher(9, input_type="string", alternate_sign=False)
        want = [StandardScaler().fit_transform(x[:, None])]
        want += [OneHotEncoder().fit_transform(words[:, None]).toarray()]
        want += [bins.fit_transform(x[:, None]).toarray()]
        want += [hasher.transform([f"w={word}"] for word in words).toarray()]
        np.testing.assert_allclose(got["x"], np.hstack(want), atol=1e-6)
        sparse = torch.sparse_csr_tensor(got["indptr"], got["indices"], got["data"], tuple(got["shape"]))
        self.assertTrue(torch.equal(sparse.to_dense(), got["x"]))

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, **columns):
        pa.csv.write_csv(pa.table(columns), self.folder / f"{name}.csv")
        lua(f"{name} = '{self.folder}/{name}.csv'")

    def matrix(self, call):
        lua(f"local F, exact = T.features, {{dtype = 'float64'}} T.save('{self.folder}/x.npy', {call})")
        return np.load(self.folder / "x.npy")

    def test_target(self):
        rng = np.random.default_rng(2)
        keys = rng.zipf(1.5, 3000).clip(max=200).astype(float)
        keys[rng.random(3000) < 0.05] = np.nan
        later = np.array([1, 2, 150, 999, np.nan])
        folds = np.floor(np.arange(1, 3001) * 0.6180339887498949 % 1 * 5)
        self.write("later", k=later, spare=np.zeros(5))
        for kind, labels in ("continuous", rng.normal(size=3000)), ("binary", rng.random(3000) < 0.3):
            self.write("train", k=keys, y=labels)
            theirs = TargetEncoder(smooth=7.0, target_type=kind)
            ours = "F.encoder{F.target('k', {label = 'y', smooth = 7})}"
            want = theirs.fit(keys[:, None], labels).transform(later[:, None])
            np.testing.assert_allclose(self.matrix(f"{ours}:fit(train):transform(later, exact)"), want, atol=1e-12)
            found = self.matrix(f"{ours}:fit_transform(train, exact)")
            for own in (folds == fold for fold in range(5)):
                want = theirs.fit(keys[~own, None], labels[~own]).transform(keys[own, None])
                np.testing.assert_allclose(found[own], want, atol=1e-12)

    def test_tfidf(self):
        rng = np.random.default_rng(3)
        train, later = random_documents(rng, 400), random_documents(rng, 50) + ["unseen words"]
        self.write("train", doc=train, spare=np.zeros(400))
        self.write("later", doc=later, spare=np.zeros(51))
        for ours, options in [
            ("", {}),
            ("ngrams = 3, min_count = 2", {"ngram_range": (1, 3), "min_df": 2}),
            ("max_size = 2", {"max_features": 2}),
            ("pattern = '[^ ]+'", {"token_pattern": "[^ ]+"}),
        ]:
            theirs = TfidfVectorizer(**options).fit(train)
            found = self.matrix(f"F.encoder{{F.tfidf('doc', {{{ours}}})}}:fit(train):transform(later, exact)")
            np.testing.assert_allclose(found, theirs.transform(later).toarray(), atol=1e-14)

    def test_robust_scaling(self):
        rng = np.random.default_rng(4)
        columns = {"a": rng.standard_cauchy(1001), "b": rng.integers(0, 9, 1001), "c": rng.random(1001) // 0.9 * 3}
        self.write("train", **columns)
        found = self.matrix("F.encoder{F.numeric({'a', 'b', 'c'}, {scale = 'robust'})}:fit_transform(train, exact)")
        np.testing.assert_allclose(found, RobustScaler().fit_transform(np.column_stack([*columns.values()])), atol=1e-12)

    def test_scipy(self):
        self.write("train", doc=random_documents(np.random.default_rng(5), 70_000), n=np.arange(70_000))
        saved, written, encoder = (self.folder / name for name in ("a.npz", "b.npz", "e.json"))
        lua(f"""local e = T.features.encoder{{T.features.tfidf 'doc', T.features.numeric 'n'}}:fit(train)
            e:save '{encoder}' T.save('{saved}', e:transform(train, {{sparse = true}}))""")
        want = self.matrix(f"F.load '{encoder}':transform(train)")
        subprocess.run([f"{BUILD}/lutensor", "encode", "--sparse", encoder, self.folder / "train.csv", "-o", written], check=True)
        for path in saved, written:
            rows = scipy.sparse.load_npz(path)
            rows.check_format(full_check=True)
            np.testing.assert_array_equal(rows.toarray(), want, strict=True)
        theirs = scipy.sparse.random_array((300, 40), density=0.1, format="csr", rng=6)
        scipy.sparse.save_npz(saved, theirs)
        np.testing.assert_array_equal(self.matrix(f"T.dense(T.load '{saved}')"), theirs.toarray())
        np.testing.assert_allclose(self.matrix(f"T.matmul(T.load '{saved}', T.range(40))"), theirs @ np.arange(1, 41))
