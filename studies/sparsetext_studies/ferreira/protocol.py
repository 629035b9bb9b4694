"""The protocol of Ferreira and Figueiredo's section 4.1: its splits, matrices and classifier."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.utils.extmath import safe_sparse_dot

from sparsetext._checks import as_sparse
from sparsetext._types import Array, Floats, Indices, Matrix, Sparse
from sparsetext.data import Corpus, corpus_once, draw_per_class
from sparsetext.l2svm import dual_solution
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
_FEW_COLUMNS, _ROWS_SAMPLED, _SPARSE_SHARE = 64, 20, 0.02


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
    """`svm_mistakes` for the training rows, then the test rows."""
    n = len(split.y_train)
    return fit_and_test(gram_matrix(X[:n], n), X, split, C)[1]


def fit_and_test(gram: Floats, X: Matrix, split: Split, C: float = 1.0) -> tuple[Floats, Array]:
    """αᵢyᵢ from the training rows' Gram matrix, and the mistakes of its w on X's test rows."""
    n, (duals, bias) = len(gram), fit_svm(gram, split.y_train, C)
    return duals, wrong_side(X[n:] @ (duals @ X[:n]) + bias, split)


def fit_svm(gram: Floats, y: Array, C: float = 1.0) -> tuple[Floats, float]:
    """αᵢyᵢ for every training document, and b. LIBSVM's own `predict` is slower than a product."""
    (support, alphas, biases), duals = dual_solution(gram, y, C), np.zeros(len(gram))
    duals[support] = alphas[0]
    return duals, biases[0]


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
    """The inner products of every row with the first n, in whichever storage is quicker."""
    if X.shape[1] <= _FEW_COLUMNS:
        # Without the copy NumPy computes half and mirrors it, which takes longer than the product.
        X = X.toarray() if sparse.issparse(X) else X
        return X @ X[:n].T.copy()
    if not sparse.issparse(X) and np.mean(X[:_ROWS_SAMPLED] != 0) < _SPARSE_SHARE:
        X = as_sparse(X)
    return safe_sparse_dot(X, X[:n].T, dense_output=True)


def nested_grams(
    Z: Floats, n: int, grid: Sequence[int], *, rescale: bool = True
) -> Iterator[tuple[int, Floats]]:
    """`gram_matrix` for each m of a rising grid, from one projection Z to at least the largest.

    The first m of M coordinates, times √(M/m), are a projection to m dimensions. Columns that
    were scaled one by one need no such factor: pass `rescale=False`.
    """
    total: Floats | float = 0.0
    for start, m in zip((0, *grid), grid, strict=False):
        gram = gram_matrix(Z[:, start:m], n)
        total = np.add(total, gram, out=gram)
        yield m, total * (Z.shape[1] / m) if rescale else total


def nested_mistakes(
    Z: Floats, split: Split, grid: Sequence[int], factors: Floats | None = None
) -> Iterator[tuple[int, Array]]:
    """`svm_mistakes` for each of `nested_grams`, of Z or of its columns times `factors`."""
    n, ms = len(split.y_train), np.array(grid)[:, None]
    train = Z[:n] if factors is None else Z[:n] * factors
    grams = nested_grams(train, n, grid, rescale=factors is None)
    fits = [fit_svm(gram, split.y_train) for _, gram in grams]
    duals, biases = map(np.array, zip(*fits, strict=True))
    # A row for each m, of weights for Z's own columns: one product then scores them all.
    squares = Z.shape[1] / ms if factors is None else factors**2
    weights = (duals @ Z[:n]) * squares * (np.arange(Z.shape[1]) < ms)
    return zip(grid, wrong_side(weights @ Z[n:].T + biases[:, None], split), strict=True)


def standardise(X: Matrix, n: int) -> Matrix:
    """Each column over its standard deviation in the first n rows, if it has any, and else zero.

    Means are left in, which keeps X sparse: an SVM with a free bias ignores a common shift.
    """
    variance = StandardScaler(with_mean=False).fit(X[:n]).var_
    scale = np.divide(1, np.sqrt(variance), out=np.zeros_like(variance), where=variance > 0)
    return X @ sparse.diags_array(scale, format="csr")
