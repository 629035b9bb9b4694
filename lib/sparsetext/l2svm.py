"""The ordinary linear SVM that both papers train last: LIBSVM, on a precomputed Gram matrix."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.svm import SVC
from sklearn.utils import assert_all_finite
from sklearn.utils.extmath import safe_sparse_dot
from sklearn.utils.validation import validate_data

from sparsetext._checks import check_positive, encode_labels
from sparsetext._types import Array, Floats, Indices, Matrix
from sparsetext.pairs import PairwiseLinearClassifier, class_pairs

# Their Gram matrix takes 3.2 GB, and building it up to twice that.
MOST_DOCUMENTS_IN_A_PAIR = 20_000
# One call of LIBSVM solves every pair among some classes, which saves overhead. A larger Gram
# matrix than this would not stay in the processor's cache.
_MOST_DOCUMENTS_IN_ONE_CALL = 2000


class _SVCForValidLabels(SVC):
    """scikit-learn's checks of the labels take longer than a small fit."""

    def _validate_targets(self, y: Array) -> Floats:
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.class_weight_ = np.ones(len(self.classes_))
        return codes.astype(np.float64)


def svm_on_gram(
    gram: Floats, y: Array, C: float = 1.0, sample_weight: Floats | None = None, **options: Any
) -> SVC:
    """LIBSVM, fitted to the training documents' inner products. `options` go to `SVC`.

    Its `predict` takes each new document's inner products with the training documents.
    """
    return _fitted(SVC(kernel="precomputed", C=C, **options), gram, y, sample_weight)


def dual_solution(gram: Floats, y: Array, C: float) -> tuple[Indices, Floats, Floats]:
    """`support_`, `dual_coef_` and `intercept_` of `svm_on_gram`, sooner, for valid labels."""
    # With a function as its kernel, `SVC` does not check the matrix again.
    svm = _fitted(_SVCForValidLabels(kernel=lambda *_: gram, C=C), gram, y)
    return svm.support_, svm.dual_coef_, svm.intercept_


def _fitted(svm: SVC, gram: Floats, y: Array, sample_weight: Floats | None = None) -> SVC:
    check_positive("C", svm.C)
    assert_all_finite(gram.diagonal())  # No inner product is larger than the largest of these.
    with config_context(skip_parameter_validation=True, assume_finite=True):
        return svm.fit(gram, y, sample_weight)


class L2SVM(PairwiseLinearClassifier):
    """Minimises C Σ hinge + ½‖w‖₂² for each pair of classes (Chapter 2).

    It predicts as `SVC(kernel="linear", C=C)` does, many times faster on text. Memory grows with
    the square of the number of documents in the largest pair of classes, which may be at most
    20,000.

    See Boser, Guyon and Vapnik (1992), "A training algorithm for optimal margin classifiers";
    Chang and Lin (2001), "LIBSVM: a library for support vector machines".

    Examples
    --------
    >>> L2SVM().fit([[3, 1], [1, 3]], ["sport", "politics"]).coef_
    array([[ 0.5, -0.5]])
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: Matrix, y: Array) -> Self:
        """Solve one quadratic program for each pair of classes."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        self.classes_, codes = encode_labels(y)
        rows = [np.flatnonzero(codes == code) for code in range(len(self.classes_))]
        if (largest := sum(sorted(map(len, rows))[-2:])) > MOST_DOCUMENTS_IN_A_PAIR:
            raise ValueError(
                f"The two largest classes hold {largest:,} documents, and L2SVM takes at most "
                f"{MOST_DOCUMENTS_IN_A_PAIR:,}. Use a sample, or scikit-learn's LinearSVC."
            )
        pairs = class_pairs(len(rows))
        number, own = np.zeros((len(rows), len(rows)), dtype=np.intp), np.triu_indices(len(rows), 1)
        number[own] = number.T[own] = range(len(pairs))
        self.intercept_, found, gram = np.empty(len(pairs)), [], _gram_of_classes(X, rows)
        for group in _groups(np.bincount(codes)):
            members = np.concatenate([rows[code] for code in group])
            chosen, alphas, biases = dual_solution(gram(group), codes[members], self.C)
            # Beyond two classes, SVC makes the first class of a pair the positive one.
            sign, support = 1 if len(group) == 2 else -1, members[chosen]
            self.intercept_[[number[p] for p in combinations(group, 2)]] = sign * biases
            # A support vector has one αᵢyᵢ for each pair that its class is in.
            vector, other = np.nonzero(codes[support, None] != group)
            its_pairs = number[codes[support[vector]], np.take(group, other)]
            found.append((sign * alphas.T.ravel(), support[vector], its_pairs))
        values, *places = map(np.concatenate, zip(*found, strict=True))
        duals = sparse.csr_array((values, places), shape=(len(codes), len(pairs)))
        # w = Σ αᵢyᵢxᵢ. Stored feature by feature, as `predict` reads it.
        self.coef_ = safe_sparse_dot(X.T, duals, dense_output=True).T
        return self


def _groups(sizes: Indices) -> Iterator[list[int]]:
    """Groups of classes, such that each pair of classes is in exactly one of them."""
    unmet = [set(range(code + 1, len(sizes))) for code in range(len(sizes))]
    for first in range(len(sizes)):
        while candidates := unmet[first].copy():
            group = [first]
            while candidates:
                code = min(candidates)
                if len(group) > 1 and sizes[[*group, code]].sum() > _MOST_DOCUMENTS_IN_ONE_CALL:
                    break
                group.append(code)
                candidates &= unmet[code]
            for code in group:
                unmet[code] -= set(group)
            yield group


def _gram_of_classes(X: Matrix, rows: list[Indices]) -> Callable[[Sequence[int]], Floats]:
    """A function from some classes to the Gram matrix of their documents, class after class."""
    if X.shape[0] <= _MOST_DOCUMENTS_IN_ONE_CALL:  # The only group holds every class.
        X = X[np.concatenate(rows)]
        return lambda _: safe_sparse_dot(X, X.T, dense_output=True)
    blocks = [X[members] for members in rows]
    transposed = [block.T.tocsr() if sparse.issparse(X) else block.T for block in blocks]

    def product(first: int, second: int) -> Floats:
        return safe_sparse_dot(blocks[first], transposed[second], dense_output=True)

    within = [product(code, code) for code in range(len(rows))]

    def gram(group: Sequence[int]) -> Floats:
        edges = np.cumsum([0, *(len(rows[code]) for code in group)])
        place = dict(zip(group, map(slice, edges, edges[1:]), strict=False))
        matrix = np.empty((edges[-1], edges[-1]))
        for code in group:
            matrix[place[code], place[code]] = within[code]
        for first, second in combinations(group, 2):
            matrix[place[first], place[second]] = across = product(first, second)
            matrix[place[second], place[first]] = across.T
        return matrix

    return gram
