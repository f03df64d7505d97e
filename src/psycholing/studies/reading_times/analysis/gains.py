"""Held-out gains as comparisons of models, and the two that the front page shows."""

import pandas as pd

from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.studies.reading_times.analysis.sentences import over_sentences
from psycholing.studies.reading_times.analysis.stories import mean_gain

MEASURE = "gain in nats a word"


def by_story(folds: pd.DataFrame) -> Comparison:
    return Comparison(folds, "gain", mean_gain, over=["words"], item=["fold"])


def by_sentence(sentences: pd.DataFrame, value: str = "gain") -> Comparison:
    return Comparison(sentences, value, over_sentences, over=["words"])


# Each fold's gain is fitted on all the others, so neither test has a smaller sample.
READING_TIMES = HeadlineTest(
    name="Reading times",
    study="reading_times",
    variant="realigned",
    tables=["gains"],
    compare=lambda gains: by_story(gains).where(shift=1, measure="corrected"),
    units="stories",
    measure=MEASURE,
    levels={},
)
N400 = HeadlineTest(
    name="Brain response (N400)",
    study="reading_times",
    variant="devarda",
    tables=["sentence_gains"],
    compare=lambda gains: by_sentence(gains).where(response="N400", analysis="main"),
    units="sentences",
    measure=MEASURE,
    levels={},
)
