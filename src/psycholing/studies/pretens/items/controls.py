"""English matched pairs that a language model wrote to overturn the chapter's finding. They are not normed."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from psycholing.studies.pretens.items.matched import pair_sentences


class Trial(NamedTuple):
    kind: str  # Of the noun that goes with the category, in `controls.csv`.
    category_first: str = "I like {}, and in particular {}."
    member_first: str = "I like {}, and more generally {}."


TRIALS = {
    "a member": Trial("member"),
    "a near miss": Trial("near"),
    "an associate": Trial("associate"),
    "a foil": Trial("foil"),
    "a rare category": Trial("common member"),
    "such as, and other": Trial("member", "We talked about {} such as {}.", "We talked about {} and other {}."),
    "let alone, or even": Trial("member", "I have never seen {}, let alone {}.", "I have never seen {}, or even {}."),
}


def control_nouns() -> pd.DataFrame:
    """`kind, category, noun`, with a `number` for the row and a `group` for the category."""
    nouns = pd.read_csv(Path(__file__).parents[1] / "builtin" / "controls.csv")
    return nouns.assign(number=nouns.index + 1, group=pd.factorize(nouns["category"])[0] + 1)


def control_sentences(size: int | None) -> pd.DataFrame:
    """As `matched_sentences`. A `construction` is a whole trial, which has as many pairs of one order as the other."""
    nouns, rows = control_nouns(), []
    for name, trial in TRIALS.items():
        for _, category, noun, number, group in nouns[nouns["kind"] == trial.kind].itertuples(index=False):
            for frame, order in [(trial.category_first, (category, noun)), (trial.member_first, (noun, category))]:
                rows.append((name, number, group, frame.format(*order), frame.format(*reversed(order))))
    return pair_sentences(pd.DataFrame(rows, columns=["construction", "nouns", "category", "good", "bad"]), size)
