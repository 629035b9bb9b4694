"""The chapters keep the library honest: break it, and the chapter that teaches the part fails."""

import os
import shutil
from itertools import groupby

import pytest
from papermill.exceptions import PapermillExecutionError

from tests.chapters.chapter_runs import run_small
from tests.support import ROOT, need_corpus

# The fault, the chapter that must notice, the file, and the edit.
MUTATIONS = {
    "idf without its logarithm": ("01", "weighting.py", "np.log(np.shape", "(np.shape"),
    "F1 as the arithmetic mean": (
        "02",
        "metrics.py",
        "2 * precision * recall / total",
        "total / 2",
    ),
    "the vote goes to the loser": ("02", "pairs.py", "(scores > -self", "(scores < -self"),
    "a wrong bias in the SVM": ("02", "l2svm.py", "= sign * biases", "= 9 * sign"),
    "chi-squared not squared": ("03", "filters.py", "size * holding) ** 2", "size * holding)"),
    "Fisher without its root": ("03", "filters.py", "np.sqrt(np.maximum(", "(np.maximum("),
    "a sign in the LP": ("04", "lp/certificate.py", "(support, weights", "(support, -weights"),
    "classes swapped": ("04", "pairs.py", "positive, 1.0, -1.0", "positive, -1.0, 1.0"),
    "lambda halved": ("05", "l1svm.py", "weight).solve(lam)", "weight).solve(lam / 2)"),
    "no idf in the final SVM": (
        "06",
        "../../studies/sparsetext_studies/minier/protocol.py",
        "normalize(tfidf(X, idf))",
        "normalize(X)",
    ),
    "sparse entries not scaled up": ("07", "projection.py", "sqrt((self.s_ or 1) /", "sqrt(1 /"),
    "normals of half the variance": ("07", "random_matrices.py", "float32(-2)", "float32(-1)"),
    "a tail exponent too large": ("07", "bounds.py", "return eps**2 / 4", "return eps**2 / 2"),
    "a one-sided RIP constant": (
        "08",
        "rip.py",
        "abs(np.linalg.eigvalsh(grams) - 1)",
        "(np.linalg.eigvalsh(grams) - 1)",
    ),
    "no allowance for the net": ("08", "bounds.py", "tail_exponent(eps / 2)", "tail_exponent(eps)"),
    "the mean Gram distortion": ("09", "gram.py", "- gram).max()", "- gram).mean()"),
    "twice the degrees of freedom": ("09", "margins.py", "(m / 2, m / 2,", "(m, m,"),
    "C doubled in the SVM's dual": ("10", "compressed.py", "[twice] / 2", "[twice]"),
    "too little predicted noise": ("10", "prediction.py", "- (h**2).sum", "+ (h**2).sum"),
    "a bound that changes with scale": ("10", "compressed.py", "excess=radius * ", "excess="),
    "the least useful features kept": ("11", "subspaces.py", "+= abs(L2SVM()", "-= abs(L2SVM()"),
    "the smallest singular values": ("13", "reductions.py", "squares[-1])[::-1]", "squares[-1])"),
}


def run_with_edit(tmp_path, monkeypatch, chapter, file, old, new):
    library = shutil.copytree(ROOT / "lib/sparsetext", tmp_path / "lib/sparsetext")
    studies = shutil.copytree(ROOT / "studies", tmp_path / "studies")
    source = (library / file).read_text("utf-8")
    assert old in source
    (library / file).write_text(source.replace(old, new), "utf-8")
    monkeypatch.setenv("PYTHONPATH", f"{library.parent}{os.pathsep}{studies}")
    (path,) = (ROOT / "chapters").glob(f"{chapter}-*.md")
    return run_small(path, tmp_path, seed=1)


def quick_and_slow_mutations():
    """`make test` tries the first fault of each chapter, and `make test-slow` the others."""
    for _, faults in groupby(MUTATIONS.items(), lambda item: item[1][0]):
        for place, (name, mutation) in enumerate(faults):
            yield pytest.param(mutation, id=name, marks=[pytest.mark.slow] if place else [])


def test_every_edit_has_one_place_in_its_file():
    for _, file, old, _ in MUTATIONS.values():
        source = (ROOT / "lib/sparsetext" / file).read_text("utf-8")
        assert source.count(old) == 1, f"{file} has changed: update the mutation of {old!r}"


@pytest.mark.parametrize("mutation", list(quick_and_slow_mutations()))
def test_a_fault_in_the_library_fails_a_chapter(tmp_path, monkeypatch, mutation, request):
    if mutation[0] == "06":
        need_corpus("20newsgroups")
    else:
        # The run that test_chapters.py shows to pass without the fault.
        request.getfixturevalue("empty_machine")
    with pytest.raises(PapermillExecutionError) as caught:
        run_with_edit(tmp_path, monkeypatch, *mutation)
    assert caught.value.ename in ("AssertionError", "SolverError")


def test_every_module_of_methods_has_a_fault():
    methods = {path.name for path in (ROOT / "lib/sparsetext").glob("[!_]*.py")} | {"lp"}
    assert methods <= {file.split("/")[0] for _, file, *_ in MUTATIONS.values()}


def test_a_harmless_edit_does_not(tmp_path, monkeypatch, empty_machine):
    edit = "lp/__init__.py", "_FEATURES_PER_ROUND = 40", "_FEATURES_PER_ROUND = 7"
    notebook = run_with_edit(tmp_path, monkeypatch, "04", *edit)
    assert not notebook.metadata.papermill.exception
