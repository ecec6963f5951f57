"""Fitting and transforming a million rows, beside polars and scikit-learn.

Every side gives a float32 matrix, or sparse rows. frame_inputs.py has the tables.
"""

import functools

import numpy as np
import polars as pl

import frame_inputs
from cases import SHAPE, around, group
from inputs import INPUTS

PEERS = ("polars", "scikit-learn")

FEW = around(shape=(1_000_000,), dtype="text", data="few", dim=1)
KEYED = FEW.vary(data=["many"], dtype=["int64"])
DOCUMENTS = around(shape=(100_000,), dtype="text", data="many", dim=1)


@functools.cache
def visits(case):
    """The events and the notes side by side, with gaps in a tenth of `w`."""
    events = frame_inputs.events(case)
    with_gaps = pl.when(pl.col("n") % 10 > 0).then(pl.col("v").exp())
    return events.with_columns(frame_inputs.notes(case), w=with_gaps).drop("at", "digits")


@functools.cache
def reviews(case):
    """Each has 30 words, from 50,000 whose frequencies fall as in a language."""
    rng, rows = np.random.default_rng(5), case.shape[0]
    ranks = np.exp(rng.uniform(0, np.log(50_000), rows * 30)).astype(np.int64)
    words = "Wo" + pl.Series(ranks).cast(pl.String)
    return pl.DataFrame({"text": words.reshape((rows, 30)).arr.join(" ")})


INPUTS |= {"visits": visits, "reviews": reviews}


def ours(steps, derive=None, table="visits", options=""):
    recipe = f", {{derive = function(r) return {derive} end}}" if derive else ""
    return f"local F = T.features\nF.encoder({{{steps}}}{recipe}):fit_transform({table}{options})"


def matrix(expressions, table="visits"):
    return f"{table}.lazy().select({expressions}).cast(pl.Float32).collect().to_numpy()"


def transformed(transformer, *columns):
    return f"sk.{transformer}.fit_transform(visits.select({columns})).astype('float32', copy=False)"


def standard(expression):
    return f"(({expression}) - ({expression}).mean()) / ({expression}).std(0)"


row = group("encoder_steps", "encoders", PEERS)

SMOOTHED = "(pl.col('v').sum().over('key') + 10 * pl.col('v').mean()) / (pl.len().over('key') + 10)"
TARGET = "sk.TargetEncoder(smooth=10.0, target_type='continuous')"
row(
    "target",
    KEYED,
    "T.features.encoder{T.features.target('key', {label = 'v'})}:fit(visits):transform(visits)",
    matrix(SMOOTHED),
    f"{TARGET}.fit(visits[['key']], visits['v']).transform(visits[['key']])",
)
FOLDS = """fold = (pl.int_range(1, pl.len() + 1) * 0.6180339887498949 % 1 * 5).cast(pl.Int8)
label, labelled = pl.col('v'), pl.len()
overall = (label.sum() - label.sum().over('f')) / (labelled - labelled.over('f'))
total = label.sum().over('key') - label.sum().over('key', 'f')
members = labelled.over('key') - labelled.over('key', 'f')
"""
row(
    "target by folds",
    KEYED,
    ours("F.target('key', {label = 'v'})"),
    FOLDS + matrix("(total + 10 * overall) / (members + 10)", "visits.with_columns(f=fold)"),
    f"{TARGET}.fit_transform(visits[['key']], visits['v'])",
    answer=SHAPE,  # scikit-learn has other folds
)
row("count", KEYED, ours("F.count 'key'"), matrix("pl.len().over('key')"), None)
TURN = "(pl.col('n') * (2 * np.pi / 24))"
row("cyclic", FEW, ours("F.cyclic('n', {period = 24})"), matrix(f"s={TURN}.sin(), c={TURN}.cos()"), None)
BOTH = "pl.col('v', 'n')"
row(
    "robust",
    FEW,
    ours("F.numeric({'v', 'n'}, {scale = 'robust'})"),
    matrix(f"({BOTH} - {BOTH}.median()) / ({BOTH}.quantile(0.75, 'linear') - {BOTH}.quantile(0.25, 'linear'))"),
    transformed("RobustScaler()", "v", "n"),
)
for impute in ("mean", "median"):
    FILLED = f"pl.col('w').fill_null(pl.col('w').{impute}().over('key')).fill_null(pl.col('w').{impute}())"
    row(
        f"impute by a group's {impute}",
        KEYED,
        ours(f"F.numeric('w', {{by = 'key', impute = '{impute}', scale = 'none'}})"),
        matrix(FILLED),
        None,
    )
row(
    "indicator",
    FEW,
    ours("F.numeric('w', {indicator = true})"),
    matrix(f"({standard('pl.col(%r)' % 'w')}).fill_null(0), gap=pl.col('w').is_null()"),
    None,
)
KINDS = frame_inputs.spelled(np.arange(8), "text").to_list()
row(
    "given categories",
    FEW,
    ours("F.one_hot('kind', {categories = {%s}})" % ", ".join(map(repr, KINDS))),
    matrix(f"(pl.col('kind') == kind).alias(kind) for kind in {KINDS}"),
    transformed(f"OneHotEncoder(categories=[{KINDS}], sparse_output=False, dtype='float32')", "kind"),
)
WEIGHTS = r"""terms = reviews.lazy().with_row_index().select('index', t=pl.col('text').str.to_lowercase().str.extract_all(r'\b\w\w+\b'))
counted = terms.explode('t').group_by('index', 't').len().with_columns(id=pl.col('t').rank('dense'))
weighed = counted.with_columns(w=pl.col('len') * (((1 + len(reviews)) / (1 + pl.len().over('id'))).log() + 1))
weighed.sort('index', 'id').select(pl.col('w') / (pl.col('w') ** 2).sum().over('index').sqrt()).collect()"""
TFIDF = "sk.TfidfVectorizer(dtype=np.float32, ngram_range=(1, %d)).fit_transform(reviews['text']).sorted_indices().data"
row("tfidf", DOCUMENTS, ours("F.tfidf 'text'", None, "reviews", ", {sparse = true}") + ".data", WEIGHTS, TFIDF % 1)
row("tfidf of pairs", DOCUMENTS, ours("F.tfidf('text', {ngrams = 2})", None, "reviews", ", {sparse = true}") + ".data", None, TFIDF % 2)

row = group("encoder_recipes", "encoders", PEERS)
TEXT = FEW.vary(data=["many"])
SUM = "(pl.col('n') + pl.col('v').abs() + 1).log()"
row("arithmetic", FEW, ours("F.numeric 'z'", "{z = (r.n + r.v:abs() + 1):log()}"), matrix(standard(SUM)), None)
row(
    "extract",
    TEXT,
    ours("F.one_hot 'z'", r"{z = r.line:extract [[, (\w+)]]}"),
    r"visits['line'].str.extract(r', (\w+)').to_dummies().cast(pl.Float32).to_numpy()",
    None,
)
row(
    "paste",
    TEXT,
    ours("F.count 'z'", "{z = T.paste({r.key, r.kind}, '/')}"),
    matrix("pl.len().over(pl.concat_str('key', 'kind', separator='/'))"),
    None,
)
HOUR = "visits.select(h=pl.col('stamp').str.to_datetime('%F %T').dt.hour() * (2 * np.pi / 24))"
row(
    "time",
    TEXT,
    ours("F.cyclic('z', {period = 24})", "{z = T.time(r.stamp):hour()}"),
    matrix("s=pl.col('h').sin(), c=pl.col('h').cos()", HOUR),
    None,
)
