import pickle
import signal
import subprocess
import sys
import time
import tracemalloc
from itertools import combinations, groupby

import highspy
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog
from sklearn.base import clone
from sklearn.feature_selection import SelectFromModel
from sklearn.utils.estimator_checks import parametrize_with_checks

from sparsetext import L1SVM, L1SVMSelector, chi2_scores, l1svm_path, lambda_max, lp
from sparsetext.data import count_terms
from sparsetext.lp import highs as lp_highs
from sparsetext.lp.master import RestrictedMaster
from tests.lib.methods.hinge_problems import cvxpy_optimum, each_kind, generated, objective
from tests.support import need_corpus


@each_kind
@pytest.mark.parametrize("lam", [1e-3, 0.3, 1, 4])
def test_objectives_agree_with_cvxpy(monkeypatch, kind, lam):
    monkeypatch.delattr(lp, "solve_whole")  # It would hide a fault of the loop.
    for seed in range(3):
        X, signs = generated(kind, seed)
        model = L1SVM(lam).fit(sparse.csr_array(X), np.where(signs > 0, "spam", "ham"))
        reached = objective(X, signs, model.coef_[0], model.intercept_[0], lam)
        assert reached == pytest.approx(cvxpy_optimum(X, signs, lam), rel=1e-6, abs=1e-10)
        assert model.objective_[0] == pytest.approx(reached, rel=1e-9, abs=1e-11)
        assert 0 <= model.duality_gap_[0] <= 1e-6 * reached + 1e-11
        assert np.count_nonzero(model.coef_) < len(signs)


@pytest.mark.parametrize("per_class", [10, 50, 100])
def test_objectives_agree_with_cvxpy_on_real_pairs(per_class):
    posts = need_corpus("20newsgroups").part("train").sample(per_class, n_classes=3)
    X = count_terms(posts.texts).matrix
    model = L1SVM().fit(X, posts.labels)
    for pair, (first, second) in enumerate([(0, 1), (0, 2), (1, 2)]):
        rows = np.isin(posts.labels, model.classes_[[first, second]])
        signs = np.where(posts.labels[rows] == model.classes_[second], 1, -1)
        reached = objective(X[rows], signs, model.coef_[pair], model.intercept_[pair], 1)
        assert reached == pytest.approx(cvxpy_optimum(X[rows], signs, 1), rel=1e-6)


@each_kind
def test_the_returned_dual_is_feasible(kind):
    X, signs = generated(kind, 0)
    found = lp.HingeProgram(sparse.csr_array(X), signs).solve(0.5)
    assert 0 <= found.alpha.min() <= found.alpha.max() <= 1
    assert found.alpha @ signs == pytest.approx(0, abs=1e-12)
    assert abs(X.T @ (found.alpha * signs)).max() <= 0.5 + 1e-9
    assert found.objective - found.alpha.sum() == pytest.approx(found.duality_gap, abs=1e-10)


def test_n_iter_counts_the_solves_of_each_pair(monkeypatch, four_classes):
    runs, solve = [], RestrictedMaster.solve
    monkeypatch.setattr(RestrictedMaster, "solve", lambda self: runs.append(self) or solve(self))
    rounds = L1SVM(0.1).fit(*four_classes).n_iter_
    assert rounds.tolist() == [len(list(same)) for _, same in groupby(runs, id)]
    assert rounds.max() > 1


def test_a_stand_in_for_missing_values_is_solved():
    X = [[999999999, 0, 2], [0, 999999999, 0], [0, 0, 2], [2, 1, 2], [1, 1, 0]]
    assert L1SVM(0.5).fit(X, [0, 1, 0, 1, 0]).objective_ == pytest.approx([1.5])


@pytest.mark.parametrize("stand_in", [-9999, 9999999, 999999999, -999999999, 2**31 - 1])
def test_with_stand_ins_the_objective_is_as_low_as_linprogs(stand_in):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        n, d, lam = rng.integers(4, 60), rng.integers(2, 12), rng.choice([0.1, 0.5, 1, 3])
        X = rng.poisson(1, (n, d)) if seed % 2 else rng.normal(size=(n, d)).round(2)
        X = np.where(rng.random((n, d)) < rng.choice([0.02, 0.1]), stand_in, X)
        signs = np.r_[1, -1, rng.choice([-1, 1], n - 2)]
        signed = signs[:, None] * np.c_[X, np.ones(n)]
        costs = np.r_[np.tile([*[lam] * d, 0], 2), np.ones(n)]
        theirs = linprog(costs, -np.c_[signed, -signed, np.eye(n)], -np.ones(n))
        if theirs.success:
            *w, b = theirs.x[: d + 1] - theirs.x[d + 1 : 2 * d + 2]
            model = L1SVM(lam).fit(X, signs)
            reached = objective(X, signs, model.coef_[0], model.intercept_[0], lam)
            assert reached <= objective(X, signs, np.array(w), b, lam) * (1 + 2e-6) + 1e-10


