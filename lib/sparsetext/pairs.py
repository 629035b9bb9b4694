"""One-vs-one: a linear classifier for each pair of classes, and their vote (Chapter 2)."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, gen_batches
from sklearn.utils.extmath import safe_sparse_dot
from sklearn.utils.validation import check_is_fitted, validate_data

from sparsetext._types import Array, Floats, Indices, Matrix, Sparse

_MOST_MARGINS_AT_ONCE = 2**22


def class_pairs(n_classes: int) -> list[tuple[int, int]]:
    """(0, 1), (0, 2), …, (1, 2), …: the order of the rows of `coef_`. The second class is +1."""
    return list(combinations(range(n_classes), 2))


def pair_rows(codes: Indices) -> Iterator[tuple[Indices, Floats]]:
    """Which documents are in each pair of classes, and their labels −1 and +1 (Chapter 2)."""
    for negative, positive in class_pairs(codes.max() + 1):
        rows = np.flatnonzero((codes == negative) | (codes == positive))
        yield rows, np.where(codes[rows] == positive, 1.0, -1.0)


def pair_problems(X: Sparse, codes: Indices) -> Iterator[tuple[Sparse, Floats]]:
    """The documents of each pair of classes, with the labels −1 and +1 (Chapter 2)."""
    return ((X[rows], signs) for rows, signs in pair_rows(codes))


class PairwiseLinearClassifier(ClassifierMixin, BaseEstimator):
    """Prediction from `coef_` and `intercept_`, which hold a row for each pair of classes.

    The one-vs-one vote of Chapter 2, as in Chang and Lin (2001), *LIBSVM: a library for support
    vector machines*.
    """

    classes_: Array
    coef_: Matrix
    intercept_: Floats

    def decision_function(self, X: Matrix) -> Floats:
        """With two classes w·x + b, positive for `classes_[1]`; with more, each class's votes."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        weights, pairs = self._stored_weights(), class_pairs(len(self.classes_))
        if len(pairs) == 1:
            return safe_sparse_dot(X, weights.T, dense_output=True)[:, 0] + self.intercept_
        votes = np.zeros((len(self.classes_), X.shape[0]))
        for some in gen_batches(len(pairs), 1 + _MOST_MARGINS_AT_ONCE // X.shape[0]):
            scores = safe_sparse_dot(X, weights[some].T, dense_output=True)
            # A row for each pair: reading a column of `scores` for each would be far slower.
            wins = np.ascontiguousarray((scores > -self.intercept_[some]).T)
            for won, (negative, positive) in zip(wins, pairs[some], strict=True):
                votes[positive] += won
                votes[negative] += ~won
        return votes.T

    def _stored_weights(self) -> Matrix:
        return self.coef_

    def predict(self, X: Matrix) -> Array:
        """The class with most votes. A tie, or a row on a boundary, goes to the earlier class."""
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(1)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
