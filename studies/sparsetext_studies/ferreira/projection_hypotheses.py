"""Changes to Ferreira and Figueiredo's protocol that might let projection beat all the features."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import normalize

from sparsetext._types import Floats, Sparse
from sparsetext.data import Corpus
from sparsetext.l2svm import svm_on_gram
from sparsetext.records.experiment import Experiment, Row, run_rng
from sparsetext_studies.ferreira import protocol as paper

MATRIX = "achlioptas"
C_GRID = (0.01, 0.1, 1, 10, 100)
CAPS = (3, 10, 30, 100, 300, 1000, 20000)
COPIES = (1, 3)


def add_distractors(X: Sparse, copies: int, rng: np.random.Generator) -> Sparse:
    """X beside copies of its columns dealt out to random documents, with rows of unit length."""
    extra, n = sparse.hstack([X] * copies, format="coo"), X.shape[0]
    rows = (rng.permutation(n)[extra.row] + rng.integers(n, size=extra.shape[1])[extra.col]) % n
    dealt = sparse.coo_array((extra.data, (rows, extra.col)), shape=extra.shape)
    return normalize(sparse.hstack([X, dealt], format="csr"))


def _fit(gram: Floats, split: paper.Split, **options: Any) -> Row:
    n = len(split.y_train)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = svm_on_gram(gram[:n], split.y_train, **options)
    error = 100 * (1 - svm.score(gram[n:], split.y_test))
    return {"error": error, "C": svm.C, "iterations": svm.n_iter_[0]}


def _solver_changes(gram: Floats, split: paper.Split) -> Iterator[tuple[str, float, Row]]:
    for C in C_GRID:
        yield "C", C, _fit(gram, split, C=C)
    training = gram[: len(split.y_train)], split.y_train
    search = GridSearchCV(svm_on_gram(*training), {"C": C_GRID}, cv=5, refit=False).fit(*training)
    yield "tuned", 0, _fit(gram, split, **search.best_params_)
    for cap in CAPS:
        yield "cap", cap, _fit(gram, split, max_iter=cap)


def measure(corpus: Corpus, run: int, dataset: str) -> list[Row]:
    """Each condition with all features, and projected to both ends of the recommended range."""

    def grams(X: Sparse, n: int) -> Iterator[tuple[Row, Floats]]:
        yield {"method": "full", "m": X.shape[1]}, paper.gram_matrix(X, n)
        Z = paper.project(X, paper.GRIDS[dataset][-1], MATRIX, dataset, run)
        for m, gram in paper.nested_grams(Z, n, paper.RECOMMENDED[dataset]):
            yield {"method": MATRIX, "m": m}, gram

    split, few = paper.paper_split(corpus, run), paper.paper_split(corpus, run, per_class=5)
    X, n, rng = split.X, len(split.y_train), run_rng(run, "distractors", dataset)
    data_changes = [
        ("documents", 10, few, few.X),
        ("standardised first", 0, split, paper.standardise(X, n)),
        *(("distractors", copies, split, add_distractors(X, copies, rng)) for copies in COPIES),
    ]
    return [
        {"condition": condition, "level": level, **space, **result}
        for space, gram in grams(X, n)
        for condition, level, result in _solver_changes(gram, split)
    ] + [
        {"condition": condition, "level": level, **space, **_fit(gram, part)}
        for condition, level, part, changed in data_changes
        for space, gram in grams(changed, len(part.y_train))
    ]


EXPERIMENT = Experiment(
    name="projection_hypotheses",
    title="Projection against all features under other C, iteration caps and data",
    corpora=paper.DATASETS,
    settings=tuple({"dataset": name} for name in ("example2", "example1", "dexter", "spambase")),
    prepare=paper.load_dataset,
    measure=measure,
    keys=("condition", "level", "method", "m"),
    # The solver's path, and a near tie between two values of C, depend on rounding.
    tolerances={"error": paper.ERROR_TOLERANCE, "C": None, "iterations": None},
    parameters={"matrix": MATRIX, "m": paper.RECOMMENDED, "C": C_GRID, "caps": CAPS},
)
