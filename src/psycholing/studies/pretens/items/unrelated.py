"""English pairs for the constructions that a category and its member make senseless. They are not normed."""

from collections.abc import Iterator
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
# Neither sentence is senseless here, so it shows what the nouns do by themselves.
BARE = {"no construction": Frame("I saw a note about {}. It mentioned {}.")}

Nouns = tuple[str, str]


def unrelated_sentences(size: int | None) -> pd.DataFrame:
    """The `bad` sentence has a category with its member, and the `good` one has a `foil` or two `sisters`.

    Each noun fills each place as often in the one as in the other, so frequency and length favour neither.
    A `construction` is a trial, such as `foil: more than`.
    """
    nouns = control_nouns()
    members, foils = (nouns[nouns["kind"] == kind] for kind in ("member", "foil"))
    trials = {}
    for name, frame in (CONSTRUCTIONS | WORDINGS | BARE).items():
        trials[f"foil: {name}"] = frame, _with_foils(members, foils, frame)
    for name, frame in (CONSTRUCTIONS | BARE).items():
        if frame.either_order:
            trials[f"sisters: {name}"] = frame, _with_sisters(members)
    rows = [
        (name, row.number, row.group, frame.text.format(*good), frame.text.format(*bad))
        for name, (frame, pairs) in trials.items()
        for row, (good, bad) in zip(members.itertuples(), pairs, strict=True)
    ]
    return pair_sentences(pd.DataFrame(rows, columns=["construction", "nouns", "category", "good", "bad"]), size)


def _with_foils(members: pd.DataFrame, foils: pd.DataFrame, frame: Frame) -> Iterator[tuple[Nouns, Nouns]]:
    """The foils are the members in another order."""
    for row, foil in zip(members.itertuples(), foils["noun"], strict=True):
        if frame.either_order and row.number % 2:
            yield (row.category, foil), (row.category, row.noun)
        else:
            yield (foil, row.category), (row.noun, row.category)


def _with_sisters(members: pd.DataFrame) -> Iterator[tuple[Nouns, Nouns]]:
    """Two members of one category, and then two categories that are neighbours in the file."""
    families = list(members.groupby("category", sort=False)["noun"])
    for one, other in zip(families[::2], families[1::2], strict=True):
        for (category, (first, second)), (sister, _) in [(one, other), (other, one)]:
            yield (second, first), (second, category)
            yield (sister, category), (category, first)
