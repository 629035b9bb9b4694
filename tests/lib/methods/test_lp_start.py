"""Where the simplex method starts. That must never change the optimum, and should save pivots."""

from collections import deque

import highspy
import numpy as np
import pytest
from scipy import sparse

from sparsetext import L1SVM, l1svm_path, lp
from sparsetext.lp import highs
from sparsetext.lp.guess import RoughSolution
from tests.lib.methods.hinge_problems import cvxpy_optimum, each_kind, generated


def random_guess(data, lam):
    found, rng = RoughSolution(data, lam), np.random.default_rng(0)
    found.w = rng.integers(-1, 2, len(found.w))
    found.alpha = data.c * rng.choice([0, 1e-12, 0.5, 1], len(found.alpha))
    found.features, found.documents = found.features[::3], np.arange(len(data.y)) % 5 < 3
    return found


@pytest.fixture
def pivots(monkeypatch):
    counts, run = [], highspy.Highs.run

    def counted(highs):
        run(highs)
        counts.append(highs.getInfo().simplex_iteration_count)

    monkeypatch.setattr(highspy.Highs, "run", counted)
    monkeypatch.delattr(lp, "solve_whole")
    return counts


@each_kind
@pytest.mark.parametrize("guess", [RoughSolution, random_guess])
@pytest.mark.parametrize("capped", [False, True])
def test_column_generation_ends_at_the_optimum_from_any_guess(monkeypatch, kind, guess, capped):
    monkeypatch.setattr(lp, "SMALL_PROGRAM", 0)
    monkeypatch.setattr(lp, "_SIZE_WORTH_A_GUESS", 0)
    monkeypatch.setattr(lp, "RoughSolution", guess)
    monkeypatch.setattr(RoughSolution, "is_loose", lambda _: capped)
    monkeypatch.delattr(lp, "solve_whole")  # It would hide a fault of the loop.
    for seed, lam in [(0, 30), (1, 0.3), (2, 1)]:
        X, signs = generated(kind, seed)
        weights = np.random.default_rng(seed).uniform(0.2, 5, len(signs))
        reached = L1SVM(lam).fit(X, signs, weights).objective_[0]
        assert reached == pytest.approx(cvxpy_optimum(X, signs, lam, weights), rel=1e-6)
    warm_started = l1svm_path(X, signs, [0.9, 1]).objectives[0]
    assert warm_started == pytest.approx(cvxpy_optimum(X, signs, 0.9), rel=1e-6)


def test_a_guessed_basis_that_fails_is_dropped_before_the_whole_primal_is_tried(monkeypatch):
    def fail(master, guess):
        failures.append(guess)
        raise lp.SolverError

    failures, (X, signs) = [], generated("scaled", 2)
    monkeypatch.setattr(lp, "_SIZE_WORTH_A_GUESS", 0)
    monkeypatch.setattr(lp.RestrictedMaster, "start_near", fail)
    monkeypatch.delattr(lp, "solve_whole")
    assert L1SVM().fit(X, signs).objective_[0] == pytest.approx(
        cvxpy_optimum(X, signs, 1), rel=1e-6
    )
    assert failures


def test_a_solver_that_is_used_again_ends_at_the_same_vertex_as_a_new_one(monkeypatch):
    rng = np.random.default_rng(0)
    # Entries of 0 and 1 give tied optima, and the sizes need different options.
    programs = [(rng.random((n, 400)) < 0.05, np.resize([-1, 1], n)) for n in (30, 300, 100, 200)]

    def vertices():
        return [L1SVM().fit(X, y).coef_ for X, y in programs]

    used_again = vertices()
    assert highs._spare
    monkeypatch.setattr(highs, "_spare", deque(maxlen=0))
    np.testing.assert_equal(used_again, vertices())


@pytest.mark.parametrize("seed", range(2))
def test_caps_save_pivots_on_short_texts_with_a_rare_class(monkeypatch, pivots, seed):
    rng, n, d = np.random.default_rng(seed), 4000, 1500
    signs, zipf = np.where(rng.random(n) < 0.05, 1, -1), 1 / np.arange(5, d + 5)
    words = rng.choice(d, (n, 8), p=zipf / zipf.sum())
    words[signs > 0, 0] = rng.integers(d - 80, d, (signs > 0).sum())
    X = sparse.csr_array((np.ones(words.size), (np.arange(n).repeat(8), words.ravel())))
    reached, with_caps = L1SVM(2).fit(X, signs).objective_[0], sum(pivots)
    assert reached == pytest.approx(cvxpy_optimum(X, signs, 2), rel=1e-6)
    pivots.clear()
    monkeypatch.setattr(RoughSolution, "is_loose", lambda _: False)
    L1SVM(2).fit(X, signs)
    assert sum(pivots) > 3 * with_caps


@pytest.mark.parametrize("seed", range(2))
def test_dense_data_of_both_signs_need_fewer_pivots_than_they_have_weights(pivots, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 1000))
    model = L1SVM(2).fit(X, X[:, :10].sum(axis=1) + rng.normal(size=300) > 0)
    assert sum(pivots) < model.sparse_coef_.nnz
