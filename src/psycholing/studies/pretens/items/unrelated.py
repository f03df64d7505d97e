"""English pairs for the constructions that a category and its member make senseless. They are not normed."""

from typing import NamedTuple

import pandas as pd

from psycholing.studies.pretens.items.controls import control_nouns
from psycholing.studies.pretens.items.matched import pair_sentences


class Frame(NamedTuple):
    text: str
    either_order: bool = True  # Otherwise it is senseless only with the member first.


CONSTRUCTIONS = {
    "but not": Frame("I like {}, but not {}.", either_order=False),
    "and … too": Frame("I like {}, and {} too."),
    "more than": Frame("I like {} more than {}."),
    "would rather": Frame("I would rather have {} than {}."),
    "prefer": Frame("I do not like {}, I prefer {}."),
    "unlike": Frame("Unlike {}, {} were in the news."),
}
WORDINGS = {
    "instead of": Frame("She wrote about {} instead of {}."),
    "either … or": Frame("The book is about either {} or {}."),
    "as well as": Frame("They asked about {} as well as {}."),
}


def unrelated_sentences(size: int | None) -> pd.DataFrame:
    """The `good` sentence has a category with a foil, and the `bad` one has it with its member.

    The foils are the members in another order, so frequency and length favour neither sentence.
    """
    nouns = control_nouns()
    members, foils = (nouns[nouns["kind"] == kind] for kind in ("member", "foil"))
    rows = []
    for name, frame in (CONSTRUCTIONS | WORDINGS).items():
        for row, foil in zip(members.itertuples(), foils["noun"], strict=True):
            order = 1 if frame.either_order and row.number % 2 else -1
            good, bad = (frame.text.format(*[row.category, noun][::order]) for noun in (foil, row.noun))
            rows.append((name, row.number, row.group, good, bad))
    return pair_sentences(pd.DataFrame(rows, columns=["construction", "nouns", "category", "good", "bad"]), size)
