"""From the scores of pairs to their outcomes."""

import pandas as pd

from psycholing.designs.pairs import outcomes
from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.runs.store import as_stored
from psycholing.runs.study import Tables
from psycholing.studies.blimp.items import Pairs, Parameters

BASELINES = {"frequency_gap_surprisal": "word frequency", "short_context_gap_surprisal": "two words of context"}
_CREDIT = {"correct": 1.0, "tie": 0.5, "wrong": 0.0}


def summarise(tables: Tables, pairs: Pairs, given: Parameters) -> Tables:
    """`scores` with each pair's outcome, their `paradigms`, and `baselines` if those ran."""
    scores = as_stored(tables["scores"])
    gaps = scores["bad_surprisal"] - scores["good_surprisal"]
    summaries = {"scores": scores.assign(outcome=outcomes(gaps.to_numpy())), "paradigms": pairs.paradigms}
    if given.baselines:
        summaries["baselines"] = _baseline_outcomes(scores)
    return summaries


def _baseline_outcomes(scores: pd.DataFrame) -> pd.DataFrame:
    """`item, number, baseline, outcome`, and how `correct` that is, from 0 to 1.

    A baseline often can't tell the two sentences apart. It then gets half a point, as if it tossed a coin.
    """
    scored = [column for column in BASELINES if column in scores]
    table = scores.melt(["item", "number"], scored, var_name="baseline", value_name="gap")
    table["outcome"] = outcomes(table.pop("gap").to_numpy())
    return table.assign(baseline=table["baseline"].map(BASELINES), correct=table["outcome"].map(_CREDIT))


def with_paradigms(rows: pd.DataFrame, paradigms: pd.DataFrame) -> pd.DataFrame:
    """The pairs that the model could read, with the columns of their paradigms."""
    described = paradigms.drop(columns=["model", "variant"], errors="ignore").drop_duplicates("number")
    table = rows[rows["outcome"].isin(_CREDIT)].merge(described, how="left", on="number")
    table.attrs = rows.attrs
    return table


def over_paradigms(outcomes: pd.DataFrame) -> Comparison:
    """Pairs of one paradigm share a template, so a claim about grammar in general has paradigms as its units."""
    return Comparison(outcomes, "correct", stats.t_mean, over=["paradigm"])


def _accuracy(scores: pd.DataFrame, paradigms: pd.DataFrame) -> Comparison:
    outcomes = with_paradigms(scores, paradigms)
    return over_paradigms(outcomes.assign(correct=(outcomes["outcome"] == "correct").astype(float)))


TEST = HeadlineTest(
    name="Grammar (BLiMP)",
    study="blimp",
    variant="published",
    tables=["scores", "paradigms"],
    compare=_accuracy,
    units="paradigms",
    quick=10,
)
