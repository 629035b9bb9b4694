"""Random subspaces, as a way to select features."""

from typing import Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from sparsetext._checks import check_count, check_share
from sparsetext._types import Array, Floats, Matrix
from sparsetext.filters import top_features
from sparsetext.l2svm import L2SVM

Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None


class RandomSubspaces(SelectorMixin, BaseEstimator):
    """Keeps the features that linear SVMs weight most in random subspaces (Chapter 11).

    A reading of Lai, Reinders and Wessels (2006): draw q subsets of the features, fit a linear
    SVM (C = 1) on each, and score a feature by its mean `|w|` over the subsets that hold it. Beyond
    two classes, `|w|` is also averaged over the pairs. Weights depend on scale, so the features
    should share a unit. See their "Random subspace method for multivariate feature selection".

    Parameters
    ----------
    n_components : int
        The number of features to keep, m.
    n_subspaces : int
        The number of subsets, q.
    random_state : int, Generator, RandomState or None
        Decides the subsets.
    fraction : float
        The share of the features in each subset, rounded up. A feature is in none, and scores 0,
        with probability about `(1 - fraction) ** q`: 0.3% by default.

    Attributes
    ----------
    scores_ : ndarray of shape (d,)
        Each feature's mean `|w|`. It does not depend on `n_components`.
    subspaces_ : ndarray of shape (q, ⌈fraction × d⌉)
        The columns in each subset.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100, 12))
    >>> RandomSubspaces(2, random_state=0).fit(X, X[:, 3] > X[:, 7]).get_support(indices=True)
    array([3, 7])
    """

    scores_: Floats

    def __init__(
        self,
        n_components: int,
        n_subspaces: int = 20,
        random_state: Seed = None,
        *,
        fraction: float = 0.25,
    ) -> None:
        self.n_components = n_components
        self.n_subspaces = n_subspaces
        self.random_state = random_state
        self.fraction = fraction

    def fit(self, X: Matrix, y: Array) -> Self:
        """Fit an SVM in each subspace, and score the features."""
        check_count("n_components", self.n_components)
        check_count("n_subspaces", self.n_subspaces)
        check_share("fraction", self.fraction)
        X, y = validate_data(self, X, y, accept_sparse="csc", dtype=np.float64)
        d = X.shape[1]
        if self.n_components > d:
            raise ValueError(f"n_components={self.n_components}, but X has only {d} feature(s).")
        rng, size = _random_state(self.random_state), int(np.ceil(self.fraction * d))
        self.subspaces_ = np.sort([rng.permutation(d)[:size] for _ in range(self.n_subspaces)])
        total = np.zeros(d)
        for columns in self.subspaces_:
            total[columns] += abs(L2SVM().fit(X[:, columns], y).coef_).mean(axis=0)
        self.scores_ = total / np.maximum(np.bincount(self.subspaces_.ravel(), minlength=d), 1)
        return self

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return np.isin(np.arange(len(self.scores_)), top_features(self.scores_, self.n_components))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _random_state(seed: Seed) -> np.random.RandomState:
    if isinstance(seed, np.random.Generator):
        return np.random.RandomState(seed.bit_generator)
    return check_random_state(seed)
