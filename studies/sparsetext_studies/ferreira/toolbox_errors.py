"""Ferreira and Figueiredo's Figures 1 to 5 with the defaults of their toolbox (chapter 11).

Its SVMs map every column of their input to [−1, 1] first. The splits and the matrices are those
of `projection_errors`.
"""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import linalg, sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from sparsetext._types import Array, Floats, Matrix
from sparsetext.data import Corpus
from sparsetext.records.experiment import Experiment, Row
from sparsetext_studies.ferreira import projection_errors as plain
from sparsetext_studies.ferreira import protocol as paper
from sparsetext_studies.ferreira.ensemble import ensemble_mistakes
from sparsetext_studies.mistakes import UNCOMPARED, error_columns

MATRIX = "achlioptas"
# The toolbox's LIBSVM draws its C from 1 and these.
OTHER_C = (10, 100, 1000)
# LIBLINEAR's dual solver, in the early versions whose cap is the paper's.
LIBLINEAR = {"loss": "squared_hinge", "C": 1, "tol": 0.1, "max_iter": 20_000}
# The factorisation takes long vectors first. Lengthening by a power of 2 rounds nothing.
_PRIORITY = 8.0


def column_scaling(train: Matrix) -> tuple[Floats, Floats]:
    """The factor and then the shift that make each column span [−1, 1], or make it 0."""
    low, high = train.min(axis=0), train.max(axis=0)
    if sparse.issparse(train):
        low, high = low.toarray().ravel(), high.toarray().ravel()
    factor = np.divide(2, high - low, out=np.zeros(len(low)), where=high > low)
    return factor, factor * (low + high) / 2


def scale_columns(X: Matrix, n: int) -> tuple[Matrix, Floats]:
    """S and c such that S − c is X under the `column_scaling` of its first n rows.

    The shift c is kept apart, so that S is as sparse as X. An SVM with a free bias ignores it.
    """
    factor, shift = column_scaling(X[:n])
    scaled = X @ sparse.diags_array(factor, format="csr") if sparse.issparse(X) else X * factor
    return scaled, shift


def liblinear_duals(gram: Floats, y: Array, seed: int, first: Array) -> tuple[Floats, float, int]:
    """LIBLINEAR's w as a combination of the training documents, its bias, and its iterations.

    Its dual solver uses only inner products. So it takes the same steps on the coordinates from a
    Cholesky factor of the Gram matrix, which are far fewer than a shifted document's non-zeros.
    Most steps read support vectors, so the likely ones, marked `first`, get the shortest rows.
    """
    priority, duals = np.where(first, _PRIORITY, 1.0), np.zeros(len(y))
    factor, pivots, rank, _ = linalg.lapack.dpstrf(gram * priority * priority[:, None], lower=True)
    order = pivots - 1
    factor = np.tril(factor[:, :rank]) / priority[order, None]
    svm = LinearSVC(dual=True, random_state=seed, **LIBLINEAR)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(factor[np.argsort(order)], y)
    duals[order[:rank]] = linalg.solve_triangular(factor[:rank].T, svm.coef_[0])
    return duals, svm.intercept_[0], svm.n_iter_


def interior_point_mistakes(X: Matrix, split: paper.Split, Cs: Sequence[float]) -> Iterator[Array]:
    """For each C, the mistakes of the classifier that LIBSVM converges to, found by Clarabel.

    On SpamBase, whose classes overlap, LIBSVM takes minutes for one fit with a large C.
    """
    import cvxpy as cp

    n, w, b = len(split.y_train), cp.Variable(X.shape[1]), cp.Variable()
    hinge = cp.sum(cp.pos(1 - cp.multiply(split.y_train, X[:n] @ w + b)))
    penalty = cp.Parameter(nonneg=True)
    problem = cp.Problem(cp.Minimize(hinge + penalty * cp.sum_squares(w)))
    for C in Cs:
        penalty.value = 1 / (2 * C)
        # Without refinement it reaches the same tolerances, sooner.
        problem.solve(cp.CLARABEL, iterative_refinement_enable=False)
        yield np.sign(X[n:] @ w.value + b.value) != split.y_test


def shifted_gram(gram: Floats, scaled: Matrix, shift: Floats) -> Floats:
    """The `gram_matrix` of S − c, from that of S."""
    along = scaled @ shift
    return gram - along[:, None] - along[: gram.shape[1]] + shift @ shift


