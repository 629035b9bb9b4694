import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler, normalize
from sklearn.svm import SVC, LinearSVC

from sparsetext.records import load_record
from sparsetext_studies.ferreira import protocol as paper
from sparsetext_studies.ferreira import toolbox_errors as toolbox
from sparsetext_studies.ferreira.figures.projection_errors import error_gap
from sparsetext_studies.ferreira.figures.toolbox_errors import with_learner
from sparsetext_studies.mistakes import error_columns, errors_by_document

N = 60


def make_split(d):
    """Sparse rows, with a repeated document and a word that only test documents hold."""
    rng, y = np.random.default_rng(d), np.resize([-1, 1], 260)
    counts = rng.poisson(0.15 + 0.3 * np.outer(y > 0, np.arange(d) < 8)).astype(float)
    counts[:N, -1], counts[2] = 0, counts[0]
    X = normalize(sparse.csr_array(counts))
    return paper.Split(X[:N], y[:N], X[N:], y[N:])


def by_scikit_learn(X):
    return MinMaxScaler((-1, 1)).fit(X[:N]).transform(X) * (np.ptp(X[:N], axis=0) > 0)


@pytest.mark.parametrize("stored", [sparse.csr_array, np.asarray])
def test_scaling_is_min_max_scaling_with_constant_columns_at_zero(stored):
    X = make_split(40).X.toarray() * np.resize([1, -1], 40)
    X[:, 0], X[:, 1] = 3, X[:, 1] + 5
    scaled, shift = toolbox.scale_columns(stored(X), N)
    assert sparse.issparse(scaled) == (stored is sparse.csr_array)
    expected = by_scikit_learn(X)
    np.testing.assert_allclose(sparse.csr_array(scaled).toarray() - shift, expected, atol=1e-12)
    gram = toolbox.shifted_gram(paper.gram_matrix(scaled, N), scaled, shift)
    np.testing.assert_allclose(gram, expected @ expected[:N].T, atol=1e-9)


@pytest.mark.parametrize("d", [20, 300])
def test_the_learners_predict_as_they_do_on_the_scaled_columns(d):
    split = make_split(d)
    X, (scaled, shift) = by_scikit_learn(split.X.toarray()), toolbox.scale_columns(split.X, N)
    gram = paper.gram_matrix(scaled, N)
    first = np.arange(N) % 3 == 0
    liblinear, _ = toolbox.liblinear_mistakes(gram[:N], scaled, shift, split, 0, first)
    small_C, large_C = toolbox.interior_point_mistakes(scaled, split, [0.01, 10])
    for ours, theirs in [
        (paper.svm_mistakes(gram, split), SVC(kernel="linear")),
        (paper.row_mistakes(scaled, split, 10), SVC(kernel="linear", C=10)),
        (small_C, SVC(kernel="linear", C=0.01)),
        (large_C, SVC(kernel="linear", C=10)),
        (liblinear, LinearSVC(dual=True, random_state=0, **toolbox.LIBLINEAR)),
    ]:
        scores = theirs.fit(X[:N], split.y_train).decision_function(X[N:])
        clear = abs(scores) > 0.05
        assert clear.mean() > 0.7
        np.testing.assert_array_equal(ours[clear], (np.sign(scores) != split.y_test)[clear])


def test_mistakes_come_back_under_their_documents():
    runs = [([True, False, True], [1, 4, 20]), ([False, False, True], [0, 4, 9])]
    rows = pd.DataFrame(
        {"run": run} | error_columns(np.array(wrong), "full", np.array(test))
        for run, (wrong, test) in enumerate(runs)
    )
    table = errors_by_document(rows, rows)
    assert table.loc[0].dropna().to_dict() == {1: 100, 4: 0, 20: 100}
    assert table.loc[1].dropna().to_dict() == {0: 0, 4: 0, 9: 100}


@pytest.mark.parametrize("name", ["projection_errors", "toolbox_errors"])
def test_recorded_mistakes_add_up_to_the_recorded_errors(name):
    for _, rows in load_record(name).groupby("dataset"):
        table = errors_by_document(rows, rows[rows["method"] == "full"])
        np.testing.assert_allclose(table.mean(axis=1), rows.groupby("run")["error"].mean())


def test_a_gap_is_paired_by_run_and_document():
    rows = with_learner(load_record("toolbox_errors"))
    errors = rows[rows["dataset"] == "dexter"].set_index(["method", "m", "run"])["error"].unstack()
    gap = error_gap(rows, "dexter", "gaussian", [4400], "fisher")
    assert gap.shape == (10, 300)
    assert set(gap.round(4).stack()) == {-100, 0, 100}
    expected = errors.loc["gaussian", 4400] - errors.loc["fisher", 4400]
    np.testing.assert_allclose(gap.mean(axis=1), expected, atol=1e-6)
