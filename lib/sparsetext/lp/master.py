"""The restricted master problem of column generation, held by HiGHS (Chapter 5).

HiGHS is given its dual, for a working set W of features and a working set D of documents:

    maximise  Σᵢ αᵢ  over i in D,  with  0 ≤ αᵢ ≤ cᵢ
    row 0     Σᵢ αᵢyᵢ = 0                           its multiplier is b
    row j     −λ ≤ Σᵢ αᵢyᵢxᵢⱼ ≤ λ  for j in W       its multiplier is wⱼ

The split w = w⁺ − w⁻ of Chapter 4 is in the two sides of row j: w⁺ⱼ is the multiplier of the upper
limit and w⁻ⱼ that of the lower. At most one limit is reached, so HiGHS reports their difference.

A new row leaves the basis dual feasible, so the dual simplex method goes on from where it stopped:
a warm start. See Huangfu and Hall (2018), *Parallelizing the dual revised simplex method*.
"""

import weakref

import highspy
import numpy as np

from sparsetext._types import Floats, Indices
from sparsetext.lp.data import TrainingData
from sparsetext.lp.guess import RoughSolution
from sparsetext.lp.highs import new_program, optimum, release

TOLERANCE = 1e-9
"""How far HiGHS may miss a constraint or a margin."""

SMALL_PROGRAM = 190
"""A program with fewer documents is small: cheap pivots matter more there than a good start."""

_OPTIONS: dict[str, bool | int | float | str] = {
    # Presolve would discard the basis, and the rows arrive scaled.
    "presolve": "off",
    "simplex_scale_strategy": 0,
    "primal_feasibility_tolerance": TOLERANCE,
    "dual_feasibility_tolerance": TOLERANCE,
    "small_matrix_value": 1e-12,
    # Factorise the basis afresh before answering: the updates of many pivots lose digits.
    "no_unnecessary_rebuild_refactor": False,
}
# Devex pricing takes more pivots than HiGHS's default, but cheaper ones: a gain on small programs.
_DEVEX = {"simplex_dual_edge_weight_strategy": 1}
# Where a variable or a row is: at its lower limit, between its limits, or at its upper limit.
_STATUSES = np.array([getattr(highspy.HighsBasisStatus, s) for s in ("kLower", "kBasic", "kUpper")])
# After scaling, the largest entry of each row lies between these.
_LEAST_ROW_SIZE, _MOST_ROW_SIZE = 1 / 16, 256
_SHARE_OF_DOUBTFUL_WEIGHTS, _CAP_PER_GUESS = 0.04, 1.05


