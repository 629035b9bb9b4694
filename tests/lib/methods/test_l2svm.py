from itertools import combinations

import cvxpy as cp
import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from sparsetext import l2svm
from sparsetext.l2svm import L2SVM, MOST_DOCUMENTS_IN_A_PAIR


def documents(seed, n_classes):
    """Unbalanced classes, an empty row, and one row twice with conflicting labels."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(n_classes), rng.integers(15, 50, n_classes)))
    X = normalize(rng.poisson(rng.uniform(0.1, 0.8, (n_classes, 25))[y]))
    X[0], X[1], y[1:3] = 0, X[2], [0, 1]
    return X, y


@parametrize_with_checks([L2SVM()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize(("n_classes", "C"), [(2, 0.3), (2, 10), (3, 1), (5, 10)])
def test_weights_and_predictions_are_those_of_svc(form, n_classes, C):
    X, codes = documents(n_classes, n_classes)
    y = np.array(["e", "d", "c", "b", "a"])[codes]
    ours, theirs = L2SVM(C).fit(form(X), y), SVC(kernel="linear", C=C).fit(X, y)
    # Beyond two classes, SVC makes the first class of a pair the positive one.
    sign = 1 if n_classes == 2 else -1
    # Both stop at LIBSVM's tolerance, by different routes.
    np.testing.assert_allclose(ours.coef_, sign * theirs.coef_, atol=0.02)
    np.testing.assert_allclose(ours.intercept_, sign * theirs.intercept_, atol=0.02)
    new = normalize(np.random.default_rng(9).poisson(0.4, (1000, 25)))
    assert np.mean(ours.predict(form(new)) == theirs.predict(new)) > 0.995


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("share", [0, 0.65, 0.99])
def test_many_documents_are_solved_in_groups_with_the_same_result(form, share, monkeypatch):
    X, y = documents(3, 5)
    together = L2SVM().fit(form(X), y)
    monkeypatch.setattr(l2svm, "_MOST_DOCUMENTS_IN_ONE_CALL", share * len(y))
    apart = L2SVM().fit(form(X), y)
    np.testing.assert_allclose(apart.coef_, together.coef_, atol=1e-10)
    np.testing.assert_allclose(apart.intercept_, together.intercept_, atol=1e-10)


@pytest.mark.parametrize("seed", range(5))
def test_the_groups_hold_each_pair_once_and_only_a_pair_exceeds_the_limit(seed):
    sizes = np.random.default_rng(seed).integers(1, 1300, 6 * seed + 2)
    groups = list(l2svm._groups(sizes))
    pairs = sorted(pair for group in groups for pair in combinations(group, 2))
    assert pairs == list(combinations(range(len(sizes)), 2))
    assert all(len(g) == 2 or sizes[g].sum() <= l2svm._MOST_DOCUMENTS_IN_ONE_CALL for g in groups)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_skipping_scikit_learns_checks_changes_no_digit(n_classes):
    X, codes = documents(7, n_classes)
    gram, y = X @ X.T, 5 - 2 * codes
    svm = SVC(kernel="precomputed", C=3).fit(gram, y)
    expected = svm.support_, svm.dual_coef_, svm.intercept_
    np.testing.assert_equal(l2svm.dual_solution(gram, y, 3), expected)


def test_inner_products_that_overflow_are_refused():
    with np.errstate(over="ignore"), pytest.raises(ValueError, match="infinity"):
        L2SVM().fit([[1e200, 0], [0, 1]], [0, 1])


@pytest.mark.parametrize("C", [0.1, 1, 10])
def test_the_objective_is_the_minimum_that_cvxpy_finds(C):
    X, y = documents(0, 2)
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    objective = C * cp.sum(cp.pos(1 - cp.multiply(2 * y - 1, X @ w + b))) + cp.sum_squares(w) / 2
    minimum = cp.Problem(cp.Minimize(objective)).solve(cp.CLARABEL)
    svm = L2SVM(C).fit(X, y)
    w.value, b.value = svm.coef_[0], svm.intercept_[0]
    assert objective.value == pytest.approx(minimum, rel=1e-3)


def test_rows_with_64_bit_indices_are_accepted():
    X, y = documents(1, 3)
    wide = sparse.csr_array(X)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    np.testing.assert_allclose(L2SVM().fit(wide, y).coef_, L2SVM().fit(X, y).coef_, atol=0.02)


def test_empty_documents_get_the_larger_class():
    svm = L2SVM().fit(sparse.csr_array((5, 3)), list("abbbb"))
    assert svm.predict(np.eye(3)).tolist() == list("bbb")


@pytest.mark.parametrize("C", [0, -1, np.nan, np.inf, "1"])
def test_a_bad_c_is_named(C):
    with pytest.raises(ValueError, match="C must be a positive, finite number"):
        L2SVM(C).fit([[0], [1]], [0, 1])


def test_a_pair_too_large_for_memory_is_refused():
    n = MOST_DOCUMENTS_IN_A_PAIR + 1
    with pytest.raises(ValueError, match=f"hold {n:,} documents"):
        L2SVM().fit(sparse.csr_array((n, 1)), np.arange(n) % 2)
