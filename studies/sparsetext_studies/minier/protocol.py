"""Minier's pipeline, with every choice that the paper leaves open named."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from sparsetext._types import Array, Floats, Indices, Sparse
from sparsetext.data import Analyzer, corpus_once, count_terms, draw_per_class
from sparsetext.filters import chi2_scores, top_features
from sparsetext.l2svm import L2SVM
from sparsetext.lp import HingeProgram
from sparsetext.metrics import classification_scores
from sparsetext.pairs import pair_problems
from sparsetext.records.experiment import Row, once_in_task, run_rng
from sparsetext.weighting import document_frequency, inverse_document_frequency, tfidf
from sparsetext_studies.jackknife import pseudo_values

DOCS_PER_CLASS = (10, 50, 100, 300)
# His preprocessing: no stop words, Porter's stems, and one term for all numbers.
ANALYZER = Analyzer("english", terms="content")
PRESELECTED = 5000

# Another optimal vertex swaps a few words in a hundred, which moves a count by a few dozen at most
# and, from 100 documents per class on, a score by about a point. With fewer, another path through
# the ties can move a single run by up to 4 points, so a change to the solver's pivoting on small
# programs needs new records. Objectives, and so fallbacks, do not depend on the vertex.
SELECTION_TOLERANCES = {
    "n_features": 40.0,
    "fallbacks": 0.0,
    "pair_support": 1.0,
    "objective": 1e-3,
}
SCORE_TOLERANCES = dict.fromkeys(["precision", "recall", "bep", "f1", "accuracy"], 1.5)
BLOCK_TOLERANCES: dict[str, float | None] = dict.fromkeys(["precision_blocks", "f1_blocks"])

# Each maps counts, and the training documents' idf, to weighted rows.
WEIGHTINGS: dict[str, Callable[[Sparse, Floats], Sparse]] = {
    "counts": lambda X, idf: X,
    "presence": lambda X, idf: X.sign(),
    "tfidf": tfidf,
    "unit counts": lambda X, idf: normalize(X),
    "unit tfidf": lambda X, idf: normalize(tfidf(X, idf)),
    "unit log tfidf": lambda X, idf: normalize(tfidf(X.log1p(), idf)),
    "unit tfidf+1": lambda X, idf: normalize(tfidf(X, idf + 1)),
}

# Readings of "a third of the number of constraints", for a program of n documents and d features.
LAMBDA_RULES: dict[str, Callable[[int, int], float]] = {
    "(2n+2d+2)/3": lambda n, d: (2 * n + 2 * d + 2) / 3,
    "n/3": lambda n, d: n / 3,
    "2n/3": lambda n, d: 2 * n / 3,
    "3/n": lambda n, d: 3 / n,
}


@dataclass(frozen=True)
class Choices:
    """One way to fill the paper's gaps. The defaults are the `recovered` protocol."""

    lp_weighting: str = "counts"
    lambda_rule: str = "(2n+2d+2)/3"
    combine: Literal["max", "mean", "sum"] = "max"
    svm_weighting: str = "unit tfidf"
    C: float = 1.0
    headers: bool = True
    analyzer: Analyzer = ANALYZER

    def describe(self) -> dict[str, object]:
        """For a record. The paper fixes the kind of term, so that is no choice of ours."""
        choices = asdict(self)
        del choices["analyzer"]["terms"]
        return choices


class CountedSplit(NamedTuple):
    """Term counts and class numbers of training and test posts, and the columns' terms."""

    train: Sparse
    train_labels: Indices
    test: Sparse
    test_labels: Indices
    terms: Array

    def with_columns(self, columns: Indices) -> "CountedSplit":
        """The same posts, with only some of the terms."""
        train, test = self.train[:, columns], self.test[:, columns]
        return self._replace(train=train, test=test, terms=self.terms[columns])

    def with_training_rows(self, rows: Indices) -> "CountedSplit":
        """Only some of the training posts, and every test post."""
        return self._replace(train=self.train[rows], train_labels=self.train_labels[rows])


def counted(name: str) -> CountedSplit:
    """The training and test parts of a named corpus of texts, with the default preprocessing."""
    return _counted(name, True, ANALYZER)


def newsgroups(choices: Choices) -> CountedSplit:
    """The whole by-date split, preprocessed as `choices` says."""
    return _counted("20newsgroups", choices.headers, choices.analyzer)


