"""By how much a causal model prefers the plausible story, in the whole and in each sentence of the conflict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.studies.trip.analysis.shortcuts import credit, words_of
from psycholing.studies.trip.analysis.untrained import readable
from psycholing.studies.trip.items.parameters import WHOLE
from psycholing.studies.trip.items.stories import Pair, Story

_COLUMNS = ["item", "base", "differs", "repeats", "tokens", "whole", "earlier", "later", "between"]


def margins(pairs: Sequence[Pair], scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each readable pair. Every number is the implausible story's less the plausible one's.

    `whole`, `earlier` and `later` are the surprisal of the story, and of the two sentences that conflict. `tokens` is
    the story's length, and `repeats` counts the later sentence's words that the story has used before. `adjusted` is
    `whole` less what so many tokens usually cost, which is fitted without the answers. `differs` is `earlier` where
    both stories have the same later sentence, and otherwise `later`. `between` is a control: the surprisal of the
    sentence after the earlier one, if that is shared too and no part of the conflict.
    """
    whole = readable(scores[scores["left_out"] == WHOLE]).sort_values(["story", "sentence"])
    by_item, rows = dict(iter(whole.groupby("item"))), []
    for pair in (pair for pair in pairs if pair.item in by_item):
        by_story = by_item[pair.item][["surprisal", "tokens"]].to_numpy().reshape(2, pair.length, 2)
        bits, tokens = (by_story[1 - pair.answer] - by_story[pair.answer]).T
        earlier, later = pair.implausible.conflict
        differs = "later" if later in pair.differing else "earlier"
        repeats = _repeats(pair.implausible, later) - _repeats(pair.plausible, later)
        between = np.nan if earlier + 1 in (later, *pair.differing) else bits[earlier + 1]
        surprisals = bits.sum(), bits[earlier], bits[later], between
        rows.append((pair.item, pair.base, differs, repeats, int(tokens.sum()), *surprisals))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    bits_a_token = np.linalg.lstsq(table[["tokens"]], table["whole"])[0].item()
    return table.assign(adjusted=table["whole"] - bits_a_token * table["tokens"])


def _repeats(story: Story, place: int) -> int:
    before = set(words_of(" ".join(story.sentences[:place])))
    return sum(word in before for word in words_of(story.sentences[place]))


def wins(margin: pd.Series) -> pd.Series:
    """The `credit` for a margin in bits, where one too small to trust is a tie."""
    return pd.Series(credit(margin.where(margin.abs() > stats.TIE, 0).tolist()), margin.index)


def balanced_mean(values: pd.Series, bases: pd.Series, repeats: pd.Series) -> stats.Estimate:
    """Pairs in which repetition favours the plausible story weigh as much, in all, as those in which it misleads.

    So a rule that goes by repetition scores 50%. Where only one of the two kinds occurs, nothing can offset it.
    """
    kinds = np.sign(repeats)
    counts, either = kinds.map(kinds.value_counts()), (kinds != 0).sum()
    return stats.mean(values, bases, (either / 2 / counts).where(kinds != 0, 1))


def same_sentence(rows: pd.DataFrame) -> Comparison:
    """Is the later sentence, which both stories share, more surprising where it is impossible?"""
    shared = rows[rows["differs"] == "earlier"]
    return Comparison(shared.assign(right=wins(shared["later"])), "right", balanced_mean, over=["base", "repeats"])


TEST = HeadlineTest(
    name="Impossible stories",
    study="trip",
    variant="stories",
    tables=["margins"],
    compare=same_sentence,
    units="base stories",
    quick=80,
)