class RestrictedMaster:
    """The ℓ1-SVM on `features` and `documents` alone. HiGHS measures α in units of `alpha_unit`."""

    def __init__(self, data: TrainingData, lam: float, alpha_unit: float) -> None:
        self._data, self.lam, self._alpha_unit = data, lam, alpha_unit
        self.features = self.documents = np.zeros(0, dtype=np.intp)
        # One unit for all rows makes for the fewest pivots; only an outlier gets its own.
        least, most = data.largest / _MOST_ROW_SIZE, data.largest / _LEAST_ROW_SIZE
        self._units = np.minimum(np.maximum(data.typical_entry, least), most)
        self._column_of = np.full(len(data.y), -1, dtype=np.int32)
        self._caps = np.zeros(len(data.y))  # The upper limit of each αᵢ: 0 outside D
        self._highs = new_program(_OPTIONS | (_DEVEX if len(data.y) < SMALL_PROGRAM else {}))
        weakref.finalize(self, release, self._highs)
        self._highs.addRow(0, 0, 0, self.features, np.zeros(0))

    def start_near(self, guess: RoughSolution) -> None:
        """Start from the basis that complementary slackness gives for a guess."""
        alpha, c = guess.alpha[self.documents], self._data.c[self.documents]
        w, free = guess.w[self.features], (alpha > 0) & (alpha < c)
        # A vertex has fewer weights than free αᵢ. Left to choose, HiGHS might drop large weights.
        if free.sum() > (1 - _SHARE_OF_DOUBTFUL_WEIGHTS) * np.count_nonzero(w):
            w[np.argsort(-abs(w), kind="stable")[free.sum() - 1 :]] = 0
        basis = highspy.HighsBasis()
        basis.alien = True  # A guess may give too many or too few basic variables: HiGHS mends it.
        basis.col_status = _STATUSES[1 - (alpha <= 0) + (alpha >= c)].tolist()
        basis.row_status = [_STATUSES[0], *_STATUSES[1 - (w < 0) + (w > 0)]]
        self._highs.setBasis(basis)
        if guess.is_loose():
            # The free αᵢ that found no room in the basis would fall to 0, at the price of thousands
            # of pivots. A cap holds each near its guess, unless pricing finds that it has a loss.
            basis = self._highs.getBasis()
            is_basic = np.array([*map(int, basis.col_status)]) == 1
            spare = free & ~is_basic
            self._set_caps(self.documents[spare], np.minimum(_CAP_PER_GUESS * alpha, c)[spare])
            basis.col_status = _STATUSES[np.where(is_basic, 1, 2 * (alpha > 0))].tolist()
            self._highs.setBasis(basis)

    def missing_documents(self, margins: Floats) -> Indices:
        """Those that have a loss, although their αᵢ cannot reach cᵢ."""
        has_loss = margins < 1 - TOLERANCE * (self._caps > 0)
        return np.flatnonzero(has_loss & (self._caps < self._data.c))

    def set_lambda(self, lam: float) -> None:
        """Move the limits ±λ of every feature's row."""
        self.lam = lam
        for row, limit in enumerate(self._limits(self.features).tolist(), start=1):
            self._highs.changeRowBounds(row, -limit, limit)

    def add_features(self, new: Indices) -> None:
        """A row for each new feature, with entries for the documents in D."""
        if not len(new):
            return
        values, documents, places = self._data.entries(new)
        columns = self._column_of.take(documents)
        held = np.flatnonzero(columns >= 0)
        places = places[held]
        values, limits = values[held] / self._units[new][places], self._limits(new)
        starts = places.searchsorted(np.arange(len(new)))
        self._highs.addRows(len(new), -limits, limits, len(values), starts, columns[held], values)
        self.features = np.concatenate([self.features, new])

    def add_documents(self, new: Indices) -> None:
        """Let each αᵢ reach cᵢ. A document outside D gets a variable, with entries in every row."""
        capped, new = new[self._caps[new] > 0], new[self._caps[new] == 0]
        self._set_caps(capped, self._data.c[capped])
        if not len(new):
            return
        count, first = len(new), len(self.documents)
        self._column_of[new], self._caps[new] = first + np.arange(count), self._data.c[new]
        values, documents, places = self._data.entries(self.features)
        held = np.flatnonzero(self._column_of.take(documents) >= first)
        places = places[held]
        columns = self._column_of[np.concatenate([new, documents[held]])] - first
        rows = np.concatenate([np.zeros(count, dtype=np.intp), 1 + places])
        scaled = values[held] / self._units[self.features[places]]
        values = np.concatenate([self._data.y[new], scaled])
        order = columns.argsort(kind="stable")
        matrix = (
            len(order),
            columns[order].searchsorted(np.arange(count)),
            rows[order],
            values[order],
        )
        # HiGHS minimises, so each α costs −1.
        upper = self._data.c[new] / self._alpha_unit
        self._highs.addCols(count, np.full(count, -1.0), np.zeros(count), upper, *matrix)
        self.documents = np.concatenate([self.documents, new])

    def solve(self) -> tuple[Floats, float, Floats]:
        """w, which is 0 outside `features`, the bias b, and α, which is 0 outside `documents`."""
        variables, multipliers = optimum(self._highs)
        w, alpha = np.zeros(len(self._data.columns)), np.zeros(len(self._data.y))
        w[self.features] = -multipliers[1:] / self._units[self.features]
        alpha[self.documents] = variables * self._alpha_unit
        return w, -float(multipliers[0]), alpha

    def _set_caps(self, documents: Indices, caps: Floats) -> None:
        if count := len(documents):
            self._caps[documents], columns = caps, self._column_of[documents]
            self._highs.changeColsBounds(count, columns, np.zeros(count), caps / self._alpha_unit)

    def _limits(self, features: Indices) -> Floats:
        return self.lam / self._alpha_unit / self._units[features]
