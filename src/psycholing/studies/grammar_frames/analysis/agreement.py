"""The front page's test of agreement."""

import pandas as pd

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.studies.grammar_frames.analysis import judge_agreement

GAPS = {"matrix/ce/subject-gap": "subject gap", "matrix/ce/object-gap": "object gap"}


def numbered(verbs: pd.DataFrame) -> pd.DataFrame:
    """With a name for each `verb`: its word set, and its place in that."""
    place = verbs.groupby(["model", "item"]).cumcount() + 1
    return verbs.assign(verb=verbs["item"].astype(str) + "-" + place.astype(str))


def accuracy(scores: pd.DataFrame) -> Comparison:
    """A bootstrap's interval can't pass 100%, as Student's would for these scores."""
    verbs = judge_agreement(numbered(scores))
    return Comparison(verbs, "correct", stats.mean, ["item"], item=["verb"], for_differences=stats.t_mean)


def hard(verbs: Comparison) -> Comparison:
    """On the main verbs that follow a centre-embedded clause whose noun has the other number."""
    return verbs.where(verbs.rows["construction"].isin(GAPS), relation="other number")


TEST = HeadlineTest(
    name="Agreement",
    study="grammar_frames",
    variant="agreement",
    tables=["scores"],
    compare=lambda scores: hard(accuracy(scores)),
    units="word sets",
    quick=32,
)
