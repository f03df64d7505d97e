"""TRIP with no training: choose a story by its probability, and locate its conflict by surprisal."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from psycholing.report.stats import TIE
from psycholing.report.trip import NO_CHOICE, as_text
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.trip.stories import Pair

WHOLE = -1  # In `left_out`: no sentence was.


def score_stories(scorer: Scorer, pairs: Sequence[Pair]) -> pd.DataFrame:
    """`item, story, left_out, sentence, surprisal, tokens`, with stories and sentences counted from 0.

    Both stories are scored whole. The less probable one is scored again without each sentence in turn.
    """
    scorer.require_causal("TRIP without training. To fine-tune an encoder, choose a variant or `losses` that trains")
    whole = _score(scorer, [(pair, story, WHOLE) for pair in pairs for story in (0, 1)])
    rejected = whole.groupby(["item", "story"])["surprisal"].sum().unstack().idxmax(axis=1)
    cuts = [(pair, rejected[pair.item], at) for pair in pairs for at in range(len(pair.implausible.sentences) - 1)]
    return pd.concat([whole, _score(scorer, cuts)], ignore_index=True)


def decide(scores: pd.DataFrame) -> pd.DataFrame:
    """A prediction for each item under two rules, neither of which has anything to fit.

    A sentence's *relief* is how much less surprising it becomes when an earlier one is left out. `relief` flags the
    two sentences with the most. `surprisal` takes the later sentence with the most surprisal a token as the
    breakpoint, and the one whose absence relieves it most as the evidence.
    """
    rows = []
    for item, table in scores.groupby("item", sort=False):
        whole, cut = table[table["left_out"] == WHOLE], table[table["left_out"] != WHOLE]
        first, second = whole.groupby("story")["surprisal"].sum()
        choice = NO_CHOICE if abs(first - second) <= TIE else int(second < first)
        rejected = whole[whole["story"] == cut["story"].iloc[0]].set_index("sentence")
        relief = cut["sentence"].map(rejected["surprisal"]) - cut["surprisal"]
        breakpoint_ = (rejected["surprisal"] / rejected["tokens"]).iloc[1:].idxmax()
        for rule, candidates in {"surprisal": relief[cut["sentence"] == breakpoint_], "relief": relief}.items():
            rows.append((item, rule, choice, as_text(cut.loc[candidates.idxmax(), ["left_out", "sentence"]])))
    return pd.DataFrame(rows, columns=["item", "rule", "choice", "flagged"])


def _score(scorer: Scorer, versions: Sequence[tuple[Pair, int, int]]) -> pd.DataFrame:
    keys, texts = [], []
    for pair, story, left_out in versions:
        kept = [(at, text) for at, text in enumerate(pair.stories[story].sentences) if at != left_out]
        keys += [(pair.item, story, left_out, at) for at, _ in kept]
        texts.append([text for _, text in kept])
    scored = scorer.segments(texts, boundary=False)
    table = pd.DataFrame(keys, columns=["item", "story", "left_out", "sentence"]).join(scored[["surprisal", "tokens"]])
    table.attrs = scored.attrs
    return table[np.asarray(table["sentence"] > table["left_out"])]  # Earlier sentences are as in the whole story.
