"""`make reference`: copy from `results/` the per-item values that `psycholing evaluate` compares a model with."""

import pandas as pd

from psycholing.overview import reference
from psycholing.overview.phenomena import Phenomena
from psycholing.report.headline import Headline
from psycholing.report.models import BOOK
from psycholing.runs import catalogue
from psycholing.runs.catalogue import headline_tests
from psycholing.runs.headlines import HeadlineTest
from psycholing.runs.store import find_runs


def from_results(test: HeadlineTest, headline: Headline) -> pd.DataFrame:
    """What the front page shows, without any model that a reader has added."""
    comparison = headline.comparison
    rows = reference.essentials(comparison).rows
    rows = rows[rows["model"].isin([*BOOK, *headline.rivals])].reset_index(drop=True)
    rows = rows.assign(role=rows["model"].map(comparison.roles))
    rows.attrs = {"sample": _shared_sample(test)} if "sample" in catalogue.defaults(test.study) else {}
    return rows


def _shared_sample(test: HeadlineTest) -> int | None:
    """The largest that every model of the book has. None is all."""
    samples = [run.parameters["sample"] for run in find_runs(test.study, test.variant) if run.label in BOOK]
    return min(filter(None, samples), default=None)


if __name__ == "__main__":
    headlines = Phenomena().headlines
    tables = {reference.path_of(test): from_results(test, headlines[test.name]) for test in headline_tests()}
    for path in set(reference.FOLDER.glob("*.parquet")) - tables.keys():
        path.unlink()
    for path, table in tables.items():
        table.to_parquet(path, compression="zstd")
