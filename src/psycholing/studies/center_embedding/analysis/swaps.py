"""The noun swap: by how many bits does a verb prefer its own noun as its subject?"""

import numpy as np
import pandas as pd

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.studies.center_embedding.items.swaps import CEILING, STRUCTURES, slots

_OUTCOMES = {1: "subject wins", 0: "tie", -1: "other noun wins"}


def effects(scores: pd.DataFrame) -> pd.DataFrame:
    """Each item set's interaction, by cue and structure: the two mismatches' surprisal less the two matches'.

    It is missing if the model can't read one of the four.
    """
    keys = ["item", "cue", "structure"]
    matches = scores["subject"] == scores["verb"]
    matching = scores[matches].groupby(keys, sort=False)["surprisal"].sum(min_count=2)
    mismatching = scores[~matches].groupby(keys, sort=False)["surprisal"].sum(min_count=2)
    return (mismatching - matching).rename("effect").reset_index()


def in_bits(effects: pd.DataFrame) -> pd.DataFrame:
    """The mean effect by cue and structure, with a bootstrap over item sets."""
    return stats.by(effects.dropna(subset="effect"), ["cue", "structure"], stats.mean, "effect")


def as_shares(effects: pd.DataFrame) -> pd.DataFrame:
    """The mean effect as a share of that in the same sets' simple clauses."""
    return stats.by(with_ceilings(effects), ["cue", "structure"], stats.ratio, "effect", "ceiling")


def with_ceilings(effects: pd.DataFrame, *groups: str) -> pd.DataFrame:
    """The longer structures, each with the effect in its simple clause as its `ceiling`."""
    keys = [*groups, "cue", "item"]
    simple = effects["structure"] == CEILING
    ceilings = effects.loc[simple, [*keys, "effect"]].rename(columns={"effect": "ceiling"})
    return effects[~simple].merge(ceilings, on=keys).dropna(subset=["effect", "ceiling"])


def rule_shares() -> pd.DataFrame:
    """By structure, the share for a reader who ties the verb to one noun as firmly as in a simple clause."""
    # A verb tied to a noun that is not swapped has the same surprisal in both orders.
    worth = {"subject": 1.0, "other": -1.0}
    shares = {}
    for structure in STRUCTURES:
        nouns = [slot for slot in slots(structure) if not slot.endswith("verb")]  # A modifier ends in a noun.
        swapped = [noun for noun in nouns if noun in worth]
        shares[structure] = {
            "grammar": worth["subject"],
            "first noun": worth.get(nouns[0], 0.0),
            "nearest noun": worth.get(nouns[-1], 0.0),
            "later of the two": worth[swapped[-1]],
            "bag of words": sum(worth.get(noun, 0.0) for noun in nouns),
        }
    return pd.DataFrame(shares).T.drop(index=CEILING)


def judge(effects: pd.DataFrame) -> pd.DataFrame:
    """With each effect's `outcome`. In `won`, a tie counts as a half."""
    sign = np.sign(effects["effect"].mask(effects["effect"].abs() <= stats.TIE, 0))
    return effects.assign(outcome=sign.map(_OUTCOMES), won=(1 + sign) / 2)


def sets_won(judged: pd.DataFrame) -> Comparison:
    """In one structure and with one cue."""
    return Comparison(judged.dropna(subset="won"), "won", _share_won, for_differences=stats.t_mean)


def _share_won(won: pd.Series) -> stats.Estimate:
    """Wilson's interval needs a winner in every set."""
    return stats.mean(won) if (won == 0.5).any() else stats.wilson(won)


def _test(structure: str) -> HeadlineTest:
    """How often the effect of meaning is positive."""
    return HeadlineTest(
        name=f"{structure.capitalize()}s",
        study="center_embedding",
        variant="swap",
        tables=["effects"],
        compare=lambda effects: sets_won(judge(effects)).where(cue="meaning", structure=structure),
        units="item sets",
        measure="share of sets",
    )


TESTS = {structure: _test(structure) for structure in ("object relative", "subject relative")}
