"""Selectional restrictions: is a word more surprising where the verb rules it out?"""

import pandas as pd

from psycholing.report import selectional_restrictions as analysis
from psycholing.report.store import Run
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.selectional import KEYS, load_items


def score_items(scorer: Scorer, items: pd.DataFrame) -> pd.DataFrame:
    """The surprisal of each target: a whole sentence, or a completion with the boundary correction."""
    if (items["prefix"] == "").all():
        scored = scorer.sentences(items["target"])
    elif scorer.masked:
        # Left last in the text, the mask would be taken for the missing full stop.
        stops = ["" if target[-1] in ".!?" else "." for target in items["target"]]
        scored = scorer.segments(zip(items["prefix"], " " + items["target"], stops, strict=True), separator="")
        scored = scored[scored["position"] == 2]
    else:
        scored = scorer.continuations(items["prefix"], items["target"], separator=" ")
    scores = items[KEYS].assign(surprisal=scored["surprisal"].to_numpy(), tokens=scored["tokens"].to_numpy())
    scores.attrs = scored.attrs
    return scores


def rescore(run: Run, scorer: Scorer, items: list[str]) -> pd.DataFrame:
    loaded = load_items(run.parameters["stimuli"])
    return score_items(scorer, loaded[loaded["item"].isin(items)])


def summarise(run: Run) -> dict[str, pd.DataFrame]:
    scores, items = run.table("scores"), load_items(run.parameters["stimuli"])
    tables = {
        "scores": items[KEYS].join(scores.drop(columns=KEYS)),
        "tests": analysis.paired_tests(analysis.gaps(scores), ["set", "kind"], "gap"),
    }
    if "rating" in items:
        tables["correlations"] = analysis.rating_correlations(scores, items["rating"])
    return tables