@cache
def _counted(name: str, headers: bool, analyzer: Analyzer) -> CountedSplit:
    corpus = corpus_once(name)
    assert corpus.texts is not None
    texts = corpus.texts if headers else [post.partition("\n\n")[2] for post in corpus.texts]
    counts, terms = count_terms(texts, analyzer, use_cache=False)
    labels, train = np.unique(corpus.labels, return_inverse=True)[1], corpus.parts == "train"
    return CountedSplit(counts[train], labels[train], counts[~train], labels[~train], terms)


def draw(whole: CountedSplit, docs_per_class: int, run: int) -> CountedSplit:
    """One run's training posts and all test posts, in the vocabulary of the former alone."""
    rows = draw_per_class(whole.train_labels, docs_per_class, run_rng(run, docs_per_class))
    drawn = whole.with_training_rows(rows)
    return drawn.with_columns(np.flatnonzero(document_frequency(drawn.train)))


class Selection(NamedTuple):
    """Each term's χ², how many pairs' ℓ1-SVMs use it, and a summary of the linear programs."""

    chi2: Floats
    pairs_using: Indices
    summary: Row

    def columns(self) -> dict[str, Indices]:
        """What each of the paper's three methods keeps; χ² keeps as many as the ℓ1-SVM."""
        used = np.flatnonzero(self.pairs_using)
        everything = np.arange(len(self.chi2))
        return {"l1svm": used, "chi2": top_features(self.chi2, len(used)), "full": everything}


def select(split: CountedSplit, choices: Choices) -> Selection:
    """χ² preselection, then an ℓ1-SVM for each pair, at λ = 1 where the rule's λ allows w = 0."""
    key = split.train.shape, choices.combine
    chi2 = once_in_task(key, lambda: chi2_scores(split.train, split.train_labels, choices.combine))
    counts = split.train[:, offered := top_features(chi2, PRESELECTED)]
    X = WEIGHTINGS[choices.lp_weighting](counts, inverse_document_frequency(counts))
    pairs_using, fallbacks, objectives = np.zeros(len(chi2), dtype=np.intp), 0, []
    for documents, signs in pair_problems(X, split.train_labels):
        program = HingeProgram(documents, signs)
        lam = LAMBDA_RULES[choices.lambda_rule](len(signs), len(offered))
        falls_back = lam >= program.lambda_max()
        solution = program.solve(1.0 if falls_back else lam)
        pairs_using[offered[solution.support]] += 1
        fallbacks += falls_back
        objectives.append(solution.objective)
    summary = {
        "n_features": np.count_nonzero(pairs_using),
        "fallbacks": fallbacks,
        "pair_support": pairs_using.sum() / len(objectives),
        "objective": np.mean(objectives),
    }
    return Selection(chi2, pairs_using, summary)


def predict(split: CountedSplit, choices: Choices) -> Indices:
    """The class that the final linear SVM gives to each test post."""
    weight, idf = WEIGHTINGS[choices.svm_weighting], inverse_document_frequency(split.train)
    model = L2SVM(choices.C).fit(weight(split.train, idf), split.train_labels)
    return model.predict(weight(split.test, idf))


def _scores(labels: Indices, predicted: Indices) -> Row:
    scores = classification_scores(labels, predicted)._asdict()
    scores["accuracy"] = np.mean(predicted == labels)
    return {name: 100 * value for name, value in scores.items()}


def score(split: CountedSplit, choices: Choices) -> Row:
    """Macro scores and accuracy on the test posts, in per cent, of the final linear SVM."""
    return _scores(split.test_labels, predict(split, choices))


def score_methods(
    whole: CountedSplit, docs_per_class: int, run: int, choices: Choices, *, blocks: bool = False
) -> list[Row]:
    """One run of three rows of the paper's Table 1; with `blocks`, the jackknife's columns too."""
    split = once_in_task(docs_per_class, lambda: draw(whole, docs_per_class, run))
    selection, rows = select(split, choices), []
    for method, columns in selection.columns().items():
        if method == "full":
            # This SVM is the slowest, and is the same under every rule for λ.
            key = docs_per_class, choices.svm_weighting, choices.C
            predicted = once_in_task(key, lambda: predict(split, choices))
        else:
            predicted = predict(split.with_columns(columns), choices)
        row = {"method": method, "n_features": len(columns)} | _scores(split.test_labels, predicted)
        if method == "l1svm":
            row |= selection.summary
        if blocks:
            values = pseudo_values(split.test_labels, predicted)
            row |= {name: values[name] for name in BLOCK_TOLERANCES}
        rows.append(row)
    return rows
