"""`psycholing verify`: score a random sample of each stored run again, and compare.

An experiment's module takes part through these functions:

- `rescore(run, scorer, items)`, for a run with a table `scores`. It returns the rows of that table
  whose `item` is in `items`, in the same order. Columns that end in `surprisal` must agree within
  `TOLERANCE`, and the others exactly.
- `summarise(run)`. It returns the run's other tables by name, worked out again from the stored
  `scores`, or from a trained network's `predictions`, so that what the chapters read is evidence too.
"""

import random
import sys
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from psycholing.errors import InputError
from psycholing.report.store import Run
from psycholing.scoring.scorer import Scorer

TOLERANCE = 0.05
_NAMES = ["experiment", "variant", "model"]


def verify_runs(runs: Sequence[Run], items: int, seed: int, device: str | None = None) -> pd.DataFrame:
    """A row for each run, whose `status` is `ok`, `not rescored`, `skipped` or `failed`."""
    rows = []
    for run in sorted(runs, key=lambda run: run.label):  # By model, to load each once.
        status, detail = _check(run, items, seed, device)
        print(f"{status}: {run.folder}: {detail}", file=sys.stderr)
        rows.append([*(run.record[name] for name in _NAMES), status, detail])
    return pd.DataFrame(rows, columns=[*_NAMES, "status", "detail"])


def _check(run: Run, items: int, seed: int, device: str | None) -> tuple[str, str]:
    experiment = import_module(f"psycholing.experiments.{run.record['experiment']}")
    try:
        tables = {name: run.table(name) for name in run.record["tables"]}
    except InputError as error:
        return "failed", str(error)
    try:
        summaries = experiment.summarise(run)
        # Stored scores are rounded, which can tip one close call and so move a summary a little.
        tolerance = 1e-6 if "predictions" in tables else 0.01
        if wrong := [name for name, table in summaries.items() if not _same(tables[name], table, tolerance)]:
            return "failed", f"the stored rows don't give the stored {', '.join(wrong)}"
        if "scores" not in tables:
            return "not rescored", f"the stored predictions give the stored {', '.join(summaries)}"
        ids = list(tables["scores"]["item"].unique())
        chosen = random.Random(seed).sample(ids, min(items, len(ids)))
        settings = run.record["settings"]
        scorer = _scorer(settings["model"], settings["revision_hash"], settings["dtype"], settings["pll"], device)
        fresh = experiment.rescore(run, scorer, chosen)
    except InputError as error:
        return "skipped", str(error)
    except (KeyError, ValueError) as error:
        return "failed", f"the stored rows are not those that the stimuli give ({error})"
    return _compare(tables["scores"][tables["scores"]["item"].isin(chosen)], fresh)


@lru_cache(maxsize=1)
def _scorer(model: str, revision: str, dtype: str, pll: Any, device: str | None) -> Scorer:
    local = revision.startswith("files-")
    scorer = Scorer(
        model,
        revision=None if local else revision,
        dtype=dtype,
        pll=pll or "word-l2r",
        device=device,
        cache=False,
    )
    if scorer.settings["revision_hash"] != revision:
        raise InputError(f"The files of {model} have changed since the run.")
    return scorer


def _compare(stored: pd.DataFrame, fresh: pd.DataFrame) -> tuple[str, str]:
    scores = [column for column in stored if column.endswith("surprisal")]
    if not _same(stored.drop(columns=scores), fresh[stored.columns].drop(columns=scores)):
        return "failed", "the stored rows are not those that the stimuli give"
    old, new = stored[scores].to_numpy(float), fresh[scores].to_numpy(float)
    largest = np.where(np.isnan(old) & np.isnan(new), 0, np.abs(old - new)).max()
    return (
        "ok" if largest <= TOLERANCE else "failed",
        f"{old.size} scores differ by at most {largest:.4f} bits",
    )


def _same(stored: pd.DataFrame, fresh: pd.DataFrame, tolerance: float = 1e-6) -> bool:
    try:
        pd.testing.assert_frame_equal(
            stored.reset_index(drop=True), fresh.reset_index(drop=True), check_dtype=False, atol=tolerance
        )
    except AssertionError:
        return False
    return True
