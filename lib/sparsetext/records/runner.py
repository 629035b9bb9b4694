"""Runs an experiment's tasks in parallel, keeping each as it finishes."""

import json
import platform
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import delayed
from tqdm import tqdm

from sparsetext.data.cache import digest, write_text
from sparsetext.records.catalogue import studies
from sparsetext.records.experiment import Experiment, Row, Setting, one_thread, shared_in_task
from sparsetext.records.tasks import run_tasks

Measures = dict[str, tuple[Callable[..., list[Row]], Setting]]

_LIBRARIES = ("sparsetext", "numpy", "scipy", "scikit-learn", "highspy", "nltk", "pandas")


def library_versions() -> dict[str, str]:
    """The versions that a result can depend on."""
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}


def versions_for(experiment: Experiment) -> dict[str, str]:
    """`library_versions`, and those of what runs the model if the experiment needs it."""
    more = ("onnxruntime", "tokenizers") if experiment.needs_model else ()
    return library_versions() | {name: version(name) for name in more}


def code_digest() -> str:
    """A digest of the source of the library and the studies."""
    folders = {Path(__file__).parents[1], *(study.parent for study in studies().values())}
    return digest(path.read_bytes() for f in sorted(folders) for path in sorted(f.rglob("*.py")))


def run_experiment(
    experiment: Experiment,
    *,
    runs: int | None = None,
    settings: Sequence[Setting] | None = None,
    jobs: int = 1,
    checkpoints: Path | None = None,
    progress: bool = False,
    later: Sequence[Experiment] = (),
) -> pd.DataFrame:
    """The rows of the first `runs` runs (by default all) of `settings` (by default all).

    With a `checkpoints` folder, each finished task is saved there at once, and a later call with
    the same code, libraries, data and parameters takes it up instead of computing it again.
    The `later` experiments' tasks on the same data are done and saved too, so as to share work.
    """
    tasks = [
        (setting, run)
        for setting in (experiment.settings if settings is None else settings)
        for run in range(experiment.runs if runs is None else runs)
    ]
    context = [code_digest(), json.dumps(library_versions())]

    def name_of(e: Experiment, *task: Any) -> str:
        return f"{e.name}-{digest([*context, json.dumps(e.describe()), repr(task)])[:24]}.json"

    def with_partners(setting: Setting, run: int) -> Measures:
        alike = (e for e in later if e.prepare is experiment.prepare and setting in e.settings)
        return {
            name_of(e, setting, run): (e.measure, setting)
            for e in (experiment, *alike)
            if run < e.runs or e is experiment
        }

    names = [name_of(experiment, *task) for task in tasks]
    done = {name: rows for name in names if (rows := _saved(checkpoints, name)) is not None}
    groups: dict[str, tuple[Measures, Any, int]] = {}
    for name, (setting, run) in zip(names, tasks, strict=True):
        if name not in done:
            key = repr(
                [run, *(v for k, v in setting.items() if k not in experiment.varied_in_task)]
            )
            measures, *_ = groups.setdefault(key, ({}, experiment.prepare(setting), run))
            measures |= with_partners(setting, run)
    waiting = [delayed(_measure)(*group) for group in groups.values()]
    bar = tqdm(
        desc=experiment.name, total=len(tasks), initial=len(done), unit="run", disable=not progress
    )
    with bar:
        for texts in run_tasks(waiting, jobs):
            for name, text in texts.items():
                if checkpoints is not None:
                    write_text(checkpoints / name, json.dumps([digest([name, text]), text]))
                done[name] = json.loads(text)
            bar.update(len(texts.keys() & names))
    rows = pd.DataFrame([row for name in names for row in done[name]])
    return rows[[*experiment.row_keys, *rows.columns.drop(experiment.row_keys)]]


def _measure(measures: Measures, data: Any, run: int) -> dict[str, str]:
    task, texts = copy_context(), {}
    if len(measures) > 1:
        task.run(shared_in_task.set, {})
    with one_thread():
        for name, (measure, setting) in measures.items():
            rows = task.run(measure, data, run, **setting)
            texts[name] = json.dumps(
                [{**setting, "run": run, **row} for row in rows], default=np.generic.item
            )
    return texts


def _saved(checkpoints: Path | None, name: str) -> list[Row] | None:
    """The rows of a finished task, unless its file is missing or damaged."""
    if checkpoints is not None:
        with suppress(OSError, ValueError, TypeError):
            stored_digest, text = json.loads((checkpoints / name).read_bytes())
            if stored_digest == digest([name, text]):
                return json.loads(text)
    return None
