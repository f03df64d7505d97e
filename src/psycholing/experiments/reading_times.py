"""Reading times: the surprisal of each word of a story, given the story so far."""

import pandas as pd

from psycholing.report.reading_times import analyse, sensitivity
from psycholing.report.store import Run
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.reading_times import load_words


def score_words(scorer: Scorer, words: pd.DataFrame) -> pd.DataFrame:
    """`item, position, surprisal, uncorrected_surprisal` for the rows of `load_words`, from one pass."""
    scorer.require_causal("reading times")
    scored = scorer.segments([story.tolist() for _, story in words.groupby("item", sort=False)["word"]])
    keys = {name: words[name].to_numpy() for name in ("item", "position")}
    scores = scored.assign(**keys, uncorrected_surprisal=scored["surprisal"] - scored["correction"])
    return scores[["item", "position", "surprisal", "uncorrected_surprisal"]]


def alignment(stimuli: str, shift: int) -> int:
    """How many words later the times belong. Natural Stories' file has each a word too early."""
    return shift + (stimuli == "published")


def rescore(run: Run, scorer: Scorer, items: list[int]) -> pd.DataFrame:
    words = load_words(run.parameters["stimuli"], run.parameters["language"])
    return score_words(scorer, words[words["item"].isin(items)])


def summarise(run: Run) -> dict[str, pd.DataFrame]:
    given = run.parameters
    words = load_words(given["stimuli"], given["language"])
    if words["reading_time"].isna().all():
        return {}
    tables = analyse(words, run.table("scores"), alignment(given["stimuli"], given["shift"]))
    return tables | ({"sensitivity": sensitivity(run.table("scores"))} if given["stimuli"] == "published" else {})
