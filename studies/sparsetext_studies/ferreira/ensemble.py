"""Ho's ensemble: a vote of linear SVMs, each on m features drawn without the labels (Chapter 11).

It draws and votes as scikit-learn's `BaggingClassifier` does without its bootstrap, with less
overhead. See Ho (1998), "The random subspace method for constructing decision forests".
"""

import numpy as np
from sklearn.utils.extmath import safe_sparse_dot
from sklearn.utils.random import sample_without_replacement

from sparsetext._types import Array, Indices, Sparse
from sparsetext.records.experiment import once_in_task, run_seed
from sparsetext_studies.ferreira import protocol as paper

N_SUBSPACES = 20


def ensemble_mistakes(X: Sparse, split: paper.Split, m: int, run: int, C: float) -> Array:
    """Which test documents the vote gets wrong. X holds the training rows, then those."""
    (n, d), against = split.X_train.shape, np.zeros(len(split.y_test))
    train, test = X[:n].tocsc(), X[n:]
    for features, order in once_in_task(("members", m), lambda: _members(n, d, m, run)):
        kept, duals, w = train[:, features], np.empty(n), np.zeros(d)
        gram = safe_sparse_dot(kept.tocsr(), kept.T, dense_output=True)[order].take(order, axis=1)
        duals[order], bias = paper.fit_svm(gram, split.y_train[order], C)
        w[features] = duals @ kept
        against += paper.wrong_side(test @ w + bias, split)
    # A tie goes to the earlier class.
    return 2 * against + (split.y_test == split.y_train.max()) > N_SUBSPACES


def _members(n: int, d: int, m: int, run: int) -> list[tuple[Indices, Indices]]:
    """Each member's features, and the order in which it sees the documents."""
    seeds = np.random.RandomState(run_seed(run, "subspaces")).randint(2**31 - 1, size=N_SUBSPACES)
    return [
        (
            np.sort(sample_without_replacement(d, m, random_state=stream)),
            sample_without_replacement(n, n, random_state=stream),
        )
        for stream in map(np.random.RandomState, seeds)
    ]
