import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from sparsetext import RandomSubspaces


def planted(seed, n=80, d=30):
    X = np.random.default_rng(seed).normal(size=(n, d)) / 3
    return X, np.sign(X[:, 2] - X[:, 11])


@parametrize_with_checks([RandomSubspaces(1, n_subspaces=2, random_state=0)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(3))
def test_a_score_is_the_mean_weight_over_the_subspaces_that_hold_the_feature(seed):
    X, y = planted(seed)
    selector = RandomSubspaces(4, n_subspaces=5, random_state=seed).fit(sparse.csr_array(X), y)
    weights = [[] for _ in X.T]
    for columns in selector.subspaces_:
        assert len(set(columns)) == 8
        w = SVC(kernel="linear").fit(X[:, columns], y).coef_[0]
        for column, weight in zip(columns, w, strict=True):
            weights[column].append(abs(weight))
    assert [] in weights
    expected = [np.mean(held) if held else 0 for held in weights]
    np.testing.assert_allclose(selector.scores_, expected, atol=5e-3)
    kept = np.sort(np.argsort(selector.scores_)[-4:])
    np.testing.assert_array_equal(selector.transform(X), X[:, kept])


@pytest.mark.parametrize("source", [np.random.default_rng, np.random.RandomState, int])
def test_any_source_of_randomness_decides_the_subspaces(source):
    def drawn(seed):
        return RandomSubspaces(2, 3, source(seed)).fit(*planted(0)).subspaces_

    assert (drawn(1) == drawn(1)).all()
    assert (drawn(1) != drawn(2)).any()


@pytest.mark.parametrize("kind", [TypeError, ValueError])
def test_a_fractional_count_is_caught_as_either_kind_of_error(kind):
    with pytest.raises(kind, match="n_components"):
        RandomSubspaces(0.5).fit(*planted(0))


def test_it_finds_planted_features():
    selector = RandomSubspaces(2, random_state=0).fit(*planted(0, n=200))
    assert selector.get_support(indices=True).tolist() == [2, 11]


@pytest.mark.parametrize(
    "bad",
    [
        {"n_components": 0},
        {"n_components": 31},
        {"n_components": 0.5},
        {"n_subspaces": 0},
        {"fraction": 0},
        {"fraction": 1.5},
        {"fraction": np.nan},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises((ValueError, TypeError), match=next(iter(bad))):
        RandomSubspaces(**{"n_components": 2} | bad).fit(*planted(0))
