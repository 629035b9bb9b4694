"""Ferreira and Figueiredo's Figures 1 to 5 with a plain SVM: error against m."""

from collections.abc import Iterator

from sklearn.preprocessing import normalize

from sparsetext._types import Array, Sparse
from sparsetext.data import Corpus
from sparsetext.filters import fisher_ratio, top_features
from sparsetext.records.experiment import Experiment, Row, run_rng, run_seed
from sparsetext.subspaces import RandomSubspaces
from sparsetext_studies.ferreira import protocol as paper
from sparsetext_studies.ferreira.ensemble import N_SUBSPACES, ensemble_mistakes
from sparsetext_studies.mistakes import UNCOMPARED, error_columns

SETTINGS = tuple({"dataset": name} for name in ("spambase", "example1", "example2", "dexter"))
PARAMETERS = {"per_class": paper.TRAIN_PER_CLASS, "grids": paper.GRIDS, "q": N_SUBSPACES}


def selections(
    split: paper.Split, dataset: str, run: int, svm_input: Sparse
) -> Iterator[tuple[str, int, Sparse]]:
    """Every row under each selection and m. The search in subspaces trains on `svm_input`."""
    X, (n, d) = split.X, split.X_train.shape
    scores = {"fisher": fisher_ratio(split.X_train, split.y_train)}
    if dataset == "dexter":
        search = RandomSubspaces(1, N_SUBSPACES, run_seed(run, "subspaces"))
        scores["subspaces"] = search.fit(svm_input[:n], split.y_train).scores_
        scores["one_subspace"] = run_rng(run, "one subspace").random(d)
    for method, merit in scores.items():
        for m in paper.GRIDS[dataset]:
            kept = X[:, top_features(merit, m)]
            yield method, m, kept
            if method == "fisher":
                yield "fisher_renormalised", m, normalize(kept)


def _mistakes(split: paper.Split, dataset: str, run: int) -> Iterator[tuple[str, int, Array]]:
    X, d, grid = split.X, split.X_train.shape[1], paper.GRIDS[dataset]
    yield "full", d, paper.row_mistakes(X, split)
    for method in paper.MATRICES:
        Z = paper.projected_split(split, method, dataset, run)
        for m, wrong in paper.nested_mistakes(Z, split, grid):
            yield method, m, wrong
    # In a random subspace, C = d/m is C = 1 on rows scaled to keep their expected squared length.
    for method, m, kept in selections(split, dataset, run, X):
        C = d / m if method == "one_subspace" else 1.0
        yield method, m, paper.row_mistakes(kept, split, C)
    for m in grid if dataset == "dexter" else ():
        yield "ensemble", m, ensemble_mistakes(X, split, m, run, d / m)


def measure(corpus: Corpus, run: int, dataset: str) -> list[Row]:
    """Every method's error at every m. The row of `full` has m = d."""
    split, (_, test) = paper.paper_split(corpus, run), paper.split_rows(corpus, run)
    return [
        {"method": method, "m": m} | error_columns(wrong, method, test)
        for method, m, wrong in _mistakes(split, dataset, run)
    ]


EXPERIMENT = Experiment(
    name="projection_errors",
    title="Ferreira and Figueiredo's Figures 1-5, with a plain SVM",
    corpora=paper.DATASETS,
    settings=SETTINGS,
    prepare=paper.load_dataset,
    measure=measure,
    keys=("method", "m"),
    tolerances={"error": paper.ERROR_TOLERANCE} | UNCOMPARED,
    parameters=PARAMETERS,
    from_paper=True,
)
