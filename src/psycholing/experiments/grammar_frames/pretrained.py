"""Subject-verb agreement in pretrained models, on sentences of the same grammar."""

from collections.abc import Sequence

import pandas as pd

from psycholing.report.store import Run
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.grammar import load_agreement


def score_agreement(scorer: Scorer, items: pd.DataFrame) -> pd.DataFrame:
    """The surprisal of the agreeing and the other form of each verb, given the words before it."""
    scorer.require_causal("an agreement test")
    forms = scorer.continuations([*items["prefix"]] * 2, [*items["good"], *items["bad"]], separator=" ")
    good, bad = forms["surprisal"].to_numpy().reshape(2, -1)
    scores = items.drop(columns=["prefix", "good", "bad"]).assign(good_surprisal=good, bad_surprisal=bad)
    scores.attrs = forms.attrs
    return scores


def rescore(run: Run, scorer: Scorer, items: Sequence[object]) -> pd.DataFrame:
    """For `psycholing verify`."""
    stimuli = load_agreement(run.parameters["stimuli"])
    return score_agreement(scorer, stimuli[stimuli["item"].isin(items)])