def liblinear_mistakes(
    gram: Floats, scaled: Matrix, shift: Floats, split: paper.Split, seed: int, first: Array
) -> tuple[Array, int]:
    """LIBLINEAR's mistakes on S − c, and its iterations. `gram` is that of S's training rows."""
    n = len(gram)
    shifted = shifted_gram(gram, scaled[:n], shift)
    duals, bias, steps = liblinear_duals(shifted, split.y_train, seed, first)
    w = duals @ scaled[:n] - duals.sum() * shift
    return paper.wrong_side(scaled[n:] @ w - shift @ w + bias, split), steps


def _mistakes(split: paper.Split, dataset: str, run: int) -> Iterator[tuple[Row, Array]]:
    (n, d), grid = split.X_train.shape, paper.GRIDS[dataset]
    low, high = paper.RECOMMENDED[dataset]

    def keys(method: str, m: int, C: int = 1, **more: str | int) -> Row:
        return {"learner": "libsvm", "C": C, "method": method, "m": m} | more

    def all_learners(
        method: str, m: int, gram: Floats, scaled: Matrix, shift: Floats
    ) -> Iterator[tuple[Row, Array]]:
        duals, wrong = paper.fit_and_test(gram, scaled, split)
        yield keys(method, m), wrong
        if dataset == "spambase":
            solved = zip(OTHER_C, interior_point_mistakes(scaled, split, OTHER_C), strict=True)
            yield from ((keys(method, m, C, solver="clarabel"), wrong) for C, wrong in solved)
        elif abs(duals).max() < 1:  # No αᵢ is at its limit C, so a larger C changes nothing.
            yield from ((keys(method, m, C), wrong) for C in OTHER_C)
        else:
            for C in OTHER_C:
                yield keys(method, m, C), paper.fit_and_test(gram, scaled, split, C)[1]
        wrong, steps = liblinear_mistakes(gram, scaled, shift, split, run, duals != 0)
        yield keys(method, m, learner="liblinear", iterations=steps), wrong

    words, shift = scale_columns(split.X, n)
    yield from all_learners("full", d, paper.gram_matrix(words[:n], n), words, shift)
    for method in paper.MATRICES:
        Z = paper.projected_split(split, method, dataset, run)
        if method != MATRIX:
            for m, wrong in paper.nested_mistakes(Z, split, grid, column_scaling(Z[:n])[0]):
                yield keys(method, m), wrong
            continue
        Z, shift = scale_columns(Z, n)
        for m, gram in paper.nested_grams(Z[:n], n, grid, rescale=False):
            if low <= m <= high:
                yield from all_learners(method, m, gram, Z[:, :m], shift[:m])
            else:
                yield keys(method, m), paper.fit_and_test(gram, Z[:, :m], split)[1]
    for method, m, kept in plain.selections(split, dataset, run, words):
        yield keys(method, m), paper.row_mistakes(scale_columns(kept, n)[0], split)
    for m in grid if dataset == "dexter" else ():
        yield keys("ensemble", m), ensemble_mistakes(words, split, m, run, C=1.0)


def measure(corpus: Corpus, run: int, dataset: str) -> list[Row]:
    """Every method with LIBSVM at C = 1; the other learners over the recommended range of m."""
    split, (_, test) = paper.paper_split(corpus, run), paper.split_rows(corpus, run)
    return [
        keys | error_columns(wrong, keys["method"], test)
        for keys, wrong in _mistakes(split, dataset, run)
    ]


EXPERIMENT = Experiment(
    name="toolbox_errors",
    title="Ferreira and Figueiredo's Figures 1-5, with their toolbox's scaling",
    corpora=paper.DATASETS,
    settings=tuple({"dataset": name} for name in ("example2", "example1", "dexter", "spambase")),
    prepare=paper.load_dataset,
    measure=measure,
    keys=("learner", "C", "method", "m"),
    # The number of LIBLINEAR's iterations depends on rounding.
    tolerances={"error": paper.ERROR_TOLERANCE, "iterations": None, "solver": None} | UNCOMPARED,
    parameters=plain.PARAMETERS | {"other_C": OTHER_C, "liblinear": LIBLINEAR},
    from_paper=True,
)
