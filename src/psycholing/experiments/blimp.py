"""BLiMP: whole-sentence scores for minimal pairs in paradigms."""

import pandas as pd

from psycholing.experiments.pairs import outcomes, score_pairs
from psycholing.report.store import Run
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.blimp import load_pairs, paradigms


def score_paradigms(scorer: Scorer, pairs: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """`item, number, good_surprisal, bad_surprisal, outcome`, where `number` is the paradigm's in `names`."""
    scored = score_pairs(scorer, pairs)
    numbers = pairs[["paradigm", "category"]].merge(names, how="left")["number"]
    scores = scored.assign(item=pairs["item"].to_numpy(), number=numbers.to_numpy())
    return scores[["item", "number", "good_surprisal", "bad_surprisal", "outcome"]]


def rescore(run: Run, scorer: Scorer, items: list[int]) -> pd.DataFrame:
    pairs = load_pairs(run.parameters["stimuli"])
    names = paradigms(pairs, run.parameters["stimuli"])
    return score_paradigms(scorer, pairs[pairs["item"].isin(items)], names)


def summarise(run: Run) -> dict[str, pd.DataFrame]:
    scores, stimuli = run.table("scores"), run.parameters["stimuli"]
    gaps = (scores["bad_surprisal"] - scores["good_surprisal"]).to_numpy()
    return {"scores": scores.assign(outcome=outcomes(gaps)), "paradigms": paradigms(load_pairs(stimuli), stimuli)}
