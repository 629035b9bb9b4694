"""The protocol of Ferreira and Figueiredo's section 4.1: its splits, matrices and classifier."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.utils.extmath import safe_sparse_dot

from sparsetext._types import Array, Floats, Indices, Matrix, Sparse
from sparsetext.data import Corpus, corpus_once, draw_per_class
from sparsetext.l2svm import svm_on_gram
from sparsetext.projection import RandomProjection
from sparsetext.records.experiment import Setting, once_in_task, run_rng, run_seed

TRAIN_PER_CLASS = {"example1": 500, "example2": 5, "dexter": 100, "spambase": 500}
DATASETS = tuple(TRAIN_PER_CLASS)
MATRICES = ("gaussian", "bernoulli", "achlioptas", "li_n", "li_sqrt")
# Each grid holds the paper's m̂_R and m̂_G, and both ends of its recommended range.
GRIDS = {
    "example1": (100, 175, 253, 436, 650, 872, 1308, 1744, 2000, 2180, 3000, 4000),
    "example2": (100, 175, 247, 429, 650, 858, 1287, 1716, 2000, 2145, 3000, 4000),
    "dexter": (200, 350, 505, 878, 1300, 1756, 2000, 2634, 3000, 3512, 4400, 5000),
    "spambase": (5, 10, 14, 17, 20, 25, 30, 35, 40, 45, 50, 54),
}
# Where the paper reports an improvement: about 2 m̂_G to 5 m̂_G, and from 40 on SpamBase.
RECOMMENDED = {
    "example1": (872, 2180),
    "example2": (858, 2145),
    "dexter": (1756, 4400),
    "spambase": (40, 54),
}
# Rounding can move a test document across the boundary, and one of Dexter's is a third of a point.
ERROR_TOLERANCE = 0.7


class Split(NamedTuple):
    """Sparse rows of unit length (an empty document stays empty), and labels ±1."""

    X_train: Sparse
    y_train: Array
    X_test: Sparse
    y_test: Array

    @property
    def X(self) -> Sparse:
        """The training rows, then the test rows."""
        return sparse.vstack([self.X_train, self.X_test], format="csr")


def load_dataset(setting: Setting) -> Corpus:
    """The corpus that a setting names."""
    return corpus_once(setting["dataset"])


def split_rows(corpus: Corpus, run: int, per_class: int | None = None) -> tuple[Indices, Indices]:
    """The positions in the corpus of one run's training and test documents.

    Training documents are drawn from the publisher's training set, the paper's number of each
    class unless `per_class` is given; Example2 has only its ten. The test set is the publisher's
    (for Dexter, the validation set). SpamBase has none, so 500 more of each class are drawn.
    """
    if corpus.name not in DATASETS:
        raise ValueError(f"The paper has no split of {corpus.name!r}, only of {DATASETS}.")
    rng, y = run_rng(run, "split", corpus.name), corpus.labels
    pool = np.arange(len(y)) if corpus.parts is None else np.flatnonzero(corpus.parts == "train")
    train = pool[draw_per_class(y[pool], per_class or TRAIN_PER_CLASS[corpus.name], rng)]
    if corpus.parts is not None:
        return train, np.flatnonzero(corpus.parts != "train")
    rest = np.setdiff1d(pool, train)
    return train, rest[draw_per_class(y[rest], TRAIN_PER_CLASS[corpus.name], rng)]


def paper_split(corpus: Corpus, run: int, per_class: int | None = None) -> Split:
    """The documents of `split_rows`, for example `paper_split(corpus_once("dexter"), run)`."""
    train, test = split_rows(corpus, run, per_class)
    X, y = normalize(corpus.matrix), corpus.labels
    return Split(X[train], y[train], X[test], y[test])


def svm_mistakes(gram: Floats, split: Split, C: float = 1.0) -> Array:
    """Which test documents LIBSVM gets wrong.

    `gram` has a row for each training document, then for each test document, and holds their
    inner products with the training documents.
    """
    n = len(split.y_train)
    duals, bias = fit_svm(gram[:n], split.y_train, C)
    return wrong_side(gram[n:] @ duals + bias, split)


def row_mistakes(X: Matrix, split: Split, C: float = 1.0) -> Array:
    """`svm_mistakes` for the training rows, then the test rows. It scores the latter with w."""
    n = len(split.y_train)
    duals, bias = fit_svm(gram_matrix(train := X[:n], n), split.y_train, C)
    return wrong_side(X[n:] @ (duals @ train) + bias, split)


def fit_svm(gram: Floats, y: Array, C: float = 1.0) -> tuple[Floats, float]:
    """αᵢyᵢ for every training document, and b. LIBSVM's own `predict` is slower than a product."""
    svm, duals = svm_on_gram(gram, y, C), np.zeros(len(gram))
    duals[svm.support_] = svm.dual_coef_[0]
    return duals, svm.intercept_[0]


