"""Centre embedding: do the verbs come back in the reverse order of their subjects?"""

from collections.abc import Sequence

import pandas as pd

from psycholing.experiments.suites import SuiteScores, score_suite
from psycholing.report.store import Run
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.center_embedding import load_suites
from psycholing.stimuli.suite import Suite


def score_suites(scorer: Scorer, suites: Sequence[Suite]) -> SuiteScores:
    """Several suites under SyntaxGym's conventions, in one pair of tables."""
    scored = [score_suite(scorer, suite) for suite in suites]
    return SuiteScores(*(pd.concat(tables, ignore_index=True) for tables in zip(*scored, strict=True)))


def rescore(run: Run, scorer: Scorer, items: list[int]) -> pd.DataFrame:
    suites = load_suites(run.parameters["stimuli"], run.parameters["formula"])
    return score_suites(scorer, [suite.subset(items) for suite in suites]).regions


def summarise(run: Run) -> dict[str, pd.DataFrame]:
    scores, suites = run.table("scores"), load_suites(run.parameters["stimuli"], run.parameters["formula"])
    return {"outcomes": pd.concat([suite.outcomes(scores[scores["suite"] == suite.name]) for suite in suites])}
