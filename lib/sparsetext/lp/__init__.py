"""The two-class ℓ1-SVM as a linear program, solved by column generation.

    primal   minimise  Σᵢ cᵢ max(0, 1 − yᵢ(xᵢ·w + b)) + λ‖w‖₁
    dual     maximise  Σᵢ αᵢ  with  0 ≤ αᵢ ≤ cᵢ,  Σᵢ αᵢyᵢ = 0,  |gⱼ| ≤ λ for each feature j,
             where gⱼ = Σᵢ αᵢyᵢxᵢⱼ, and cᵢ is the weight of document i (1 unless given)

Chapter 4 makes the primal linear by the split w = w⁺ − w⁻, which gives feature j two columns, with
the reduced costs λ − gⱼ and λ + gⱼ. Only the smaller, λ − |gⱼ|, can be negative, so this code
treats the two columns as one. Chapter 5 proves that the loop of `_generate` ends at the optimum.

Its parts: `data` stores the data, `guess` chooses the first working set, `master` holds the
restricted master problem, `highs` runs the simplex method, and `certificate` checks the result.
`primal` is for the rare data on which rounding errors defeat the loop.

References: Minier, *Feature selection in text categorization using ℓ1-regularized SVMs*, for the
program; Dedieu, Mazumder and Wang (2022), *Solving L1-regularized SVMs and related linear
programs*, for generating both features and documents from a first-order guess.
"""

from contextlib import suppress
from copy import copy
from itertools import product

import numpy as np

from sparsetext._types import Floats, Indices, Sparse
from sparsetext.lp.certificate import (
    RELATIVE_GAP,
    ROUNDING,
    Solution,
    certify,
    class_totals,
    objective_at_zero,
)
from sparsetext.lp.data import TrainingData
from sparsetext.lp.guess import RoughSolution
from sparsetext.lp.highs import SolverError
from sparsetext.lp.master import SMALL_PROGRAM, TOLERANCE, RestrictedMaster
from sparsetext.lp.primal import solve_whole

__all__ = ["RELATIVE_GAP", "HingeProgram", "Solution", "SolverError"]

# A round adds this many features, or this share of the working set if that is more.
_FEATURES_PER_ROUND = 40
_GROWTH_PER_ROUND = 0.25
# The documents times the features that could enter at first.
_SIZE_WORTH_A_GUESS = 40_000
# The search for λ_max divides λ by this until a weight appears.
_LAMBDA_STEP = 4
# The working set's size times the relative change of λ. Beyond it, a new guess beats a warm start.
_MOST_CHANGE = 50
_LEAST_UNIT = 1e-12


class HingeProgram:
    """The program for documents X and labels y = ±1. A `solve` may start where the last ended.

    `sample_weight` holds the weights cᵢ > 0. See Chapters 4 and 5, and Minier.
    """

    def __init__(self, X: Sparse, y: Floats, sample_weight: Floats | None = None) -> None:
        self._data = TrainingData(X, y, sample_weight)
        self._master: RestrictedMaster | None = None

    def solve(self, lam: float) -> Solution:
        """An optimal vertex at `lam`, or a `SolverError` (Chapter 5)."""
        last = self._master
        if last and len(last.features) * abs(lam - last.lam) <= _MOST_CHANGE * max(lam, last.lam):
            with suppress(SolverError):
                last.set_lambda(lam)
                return self._generate(last, lam)
        # A tiny λ makes every α tiny beside the solver's absolute tolerances: then change units.
        # With features of very different scales a guessed basis can be nearly singular: drop it.
        data, unit = self._data, float(self._data.c.mean())
        smaller = lam / data.largest.max(initial=data.typical_entry)
        units = dict.fromkeys([unit, min(max(smaller, _LEAST_UNIT * unit), unit)])
        n, candidates = len(data.y), np.count_nonzero(data.sums > lam)
        worth_a_guess = n >= SMALL_PROGRAM and n * candidates >= _SIZE_WORTH_A_GUESS
        guess = RoughSolution(data, lam) if worth_a_guess else None
        for basis, alpha_unit in product(dict.fromkeys([guess, None]), units):
            with suppress(SolverError):
                master = self._start(lam, alpha_unit, guess)
                if basis:
                    master.start_near(basis)
                return self._generate(master, lam)
        self._master = None
        return certify(data, lam, *solve_whole(data, lam), rounds=1)

    def _start(self, lam: float, unit: float, guess: RoughSolution | None) -> RestrictedMaster:
        # Step 1. Choose a first working set. Any will do, and a good one saves rounds.
        self._master = master = RestrictedMaster(self._data, lam, unit)
        if guess:
            master.add_documents(np.flatnonzero(guess.documents))
            master.add_features(guess.features)
        else:
            master.add_documents(np.arange(len(self._data.y)))
            master.add_features(_entering(lam - self._data.sums, master.features, lam))
        return master

    def _generate(self, master: RestrictedMaster, lam: float) -> Solution:
        data, rounds = self._data, 0
        while True:
            # Step 2. Solve the restricted master problem.
            w, b, alpha = master.solve()
            rounds += 1

            # Step 3. Price every feature and every document. If none can enter, stop.
            reduced_costs = lam - abs(data.correlations(alpha))  # λ − |gⱼ|
            features = _entering(reduced_costs, master.features, lam)
            documents = master.missing_documents(data.margins(w, b))  # yᵢ(xᵢ·w + b) < 1
            if not len(features) and not len(documents):
                return certify(data, lam, w, b, alpha, rounds)

            # Step 4. Add them to the working set, and go back to step 2.
            master.add_documents(documents)
            master.add_features(features)

    def lambda_max(self) -> float:
        """The smallest λ at which w = 0 is optimal (Chapter 4). It is 0 if no feature helps."""
        data, (negative, positive) = self._data, class_totals(self._data)
        # This α is balanced, and its sum is the objective at w = 0. So λ_max ≤ maxⱼ |gⱼ|.
        alpha = data.c * (min(negative, positive) / np.where(data.y > 0, positive, negative))
        sizes, masses = abs(data.correlations(alpha)), data.masses(alpha)
        lam = float(sizes.max(initial=0, where=sizes > ROUNDING * masses))
        if negative == positive or lam == 0:
            return lam  # With classes of equal weight, no other α has that sum.

        # Lower λ until some w beats w = 0. A copy searches, to leave our own warm start alone.
        search = copy(self)
        search._master = None
        while not len((found := search.solve(lam := lam / _LAMBDA_STEP)).support):
            if lam < TOLERANCE * masses.min():
                return 0.0
        # Raise λ to where that w ties with w = 0, and repeat until none beats it (Newton's method).
        while len(found.support):
            lam += (objective_at_zero(data) - found.objective) / float(abs(found.weights).sum())
            found = search.solve(lam)
        return lam


def _entering(reduced_costs: Floats, working: Indices, lam: float) -> Indices:
    """One round's new features: those with the most negative reduced costs."""
    negative = reduced_costs < -TOLERANCE * lam
    negative[working] = False
    candidates = np.flatnonzero(negative)
    room = max(_FEATURES_PER_ROUND, int(_GROWTH_PER_ROUND * len(working)))
    return candidates[reduced_costs[candidates].argsort(kind="stable")[:room]]
