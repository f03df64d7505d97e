"""An evaluation as a table, and as a page with the front page's figure."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from psycholing.overview.evaluation import Evaluation
from psycholing.report.cells import cell
from psycholing.report.comparison import number_format
from psycholing.report.headline import Headline, plot_by_size, plot_checkpoints
from psycholing.report.models import MILLIONS, of_book
from psycholing.report.page import Block, Picture, Table, write_page
from psycholing.report.provenance import signatures

_COLUMNS = ["model", "test", "score", "low", "high", "n", "units", "items", "measure", "role"]
_MOST_MARKS = 3  # More checkpoints of one size would hide one another.
_TESTS_ACROSS = 5  # What fits the page.
_OPENING = (
    "These are the tests on the front page of the psycholing book. On each, every model and baseline has the same "
    "items. Higher is better, and intervals are 95%. A gain is how much a model's surprisal improves a prediction of "
    "people's responses, in log-likelihood."
)
_QUICK = "This quick evaluation may use fewer items than the book, whose models are then counted on just those."
_MASKED = "is a masked model. It sees the words that follow, as the book's models don't, and may gain by that."


def score_table(evaluation: Evaluation) -> pd.DataFrame:
    """First come the evaluated models, then the book's, and last their rivals. `n` counts the `units`."""
    rows = []
    for test, comparison in evaluation.comparisons:
        about = {"test": test.name, "units": test.units, "items": comparison.size, "measure": test.measure}
        for name, role in (comparison.roles | dict.fromkeys(test.levels, "baseline")).items():
            score = comparison.score(name)._asdict() if name in comparison.roles else {"estimate": test.levels[name]}
            rows.append({"model": name, **score, **about, "role": "evaluated" if name in evaluation.settings else role})
    table = pd.DataFrame(rows).rename(columns={"estimate": "score"}).replace({"role": {"model": "book"}})
    order = [*evaluation.settings, *table.loc[table["role"] == "book", "model"], *table["model"]]
    table = table.sort_values("model", key=lambda names: names.map(order.index), kind="stable", ignore_index=True)
    return table[_COLUMNS].astype({"n": "Int64"})


def write_report(path: Path, evaluation: Evaluation, table: pd.DataFrame) -> None:
    """`table` is its `score_table`, signed."""
    labels = _short_names(list(evaluation.settings))
    headlines = [test.headline(comparison) for test, comparison in evaluation.comparisons]
    opening = [_OPENING, *([_QUICK] if evaluation.quick else [])]
    opening += [f"{model} {_MASKED}" for model, settings in evaluation.settings.items() if settings["pll"]]
    sections: dict[str, Sequence[Block]] = {"": [*opening, _summary(headlines, labels)]}
    if evaluation.left_out:
        sections["Left out"] = [evaluation.left_out]
    if len(labels) > 1:
        note = "The models in the order given. The band runs from the book's lowest score to its highest."
        sections["From one model to the next"] = [Picture(plot_checkpoints(headlines, labels), note)]
    sections["Beside the book's models"] = [_by_size(headlines, evaluation), *_all_scores(headlines, table)]
    first, *others = labels
    title = f"Evaluation of {first}" + (f" and {len(others)} more" if others else "")
    write_page(path, title, sections, signatures(table))


def _summary(headlines: Sequence[Headline], labels: dict[str, str]) -> Table:
    rows = []
    for headline in headlines:
        comparison, spec = headline.comparison, number_format(headline.measure)
        own = {labels[model]: cell(comparison.score(model), spec) for model in labels if model in comparison.roles}
        book = of_book(comparison.scores())
        rows.append(
            {"Test": headline.phenomenon, "Measure": headline.measure}
            | dict.fromkeys(labels.values())
            | own
            | {"The book's models": f"{book['estimate'].min():{spec}} to {book['estimate'].max():{spec}}"}
            | {"Items": comparison.size, "Intervals over": f"{book['n'].min()} {headline.units}"}
        )
    return Table(pd.DataFrame(rows))


def _by_size(headlines: Sequence[Headline], evaluation: Evaluation) -> Picture:
    shown = list(evaluation.settings)
    shown = shown if len(shown) <= _MOST_MARKS else shown[-1:]
    sizes = {label: millions * 10**6 for label, millions in MILLIONS.items()}
    sizes |= {model: evaluation.settings[model]["parameter_count"] for model in shown}
    return Picture(plot_by_size(headlines, sizes), f"Scores against size. Open marks show {', '.join(shown)}.")


def _all_scores(headlines: Sequence[Headline], table: pd.DataFrame) -> list[Table]:
    columns = {headline.phenomenon: headline.cells() for headline in headlines}
    wide = pd.DataFrame(columns).reindex(table["model"].unique()).rename_axis("Model or rival")
    parts = [wide.iloc[:, start : start + _TESTS_ACROSS] for start in range(0, len(columns), _TESTS_ACROSS)]
    return [Table(part.dropna(how="all").reset_index(), "The values of the figure.") for part in parts]


def _short_names(models: Sequence[str]) -> dict[str, str]:
    """Without the folders, or the name before an @, that all of them share."""
    shared = os.path.commonprefix(models) if len(models) > 1 else ""
    start = max((mark.end() for mark in re.finditer(r"[/\\@]", shared)), default=0)
    return {model: model[start:] or model for model in models}
