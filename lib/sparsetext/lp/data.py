"""The data of a two-class ℓ1-SVM, stored by feature, as column generation reads them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from sparsetext._types import Floats, Indices, Sparse

# A feature is centred if its distance from 0 is this many times its range, as a timestamp's is.
_FAR_FROM_ZERO = 2
_ENTRIES_SAMPLED = 100
# Merging equal documents pays from this many documents, if this share of them are copies.
_DOCUMENTS_WORTH_MERGING, _SHARE_WORTH_MERGING = 1000, 0.1


class Entries(NamedTuple):
    """Stored entries of some features: yᵢxᵢⱼ, the document i, and j's place among the features."""

    values: Floats
    documents: Indices
    places: Indices


class TrainingData:
    """Documents X, labels y = ±1, and the weight cᵢ > 0 of each document's hinge loss (Chapter 4).

    Equal documents of one class, which are common among short texts, may be merged into one that
    has the sum of their weights. The objective stays the same.

    Attributes
    ----------
    signed : sparse array
        yᵢxᵢⱼ, with a row for each feature j that is not zero everywhere.
    columns : ndarray
        The column of X that each row of `signed` comes from.
    centres : ndarray
        What was subtracted from each feature; nearly always 0. The bias is free, so this changes
        only b. It keeps a feature with a large offset from being almost a copy of the bias.
    sums : ndarray
        |gⱼ| for each feature at α = c, where every document has a loss.
    largest, typical_entry : ndarray, float
        maxᵢ |xᵢⱼ| for each feature, and about the median |xᵢⱼ| of all non-zero entries.
    """

    def __init__(self, X: Sparse, y: Floats, sample_weight: Floats | None = None) -> None:
        y = np.asarray(y, dtype=np.float64)
        c = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        X, y, self._merged_into = _merge_copies(X, y)
        self.y, self.c = y, np.bincount(self._merged_into, c).astype(np.float64)
        self._given_c = c
        by_feature = X.tocsc(copy=True).astype(np.float64, copy=False)
        by_feature.eliminate_zeros()
        centres = _centre(by_feature)
        self.columns = np.flatnonzero(by_feature.indptr[1:] > by_feature.indptr[:-1])
        self.centres = centres[self.columns]
        starts = np.append(by_feature.indptr[self.columns], by_feature.indptr[-1])
        stored = by_feature.data * self.y.take(by_feature.indices), by_feature.indices, starts
        self.signed = sparse.csr_array(stored, shape=(len(self.columns), len(y)))
        self._by_document = self.signed.T
        sizes, self.has_negatives = abs(by_feature.data), by_feature.data.min(initial=0) < 0
        self.largest = np.maximum.reduceat(sizes, starts[:-1])
        sample = np.sort(sizes[:: 1 + len(sizes) // _ENTRIES_SAMPLED])
        self.typical_entry = float(sample[len(sample) // 2]) if len(sample) else 1.0
        self.sums = abs(self.correlations(self.c))

    def correlations(self, alpha: Floats) -> Floats:
        """gⱼ = Σᵢ αᵢyᵢxᵢⱼ for every feature."""
        return self.signed @ alpha

    def masses(self, alpha: Floats) -> Floats:
        """Σᵢ αᵢ|xᵢⱼ| for every feature: what |gⱼ| would be if no terms cancelled."""
        if not self.has_negatives:
            return self.signed @ (alpha * self.y)
        terms = abs(self.signed.data) * alpha.take(self.signed.indices)
        return np.add.reduceat(terms, self.signed.indptr[:-1])

    def margins(self, w: Floats, b: float) -> Floats:
        """yᵢ(xᵢ·w + b) for every document."""
        return self._by_document @ w + self.y * b

    def unmerged(self, alpha: Floats) -> Floats:
        """α for the documents as they were given. Copies share theirs in proportion to weight."""
        return (alpha / self.c)[self._merged_into] * self._given_c

    def entries(self, features: Indices) -> Entries:
        """The rows `signed[features]`. SciPy's indexing would take as long as a small solve."""
        first = self.signed.indptr[features]
        lengths = self.signed.indptr[features + 1] - first
        places = np.arange(len(features)).repeat(lengths)
        stored = (first + lengths - lengths.cumsum()).repeat(lengths) + np.arange(len(places))
        return Entries(self.signed.data.take(stored), self.signed.indices.take(stored), places)


def _merge_copies(X: Sparse, y: Floats) -> tuple[Sparse, Floats, Indices]:
    """The documents that stay, their labels, and the place among them of each given document."""
    if len(y) >= _DOCUMENTS_WORTH_MERGING:
        # A random projection to one dimension sorts the copies together. They are then compared.
        keys = X @ np.random.default_rng(0).random(X.shape[1]) + 1j * y
        _, kept, place = np.unique(keys, return_index=True, return_inverse=True)
        if len(kept) <= (1 - _SHARE_WORTH_MERGING) * len(y):
            merged = X.tocsr()[kept]
            if not (merged[place] != X).nnz:
                return merged, y[kept], place
    return X, y, np.arange(len(y))


def _centre(X: sparse.csc_array) -> Floats:
    """Move each column that lies far from 0 to start at 0, in place. Returns the shifts."""
    centres = np.zeros(X.shape[1])
    for column in np.flatnonzero(X.indptr[1:] - X.indptr[:-1] == X.shape[0]):
        values = X.data[X.indptr[column] : X.indptr[column + 1]]
        low, high = values.min(), values.max()
        if abs(low) > _FAR_FROM_ZERO * (high - low):
            centres[column] = low
            values -= low
    if centres.any():
        X.eliminate_zeros()
    return centres