@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_scaling_the_data_and_lambda_together_changes_nothing(scale):
    X, signs = generated("negative", 1)
    expected = L1SVM(1).fit(X, signs).objective_
    assert L1SVM(scale).fit(X * scale, signs).objective_ == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("lam", [1e-7, 1e-10])
def test_a_tiny_lambda_gives_the_hard_margin_weights(lam):
    X = np.random.default_rng(0).poisson(0.5, (20, 100))
    signs = np.repeat([-1, 1], 10)
    hard_margin = cvxpy_optimum(X, signs, 1e-2) / 1e-2
    assert abs(L1SVM(lam).fit(X, signs).coef_).sum() == pytest.approx(hard_margin, rel=1e-6)


def assert_zero_weights_begin_at_lambda_max(X, signs):
    top, at_zero = lambda_max(X, signs), 2 * min(np.sum(signs > 0), np.sum(signs < 0))
    assert cvxpy_optimum(X, signs, max(top, 1e-3)) > at_zero - 1e-7
    for lam in (max(top * 1.001, 1e-3), top or 1e-15):
        assert not L1SVM(lam).fit(X, signs).coef_.any()
    if top > 1e-9:
        assert cvxpy_optimum(X, signs, top * 0.99) < at_zero - 1e-7


@each_kind
def test_lambda_max_is_where_zero_weights_become_optimal(kind):
    for seed in range(3):
        assert_zero_weights_begin_at_lambda_max(*generated(kind, seed))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3, 150))
def test_lambda_max_on_many_degenerate_programs(seed):
    assert_zero_weights_begin_at_lambda_max(*generated("everything", seed))


@pytest.mark.parametrize("seed", [8, 26, 59, 119, 139])
@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_no_weight_is_a_rounding_error_at_any_scale(seed, scale):
    X, signs = generated("everything", seed)
    path = l1svm_path(X * scale, signs, scale * np.array([100, 1, 0.03, 1e-3]))
    effects = abs(path.coefs.data) * abs(X * scale).max(axis=0)[path.coefs.indices]
    assert effects.min(initial=1) > 1e-7


@pytest.mark.parametrize("seed", range(3))
def test_lambda_max_is_exactly_zero_where_no_feature_helps_and_its_path_is_empty(seed):
    X, signs = np.random.default_rng(seed).normal(size=(90, 3)), np.repeat([1, -1], [9, 81])
    assert cvxpy_optimum(X, signs, 0) == pytest.approx(18)
    assert lambda_max(X, signs) == 0
    path = l1svm_path(X, signs, [lambda_max(X, signs) / k for k in (2, 4, 8)])
    assert path.coefs.nnz == 0
    assert path.objectives.tolist() == [18] * 3
    assert path.intercepts.tolist() == [-1] * 3


def test_lambda_max_is_zero_for_classes_with_the_same_documents():
    X = np.random.default_rng(0).normal(size=(50, 4))
    assert lambda_max(np.r_[X, X[::-1]], np.repeat([0, 1], 50)) == 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("start", "span"), [(1.7e9, 1e3), (1.7e9, 3e7), (-1.7e12, 3e10)])
def test_a_column_of_timestamps_is_as_good_as_a_centred_one(seed, start, span):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60 if seed % 2 else 200, 6))
    signs = np.where(X[:, 0] + X[:, 5] + rng.normal(size=len(X)) > 0.3, 1, -1)
    X[:, 5] = np.round(X[:, 5] * span)
    stamped = X + start * (np.arange(6) == 5)
    model = L1SVM().fit(stamped, signs)
    reached = objective(stamped, signs, model.coef_[0], model.intercept_[0], 1)
    assert reached == pytest.approx(cvxpy_optimum(X, signs, 1), rel=1e-6)
    assert lambda_max(stamped, signs) == pytest.approx(lambda_max(X, signs))


def test_lambda_max_covers_every_pair():
    assert lambda_max([[0], [1], [5]], ["a", "b", "c"]) == 5


