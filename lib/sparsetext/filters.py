"""Filters: scores that judge each feature on its own (Chapter 3)."""

import warnings
from collections.abc import Iterator
from functools import reduce
from typing import Literal

import numpy as np
from scipy import sparse
from sklearn.utils import check_X_y
from sklearn.utils.sparsefuncs import mean_variance_axis

from sparsetext._checks import check_choice, check_count, check_labelled, encode_labels
from sparsetext._types import Array, Floats, Indices, Matrix, Sparse

_NEARLY_ALL = 0.9


def chi2_scores(X: Matrix, y: Array, combine: Literal["max", "mean", "sum"] = "max") -> Floats:
    """Pearson's χ² on the 2×2 table of a term's presence against membership of a class.

    With A and B documents that hold the term inside and outside the class, and C and D that do
    not, χ² = n (AD − BC)² / ((A + B)(C + D)(A + C)(B + D)). A term in every document, or in
    none, scores 0. This is not `sklearn.feature_selection.chi2`, which compares summed counts.
    It warns if X is mostly dense, since presence then says nothing.

    See Chapter 3, and Yang and Pedersen (1997), "A comparative study on feature selection in text
    categorization".

    Parameters
    ----------
    X : array or sparse matrix of shape (n, d)
        A term is present where its entry is not zero.
    y : array of shape (n,)
        Class labels.
    combine : "max", "mean" or "sum"
        How the classes' statistics become one score; "mean" weights them by class size.

    Examples
    --------
    >>> chi2_scores([[2, 1], [1, 0], [0, 1], [0, 0]], ["a", "a", "b", "b"])
    array([4., 0.])
    """
    check_choice("combine", combine, ("max", "mean", "sum"))
    X, _, codes = check_labelled(X, y)
    if is_mostly_dense(X):
        warnings.warn(
            "Most features are non-zero in nearly every document, so their presence says almost "
            "nothing, and χ² cannot rank them. Use fisher_ratio, which reads the values.",
            stacklevel=2,
        )
    return weighted_chi2(X, codes, np.ones(len(codes)), combine)


def weighted_chi2(X: Sparse, codes: Indices, repeats: Floats, combine: str = "max") -> Floats:
    """`chi2_scores` of checked data, where each document counts `repeats` times (Chapter 3)."""
    n, present = repeats.sum(), X.astype(bool).T
    holding = present @ repeats  # A + B
    scores = np.zeros(X.shape[1])
    for code, size in enumerate(np.bincount(codes, repeats)):  # size = A + C
        inside = present[:, codes == code] @ repeats[codes == code]  # A
        margins = holding * (n - holding) * (size * (n - size))
        statistic = n * (n * inside - size * holding) ** 2 / np.where(margins > 0, margins, np.inf)
        if combine == "max":
            np.maximum(scores, statistic, out=scores)
        else:
            scores += statistic * (size / n if combine == "mean" else 1)
    return scores


def is_mostly_dense(X: Sparse) -> bool:
    """Whether most features that occur are in nearly every document, so that χ² cannot judge."""
    holding = np.bincount(X.indices)
    return bool(2 * np.sum(holding >= _NEARLY_ALL * X.shape[0]) > np.count_nonzero(holding))


def fisher_ratio(X: Matrix, y: Array) -> Floats:
    """The gap between two classes' means in units of their spread: `|μ₀ − μ₁| / √(σ₀² + σ₁²)`.

    Variances divide by the class size. Beyond two classes the score is the largest over pairs.
    A constant feature scores 0; one that is constant within each class but differs between them
    scores about 10¹², above every other.

    See Chapter 3, and Ferreira and Figueiredo (2013), "Compressed learning for text
    categorization".

    Examples
    --------
    >>> fisher_ratio([[0, 5], [2, 5], [4, 5], [4, 5]], [0, 0, 1, 1])
    array([3., 0.])
    """
    X, y = check_X_y(X, y, accept_sparse="csr", dtype=np.float64)
    moments = list(_class_moments(X, encode_labels(y)[1]))
    # Of two means with one sign, the larger is further from 0 than from the other. So where a
    # class lacks a term, as most classes do in text, that class is in the best pair.
    scores, (lacked, signed) = np.zeros(X.shape[1]), np.zeros((2, X.shape[1]), dtype=bool)
    for mean, variance in moments:
        np.maximum(scores, _ratios(mean, variance), out=scores)
        lacked, signed = lacked | ((mean == 0) & (variance == 0)), signed | (mean < 0)
    rest = np.flatnonzero(signed | ~lacked)
    means, variances = np.array([[part[rest] for part in pair] for pair in moments]).swapaxes(0, 1)
    best = (
        _ratios(means[:k] - means[k], variances[:k] + variances[k]).max(axis=0)
        for k in range(1, len(means))
    )
    scores[rest] = reduce(np.maximum, best)
    return scores


def _ratios(gaps: Floats, variances: Floats) -> Floats:
    return abs(gaps) / np.sqrt(np.maximum(variances, 1e-24))


def _class_moments(X: Matrix, codes: Indices) -> Iterator[tuple[Floats, Floats]]:
    """Each class's means and variances, with every feature divided by its largest size.

    The ratio ignores scale; at scale 1 nothing overflows, and a constant's mean is exact.
    """
    scale = np.full(X.shape[1], np.finfo(float).smallest_subnormal)
    if sparse.issparse(X):
        # The product adds up repeated entries, and is quicker than sorting them.
        X = X if X.has_canonical_format else X @ sparse.eye_array(len(scale), format="csr")
        # Without the view, `at` is ten times slower on a matrix that was pickled.
        np.maximum.at(scale, X.indices, abs(X.data).view(np.float64))
    else:
        scale = np.max([scale, X.max(axis=0), -X.min(axis=0)], axis=0)
    for code in range(codes.max() + 1):
        block = X[codes == code]
        if sparse.issparse(X):
            block.data /= scale.take(block.indices)
            yield mean_variance_axis(block, axis=0)
        else:
            block /= scale
            block -= (mean := block.mean(axis=0))
            yield mean, np.einsum("ij,ij->j", block, block) / len(block)


def top_features(scores: Floats, m: int) -> Indices:
    """The columns of the m highest scores, in column order. A tie goes to the earlier column."""
    check_count("m", m, least=0)
    # As floats, because negating unsigned counts would wrap round.
    return np.sort(np.argsort(-np.asarray(scores, dtype=float), kind="stable")[:m])