def wrong_side(scores: Floats, split: Split) -> Array:
    """Which test documents these values of w·x + b misclassify."""
    return (scores >= 0) != (split.y_test == split.y_train.max())


def svm_error(gram: Floats, split: Split, C: float = 1.0) -> float:
    """`svm_mistakes` as an error in per cent."""
    return 100 * float(np.mean(svm_mistakes(gram, split, C)))


def named_projection(
    method: str, m: int, d: int, seed: int | np.random.Generator
) -> RandomProjection:
    """The m×d projection that one of `MATRICES` names."""
    kind, s = {"li_n": ("li", d), "li_sqrt": ("li", None)}.get(method, (method, None))
    return RandomProjection(m, kind, s, seed)


def project(X: Matrix, m: int, method: str, dataset: str, run: int) -> Floats:
    """X under one run's random matrix; `method` is one of `MATRICES`."""
    seed = run_seed(run, "matrix", dataset, method)
    return named_projection(method, m, X.shape[1], seed).fit_transform(X)


def projected_split(split: Split, method: str, dataset: str, run: int) -> Floats:
    """`project` of a run's split, to the largest m of the grid. Both protocols use the one draw."""
    return once_in_task(method, lambda: project(split.X, GRIDS[dataset][-1], method, dataset, run))


def gram_matrix(X: Matrix, n: int) -> Floats:
    """The inner products of every row with the first n."""
    return safe_sparse_dot(X, X[:n].T, dense_output=True)


def nested_grams(
    Z: Floats, n: int, grid: Sequence[int], *, rescale: bool = True
) -> Iterator[tuple[int, Floats]]:
    """`gram_matrix` for each m of a rising grid, from one projection Z to at least the largest.

    The first m of M coordinates, times √(M/m), are a projection to m dimensions. Columns that
    were scaled one by one need no such factor: pass `rescale=False`.
    """
    total = np.zeros((len(Z), n))
    for start, m in zip((0, *grid), grid, strict=False):
        total += (gram := gram_matrix(Z[:, start:m], n))
        yield m, np.multiply(total, Z.shape[1] / m if rescale else 1, out=gram)


def nested_mistakes(
    Z: Floats, split: Split, grid: Sequence[int], factors: Floats | None = None
) -> Iterator[tuple[int, Array]]:
    """`svm_mistakes` for each of `nested_grams`, of Z or of its columns times `factors`.

    It scores the test rows with w, which spares their inner products and their scaling.
    """
    n = len(split.y_train)
    train = Z[:n] if factors is None else Z[:n] * factors
    for m, gram in nested_grams(train, n, grid, rescale=factors is None):
        duals, bias = fit_svm(gram, split.y_train)
        w = (duals @ train[:, :m]) * (Z.shape[1] / m if factors is None else factors[:m])
        yield m, wrong_side(Z[n:, :m] @ w + bias, split)


def standardise(X: Matrix, n: int) -> Matrix:
    """Each column over its standard deviation in the first n rows, if it has any, and else zero.

    Means are left in, which keeps X sparse: an SVM with a free bias ignores a common shift.
    """
    variance = StandardScaler(with_mean=False).fit(X[:n]).var_
    scale = np.divide(1, np.sqrt(variance), out=np.zeros_like(variance), where=variance > 0)
    return X @ sparse.diags_array(scale, format="csr")