@each_kind
def test_the_path_equals_separate_fits_in_the_order_given(kind):
    X, signs = generated(kind, 2)
    lams = [1, 0.01, 50, 3, 1]
    path = l1svm_path(X, signs, lams)
    assert path.lams.tolist() == lams
    for lam, w, b, value in zip(lams, path.coefs.toarray(), *path[2:4], strict=True):
        assert objective(X, signs, w, b, lam) == pytest.approx(value)
        assert value == pytest.approx(L1SVM(lam).fit(X, signs).objective_[0], rel=1e-6)


def test_with_no_features_in_use_the_larger_class_is_predicted():
    model = L1SVM().fit(np.zeros((3, 2)), ["a", "b", "b"])
    assert model.predict([[1, 1]]).tolist() == ["b"]
    assert model.objective_ == pytest.approx([2])
    assert lambda_max(np.zeros((3, 2)), ["a", "b", "b"]) == 0
    assert L1SVM().fit(np.zeros((300, 2)), ["a", "b", "b"] * 100).objective_ == pytest.approx([200])


@pytest.fixture
def four_classes():
    rng = np.random.default_rng(0)
    y = np.repeat(["d", "b", "a", "c"], 15)
    return sparse.csr_array(rng.poisson(rng.gamma(0.4, size=(4, 80)).repeat(15, axis=0))), y


def test_parallel_pairs_give_the_same_model(four_classes):
    serial, parallel = (L1SVM(n_jobs=jobs).fit(*four_classes) for jobs in (1, 2))
    np.testing.assert_array_equal(serial.coef_, parallel.coef_)
    assert serial.coef_.shape == (6, 80)
    assert serial.score(*four_classes) > 0.95


def test_dual_coef_certifies_every_pair(four_classes):
    X, y = four_classes
    model = L1SVM(0.5).fit(X, y)
    pairs = combinations(model.classes_, 2)
    for (first, second), signed, value in zip(
        pairs, model.dual_coef_.toarray(), model.objective_, strict=True
    ):
        alpha = signed * ((y == second) * 1 - (y == first))
        assert not signed[~np.isin(y, [first, second])].any()
        assert 0 <= alpha.min() <= alpha.max() <= 1
        assert signed.sum() == pytest.approx(0, abs=1e-12)
        assert abs(signed @ X).max() <= 0.5 + 1e-9
        assert alpha.sum() == pytest.approx(value, rel=1e-6)


def test_the_selector_keeps_the_union_of_supports_among_the_preselected(four_classes):
    X, y = four_classes
    offered = np.sort(np.argsort(-chi2_scores(X, y), kind="stable")[:20])
    expected = offered[L1SVM().fit(X[:, offered], y).coef_.any(axis=0)]
    selector = L1SVMSelector(preselect=20).fit(X, y)
    assert selector.get_support(indices=True).tolist() == expected.tolist()
    assert sparse.issparse(selector.transform(X))


def test_the_selector_keeps_informative_features_of_wide_dense_data():
    X = np.random.default_rng(0).normal(size=(60, 5100))
    y = np.arange(60) % 2
    X[:, 5050] += 4 * y
    assert L1SVMSelector(lam=10).fit(X, y).get_support()[5050]


def test_by_default_the_selector_keeps_a_feature_that_presence_cannot_see():
    rng, y = np.random.default_rng(0), np.arange(200) % 2
    decisive = np.where(y, 100, 10) * (np.arange(200) % 40 < 34)
    X = np.c_[rng.random((200, 6000)) < 0.05, decisive]
    assert L1SVMSelector(lam=5).fit(X, y).get_support()[-1]
    assert not L1SVMSelector(lam=5, preselect=5000).fit(X, y).get_support()[-1]


def test_many_classes_and_features_take_little_memory_to_store_and_predict():
    y = np.arange(40) // 2
    X = sparse.csr_array((np.ones(40), (np.arange(40), 50_000 * y)), shape=(40, 1_000_000))
    stored = pickle.dumps(L1SVM(0.5).fit(X, y))
    assert len(stored) < 100_000
    tracemalloc.start()
    predicted = pickle.loads(stored).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert predicted.tolist() == y.tolist()
    assert peak < 50e6  # The dense weights would take 1,500 MB.


def test_select_from_model_keeps_the_support(four_classes):
    selector = SelectFromModel(L1SVM()).fit(*four_classes)
    np.testing.assert_array_equal(selector.get_support(), selector.estimator_.coef_.any(axis=0))


@pytest.mark.parametrize("estimator", [L1SVM, L1SVMSelector])
def test_a_pickle_without_class_weight_can_be_shown_cloned_and_refitted(estimator, four_classes):
    model = estimator(0.5).fit(*four_classes)
    del model.class_weight
    loaded = pickle.loads(pickle.dumps(model))
    assert repr(loaded) == f"{estimator.__name__}(lam=0.5)"
    for again in (clone(loaded), loaded):
        np.testing.assert_array_equal(again.fit(*four_classes).objective_, model.objective_)


