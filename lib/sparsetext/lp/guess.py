"""A rough ℓ1-SVM solution, from which column generation starts (Chapter 5).

A bad guess costs time and nothing else: whatever it leaves out is priced, and added if it matters.
It looks for the saddle point of  Σᵢ αᵢ(1 − yᵢ(xᵢ·w + b)) + λ‖w‖₁,  moving w and b downhill and α
uphill. A step takes two sparse products, far less than a pivot takes in a large program.

References: Pock and Chambolle (2011), *Diagonal preconditioning for first order primal-dual
algorithms in convex optimization*; for the balance of the two step sizes, Applegate and others
(2021), *Practical large-scale linear programming using primal-dual hybrid gradient*.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from sparsetext._types import Floats, Indices, Sparse
from sparsetext.lp.data import TrainingData

# These constants were chosen for speed on many kinds of data. None can change the optimum.
_FIRST_STEPS, _MOST_STEPS, _DOCUMENTS_WORTH_TWICE_THE_STEPS = 12, 768, 10_000
_STEPS_PER_WEIGHT, _STEPS_PER_DOCUMENT = 0.33, 0.04
_FEATURES_PER_DOCUMENT, _DOCUMENTS_PER_WEIGHT = 2, 2
_FIRST_DOUBT, _DOUBT_PER_STAGE, _MARGIN_PER_DOUBT = 0.4, 0.87, 2.2
_BALANCE, _BALANCE_IF_LOOSE, _RELAXATION = 1.4, 0.5, 1.9
_LARGE_BASIS, _FREE_PER_WEIGHT, _SPARE_DOCUMENTS_PER_WEIGHT, _LAST_DOUBT = 600, 1.3, 4, 0.3


class RoughSolution:
    """w, b and α, with a shortlist of the `features` and `documents` that are likely to matter."""

    def __init__(self, data: TrainingData, lam: float) -> None:
        self._data, self._lam, n = data, lam, len(data.y)
        self.w, self.b, self.alpha = np.zeros(len(data.columns)), 0.0, np.zeros(n)
        # Safe screening: no α gives |gⱼ| > λ unless the terms of one sign add up to more.
        self._possible = data.masses(data.c) + data.sums > 2 * lam
        self.features, self.documents = self._likely_features(data.sums, lam), np.ones(n, bool)
        # The steps of w are `_balance` times the usual size, and those of α smaller by as much.
        self._balance = _BALANCE / min(data.typical_entry * data.c.mean(), lam)
        # Each stage is twice as long as the last, and then leaves out more of what seems useless.
        steps, enough, doubt = _FIRST_STEPS, float(_FIRST_STEPS), _FIRST_DOUBT
        most = _MOST_STEPS * (2 if n >= _DOCUMENTS_WORTH_TWICE_THE_STEPS else 1)
        while steps < 2 * min(enough, most):
            self._descend(steps)
            sizes = abs(data.correlations(self.alpha))
            self.features = self._likely_features(sizes, (1 - doubt) * lam)
            margins, weights = data.margins(self.w, self.b), int(np.count_nonzero(self.w))
            self.documents = (self.alpha > 0) | (margins < 1 + _MARGIN_PER_DOUBT * doubt)
            # With too few documents for its weights, the next stage would overfit them.
            by_margin = margins.argsort(kind="stable")
            self.documents[by_margin[: 1 + _DOCUMENTS_PER_WEIGHT * weights]] = True
            # Pivots take longer in a larger program, which therefore repays a better guess.
            enough = _STEPS_PER_WEIGHT * weights + _STEPS_PER_DOCUMENT * n
            steps, doubt = 2 * steps, _DOUBT_PER_STAGE * doubt
        # With a large basis even a round of one pivot is slow, so list enough for a single round.
        if weights >= _LARGE_BASIS or self.is_loose():
            room = self.documents.sum() + _SPARE_DOCUMENTS_PER_WEIGHT * weights
            self.documents[by_margin[:room]] = True
            self.features = self._likely_features(sizes, (1 - _LAST_DOUBT) * lam)

    def is_loose(self) -> bool:
        """Whether many more αᵢ lie between their limits than the weights' equations determine.

        Then many α are optimal. That is usual for short texts, and for a rare class.
        """
        free = np.count_nonzero((self.alpha > 0) & (self.alpha < self._data.c))
        return bool(free > max(_LARGE_BASIS, _FREE_PER_WEIGHT * np.count_nonzero(self.w)))

    def _likely_features(self, sizes: Floats, least: float) -> Indices:
        """Those with a weight, and then those of the largest `sizes`, |gⱼ|, above `least`."""
        sizes = np.where(self.w == 0, sizes * self._possible, np.inf)
        features, room = np.flatnonzero(sizes > least), _FEATURES_PER_DOCUMENT * len(self.alpha)
        if len(features) > room:
            features = np.sort(features[np.argsort(-sizes[features], kind="stable")[:room]])
        return features

    def _descend(self, steps: int) -> None:
        """Take primal-dual steps on the shortlist alone."""
        data, n, k = self._data, len(self.alpha), len(self.features)
        values, documents, places = data.entries(self.features)
        held, unit = np.flatnonzero(self.documents.take(documents)), data.typical_entry
        # The bias is one more feature, the same in every document, and with no penalty.
        values = np.concatenate([values[held], unit * data.y])
        documents = np.concatenate([documents[held], np.arange(n, dtype=documents.dtype)])
        places = np.concatenate([places[held], np.full(n, k)])
        w, alpha = np.append(self.w[self.features], self.b / unit), self.alpha

        # Each variable's step size is inversely proportional to the sum of its entries' sizes.
        starts, sizes = places.searchsorted(np.arange(k + 2)).astype(documents.dtype), abs(values)
        of_feature, of_document = np.bincount(places, sizes), np.bincount(documents, sizes)
        tau = self._balance / np.where(of_feature > 0, of_feature, unit)
        sigma = self.documents / (self._balance * of_document)
        to_w = sparse.csr_array((values * tau[places], documents, starts), shape=(k + 1, n))
        to_alpha = sparse.csc_array((values * sigma.take(documents), documents, starts), (n, k + 1))
        if data.has_negatives:
            longer = _safe_lengthening(to_w, to_alpha)
            tau, sigma, to_w, to_alpha = (longer * size for size in (tau, sigma, to_w, to_alpha))
        high = np.append(tau[:-1] * self._lam, 0)
        low, zero, relaxation = -high, np.zeros(n), np.array(_RELAXATION)  # quicker than a float
        pull_on_w, pull_on_alpha = _product_with(to_w), _product_with(to_alpha)
        for _ in range(steps):
            new_w = w + pull_on_w(alpha)  # wⱼ + τⱼgⱼ
            new_w -= np.minimum(np.maximum(new_w, low), high)  # soft threshold at τⱼλ
            move = new_w - w
            new_alpha = alpha + sigma - pull_on_alpha(new_w + move)  # αᵢ + σᵢ(1 − marginᵢ), ahead
            new_alpha = np.minimum(np.maximum(new_alpha, zero), data.c)  # 0 ≤ α ≤ c
            w, alpha = w + relaxation * move, alpha + relaxation * (new_alpha - alpha)
        self.w[self.features], self.b, self.alpha = new_w[:-1], new_w[-1] * unit, new_alpha

        # Whichever of w and α is the longer has further to go: move the balance halfway to that.
        if new_w.any() and new_alpha.any():
            ratio = np.sqrt((of_feature @ new_w**2) / (of_document @ new_alpha**2))
            aim = _BALANCE_IF_LOOSE if self.is_loose() else _BALANCE
            self._balance = np.sqrt(self._balance * aim * ratio)


def _product_with(matrix: Sparse) -> Callable[[Floats], Floats]:
    """The method that `matrix @ vector` calls. Choosing it takes longer than a small product."""
    return getattr(matrix, "_matmul_vector", matrix.dot)


def _safe_lengthening(to_w: Sparse, to_alpha: Sparse) -> float:
    """Entries of both signs cancel, which allows longer steps. The power method finds how long."""
    vector, norm = np.cos(np.arange(to_w.shape[0])), 1.0
    for _ in range(8):
        vector = to_w @ (to_alpha @ (vector / norm))
        norm = float(np.linalg.norm(vector)) or 1.0
    return max(1.0, 0.85 / norm**0.5)
