from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import BaggingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import SVC

from sparsetext.data import Corpus
from sparsetext.l2svm import L2SVM
from sparsetext.records import load_record, write_rows
from sparsetext.records.experiment import run_seed
from sparsetext_studies.ferreira import example2_redraws as redraws
from sparsetext_studies.ferreira import protocol as paper
from sparsetext_studies.ferreira.ensemble import N_SUBSPACES, ensemble_mistakes
from sparsetext_studies.ferreira.figures import ferreira_table2
from sparsetext_studies.ferreira.figures.example2_redraws import redrawn_gap
from sparsetext_studies.ferreira.figures.projection_errors import excess, plot_errors
from sparsetext_studies.ferreira.figures.toolbox_errors import with_learner
from sparsetext_studies.ferreira.projection_hypotheses import add_distractors
from tests.support import need_corpus

SIZES = {"example1": (500, 300), "example2": (5, 300), "dexter": (100, 150), "spambase": (500, 500)}


@pytest.fixture
def split():
    rng, y = np.random.default_rng(0), np.resize([-1, 1], 160)
    rates = 0.15 + 0.3 * np.outer(y > 0, np.arange(40) < 8)
    X = normalize(sparse.csr_array(rng.poisson(rates).astype(float)))
    return paper.Split(X[:60], y[:60], X[60:], y[60:])


@pytest.mark.parametrize("name", paper.DATASETS)
def test_a_split_has_the_papers_sizes_and_unit_rows(name):
    split = paper.paper_split(need_corpus(name), 0)
    for y, size in zip((split.y_train, split.y_test), SIZES[name], strict=True):
        assert (y == 1).sum() == (y == -1).sum() == size
    assert set(sparse.linalg.norm(split.X, axis=1).round(9)) <= {0, 1}


@pytest.mark.parametrize("name", ["spambase", "dexter"])
def test_runs_draw_different_documents_and_never_test_on_them(name):
    parts = None if name == "spambase" else np.repeat(["train", "valid"], 1200)
    corpus = Corpus(
        name, np.resize([-1, 1], 2400), None, sparse.eye_array(2400).tocsr(), None, parts
    )
    first, again, second = (paper.paper_split(corpus, run) for run in (0, 0, 1))
    assert not set(first.X_train.indices) & set(first.X_test.indices)
    assert set(first.X_train.indices) == set(again.X_train.indices) != set(second.X_train.indices)


def test_another_corpus_has_no_split():
    with pytest.raises(ValueError, match="no split of 'mine'"):
        paper.paper_split(Corpus("mine", np.array([-1, 1])), 0)


@pytest.mark.parametrize("stored", [sparse.csr_array, np.asarray])
@pytest.mark.parametrize(("d", "density"), [(10, 0.5), (300, 0.5), (300, 0.005)])
def test_inner_products_do_not_depend_on_the_storage(stored, d, density):
    X = sparse.random_array((50, d), density=density, rng=0).toarray()
    gram = paper.gram_matrix(stored(X), 30)
    assert isinstance(gram, np.ndarray)
    np.testing.assert_allclose(gram, np.einsum("ik,jk->ij", X, X[:30]), atol=1e-12)


@pytest.mark.parametrize("method", paper.MATRICES)
def test_nested_grams_give_the_errors_of_separate_projections(split, method):
    Z = paper.project(split.X, 30, method, "toy", 0)
    for m, gram in paper.nested_grams(Z, 60, [7, 19, 30]):
        small = paper.project(split.X, m, method, "toy", 0)
        np.testing.assert_allclose(gram, small @ small[:60].T, atol=1e-6)
        score = SVC(kernel="linear").fit(small[:60], split.y_train).score(small[60:], split.y_test)
        assert paper.svm_error(gram, split) == pytest.approx(100 * (1 - score), abs=1.01)


@pytest.mark.parametrize("factors", [None, np.linspace(0.5, 4, 30)], ids=["plain", "scaled"])
def test_nested_mistakes_are_those_of_an_svm_on_the_first_columns(split, factors):
    Z = paper.project(split.X, 30, "gaussian", "toy", 0)
    for m, wrong in paper.nested_mistakes(Z, split, [7, 19, 30], factors):
        small = Z[:, :m] * (np.sqrt(30 / m) if factors is None else factors[:m])
        scores = SVC(kernel="linear").fit(small[:60], split.y_train).decision_function(small[60:])
        clear = abs(scores) > 0.01
        assert clear.mean() > 0.9
        np.testing.assert_array_equal(wrong[clear], (np.sign(scores) != split.y_test)[clear])


@pytest.mark.parametrize("run", range(3))
def test_the_ensemble_errs_where_bagging_does_even_on_tied_votes(split, run):
    options = {"max_features": 10, "bootstrap": False, "random_state": run_seed(run, "subspaces")}
    bagging = BaggingClassifier(L2SVM(C=30), N_SUBSPACES, **options).fit(*split[:2])
    assert (bagging.predict_proba(split.X_test) == 0.5).any()
    wrong = bagging.predict(split.X_test) != split.y_test
    np.testing.assert_array_equal(ensemble_mistakes(split.X, split, 10, run, C=30), wrong)


def test_standardising_without_centring_predicts_as_the_usual_way(split):
    X = split.X.toarray()
    usual = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-8))
    expected = usual.fit(X[:60], split.y_train).decision_function(X[60:])
    for stored in (X, split.X):
        gram = paper.gram_matrix(paper.standardise(stored, 60), 60)
        svm = SVC(kernel="precomputed", tol=1e-8).fit(gram[:60], split.y_train)
        np.testing.assert_allclose(svm.decision_function(gram[60:]), expected, atol=1e-3)