LONG_FIT = """
import signal
import highspy
import numpy as np
from sparsetext import L1SVM, lp

# A shell's background job starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
rng = np.random.default_rng(0)
X, y = rng.normal(size=(3000, 1000)), rng.integers(2, size=3000)

def announced(highs, run=highspy.Highs.run):
    print("pivoting", flush=True)
    run(highs)
    print(highs.getModelStatus().name)

highspy.Highs.run = announced
# Without the guessed basis, the first run takes thousands of slow pivots.
lp.RestrictedMaster.start_near = lambda *_: None
try:
    L1SVM(0.01).fit(X, y)
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_long_fit():
    with subprocess.Popen([sys.executable, "-c", LONG_FIT], stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == b"pivoting\n"
            time.sleep(3)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0].split() == [b"kInterrupt", b"stopped"]
        finally:
            child.kill()


def test_a_matrix_too_wide_to_be_dense_is_solved_and_left_unchanged():
    n, d = 20_000, 2_000_000
    signs = np.tile([-1, 1], n // 2)
    X = sparse.csr_array((np.ones(n), (np.arange(n), np.where(signs > 0, d - 1, np.arange(n)))))
    model = L1SVM(lam=2).fit(X, signs)
    assert np.flatnonzero(model.coef_).tolist() == [d - 1]
    assert (X.data == 1).all()


ENTRY_POINTS = {
    "L1SVM": lambda X, y, lam: L1SVM(lam).fit(X, y),
    "L1SVMSelector": lambda X, y, lam: L1SVMSelector(lam).fit(X, y),
    "l1svm_path": lambda X, y, lam: l1svm_path(X, y, [1, lam]),
}


@pytest.mark.parametrize("call", ENTRY_POINTS.values(), ids=ENTRY_POINTS)
@pytest.mark.parametrize(
    ("X", "y", "lam", "cause"),
    [
        ([[np.nan], [1]], [0, 1], 1, "NaN"),
        ([[np.inf], [1]], [0, 1], 1, "infinity"),
        ([[0], [1]], [1, 1], 1, "only one class"),
        ([[0], [1]], [0, 1, 1], 1, "inconsistent numbers"),
        *[([[0], [1]], [0, 1], lam, "positive, finite") for lam in (0, -1, np.nan, np.inf)],
    ],
)
def test_bad_input_is_named(call, X, y, lam, cause):
    with pytest.raises(ValueError, match=cause):
        call(X, y, lam)


def test_other_bad_arguments_are_named(four_classes):
    with pytest.raises(ValueError, match="two classes"):
        l1svm_path(*four_classes, [1])
    with pytest.raises(ValueError, match="at least one"):
        l1svm_path([[0], [1]], [0, 1], [])
    with pytest.raises(ValueError, match="preselect"):
        L1SVMSelector(preselect=0).fit(*four_classes)


def test_a_solver_that_stops_early_gives_an_error_not_a_model(monkeypatch):
    monkeypatch.setattr(lp_highs, "_MOST_PIVOTS_PER_VARIABLE", 0)
    model = L1SVM()
    with pytest.raises(lp.SolverError, match="IterationLimit"):
        model.fit(*generated("counts", 0))
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize("damage", [lambda v: 0.9 * v, lambda v: np.nan * v])
def test_a_wrong_answer_called_optimal_is_caught(monkeypatch, damage):
    honest = highspy.Highs.getSolution

    def wrong(highs):
        found = honest(highs)
        found.row_dual = damage(np.array(found.row_dual)).tolist()
        return found

    monkeypatch.setattr(highspy.Highs, "getSolution", wrong)
    with pytest.raises(lp.SolverError, match="not certified"):
        L1SVM().fit(*generated("counts", 0))


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([L1SVM(), L1SVMSelector()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("sizes", [(9, 9, 9, 9), (4, 9, 9, 15)])
@pytest.mark.parametrize("offset", [0, 1e12])
def test_lambda_max_of_many_classes_is_where_the_last_weight_leaves(sizes, offset):
    for seed in range(5):
        y, X = np.repeat(range(4), sizes), np.random.default_rng(seed).normal(size=(sum(sizes), 6))
        X[:, 0] += offset
        lam = lambda_max(X, y)
        assert not L1SVM(lam).fit(X, y).coef_.any()
        assert L1SVM(0.999 * lam).fit(X, y).coef_.any()
