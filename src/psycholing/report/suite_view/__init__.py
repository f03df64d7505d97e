"""A suite as a reader explores it: its items, its predictions, and surprisal by region.

The book and `psycholing suite --report` show the same view. It loads nothing from elsewhere, and
all text reaches it escaped: by the template, or as JSON that the script never treats as markup.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import jinja2
import pandas as pd

from psycholing.report import models, stats
from psycholing.report.style import PALETTE
from psycholing.stimuli.formula import Term
from psycholing.stimuli.suite import KEYS, Suite
from psycholing.stimuli.suite_files import suite_csv, suite_json


def suite_view(
    suite: Suite,
    scores: pd.DataFrame,
    signature: str,
    *,
    fetch_command: str = "",
    about: Mapping[str, str] | None = None,
    template: str = "view.html",
) -> str:
    """HTML for `scores`, a table of `model, item, condition, region, surprisal` in bits.

    Give `fetch_command` when the suite is an outline whose text is not at hand. `about` adds to its `meta`.
    """
    by_model = {name: scores[scores["model"] == name] for name in models.in_order(scores["model"])}
    outcomes = {name: suite.outcomes(table) for name, table in by_model.items()}
    sentences = suite.cells.groupby(["item", "condition"], sort=False)
    data = {
        "name": suite.name,
        "regions": list(suite.regions.items()),
        "conditions": suite.conditions,
        "colours": PALETTE,
        "cells": suite.cells.to_numpy().tolist(),
        "models": [_model_data(name, suite, table, outcomes[name]) for name, table in by_model.items()],
        "files": {} if fetch_command else {"suite.json": suite_json(suite), "suite.csv": suite_csv(suite)},
    }
    return (
        _templates()
        .get_template(template)
        .render(
            suite=suite,
            about=suite.meta | dict(about or {}),
            rows=[(*key, dict(zip(cells["region"], cells["content"], strict=True))) for key, cells in sentences],
            results=[row for name, table in outcomes.items() for row in _result_rows(name, table)],
            signature=signature,
            fetch_command=fetch_command,
            data=data,
        )
    )


def suite_page(suite: Suite, scores: pd.DataFrame, signature: str) -> str:
    """The view as a whole, self-contained page."""
    return suite_view(suite, scores, signature, template="page.html")


def _model_data(name: str, suite: Suite, scores: pd.DataFrame, outcomes: pd.DataFrame) -> dict[str, Any]:
    in_cell_order = suite.cells[KEYS].merge(scores, on=KEYS, how="left")["surprisal"]
    return {
        "name": name,
        "surprisals": in_cell_order.round(5).tolist(),
        "outcomes": outcomes[["item", "prediction", "passed"]].astype(object).to_numpy().tolist(),
    }


def _result_rows(name: str, outcomes: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "model": name,
            "prediction": number,
            "passed": rows["passed"].sum(),
            "accuracy": stats.wilson(rows["passed"]),
            "margin": format(stats.mean(rows["margin"]), ".2f") if rows["margin"].notna().all() else "–",
        }
        for number, rows in outcomes.groupby("prediction")
    ]


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader(__name__, "")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.tests["term"] = lambda piece: isinstance(piece, Term)
    return environment