def test_distractors_are_as_sparse_as_the_words_and_blind_to_the_class():
    y = np.repeat([-1, 1], 200)
    X = sparse.csr_array(np.tile((y > 0)[:, None], 30).astype(float))
    present = add_distractors(X, 2, np.random.default_rng(0)).toarray() != 0
    np.testing.assert_array_equal(present[:, :30], X.toarray())
    assert present[:, 30:].sum(axis=0).tolist() == [200] * 60
    assert abs(y @ present[:, 30:]).max() < 50


@pytest.mark.parametrize("name", ["example1", "example2"])
def test_a_redraw_is_new_and_balanced_and_is_not_tested_on(name):
    corpus = need_corpus(name)
    draws = [redraws.redraw(corpus, run, draw) for run in range(3) for draw in range(3)]
    assert len({frozenset(train) for train, _ in draws}) == 9
    for train, test in draws:
        assert sorted(corpus.labels[train]) == [-1] * 5 + [1] * 5
        assert len(set(test) - set(train)) == 600


def test_example2_is_ten_of_example1s_stories_with_its_test_set():
    first, second = (need_corpus(name) for name in ("example1", "example2"))
    d = second.matrix.shape[1]
    assert (first.part("test").matrix[:, :d] != second.part("test").matrix).nnz == 0
    ten, pool = (normalize(corpus.part("train").matrix)[:, :d] for corpus in (second, first))
    assert (ten @ pool.T).toarray().max(axis=1).min() > 0.999


def test_the_redraws_classifier_gives_figure_2_on_the_ten_provided():
    corpus = need_corpus("example2")
    X, (train, test) = normalize(corpus.matrix), paper.split_rows(corpus, 0)
    Z = paper.project(X, redraws.M, "achlioptas", "example2", 0)
    records = {
        "plain": load_record("projection_errors"),
        "scaled": with_learner(load_record("toolbox_errors")),
    }
    for method, V in {"full": X, "achlioptas": Z}.items():
        for protocol, wrong in redraws.mistakes(V, corpus.labels, train, test):
            errors = records[protocol].set_index(["dataset", "method", "m", "run"])["error"]
            recorded = errors["example2", method, V.shape[1], 0]
            assert 100 * wrong.mean() == pytest.approx(recorded, abs=paper.ERROR_TOLERANCE)


def test_the_redraws_table_averages_each_run_over_its_draws():
    rows = load_record("example2_redraws").query("protocol == 'scaled'")
    for name, part in rows.groupby("dataset"):
        means = part.pivot_table("error", "run", "method")
        by_run = redrawn_gap(rows, name).mean(axis=1)
        np.testing.assert_allclose(by_run, means["achlioptas"] - means["full"], atol=1e-6)


def test_excess_subtracts_the_baseline_of_the_same_run():
    rows = pd.DataFrame(
        {"method": ["full", "full", "li_n", "li_n"], "run": [0, 1, 1, 0], "error": [1, 5, 7, 2]}
    )
    assert excess(rows.assign(dataset="a")).set_index("run")["excess"].to_dict() == {0: 1, 1: 2}


def test_the_hypotheses_start_from_the_rows_of_the_figures():
    plain = load_record("projection_hypotheses").query("condition == 'C' and level == 1")
    both = plain.merge(load_record("projection_errors"), on=["dataset", "method", "m", "run"])
    assert len(both) == len(plain) > 0
    np.testing.assert_allclose(both["error_x"], both["error_y"], atol=paper.ERROR_TOLERANCE)


def test_a_figure_draws_the_means_the_baseline_and_the_papers_estimates():
    rows = load_record("projection_errors").query("dataset == 'dexter'")
    figure, ax = plt.subplots()
    plot_errors(ax, rows, "dexter", ["gaussian"])
    plt.close(figure)
    curve, baseline, *estimates = ax.lines
    means = rows.groupby(["method", "m"])["error"].mean()
    np.testing.assert_allclose(curve.get_ydata(), means["gaussian"])
    assert baseline.get_ydata()[0] == pytest.approx(means["full", 20000])
    assert [line.get_xdata()[0] for line in estimates] == [505, 878]


def test_table_2_adds_the_cost_of_projecting_and_divides_by_the_first_row():
    rows = load_record("ferreira_table2")
    rows = rows.assign(
        dense_seconds=rows["m"] / 1e5, reduce_seconds=0.03 * (rows["method"] == "achlioptas")
    )
    last = ferreira_table2.table(rows).iloc[-1]
    assert last["paper (s)"] == "1.81 (0.57)"
    assert last["dense (ms)"] == "20 ± 0 (0.10)"
    assert last["dense + projecting (ms)"] == "50 ± 0 (0.25)"


def test_example2s_unlabelled_documents_are_its_test_set():
    corpus = need_corpus("example2")
    unlabelled, test = (
        sorted((row.indices.tobytes(), row.data.tobytes()) for row in X)
        for X in (corpus.unlabelled, corpus.part("test").matrix)
    )
    assert unlabelled == test


def test_stored_results_of_a_withdrawn_experiment_still_open(tmp_path):
    rows = pd.DataFrame({"run": [0, 1], "error": [15.5, 4.25]})
    write_rows(replace(redraws.EXPERIMENT, name="transduction"), rows, "by a test", tmp_path)
    pd.testing.assert_frame_equal(load_record("transduction", tmp_path), rows)
