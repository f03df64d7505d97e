"""Matched pairs: two sentences with the same words and opposite labels, whose nouns have changed places."""

import re
from itertools import cycle

import pandas as pd

from psycholing.errors import InputError
from psycholing.stimuli.samples import take_sample

# These want the member before its category (tulips, and more generally flowers). The others want it after.
MEMBER_FIRST = ["generally", "type"]
PAIR_KEYS = ["pair", "construction", "nouns", "category"]
_WORD = re.compile(r"[\w-]+")


def matched_sentences(test: pd.DataFrame, size: int | None, foils: bool = False) -> pd.DataFrame:
    """Both sentences of up to `size` pairs for each construction. With `foils`, see `_with_foils`.

    Pairs with the same two nouns share a number in `nouns`, and those with the same category one in `category`.
    The sentences get new ids, as ids beside their roles would give away the data set's labels.
    """
    pairs = find_pairs(test)
    if pairs.empty:
        raise InputError("No two of these sentences have the same words, in another order, and opposite labels.")
    nouns = pair_nouns(pairs)
    if foils:
        pairs = _with_foils(pairs, nouns)
    pairs = pairs.assign(
        nouns=nouns.groupby(["category", "member"], sort=False).ngroup() + 1,
        category=pd.factorize(nouns["category"])[0] + 1,
    )
    return pair_sentences(pairs, size)


def pair_sentences(pairs: pd.DataFrame, size: int | None) -> pd.DataFrame:
    """From a row for each pair, with its `good` and its `bad` sentence, to a row for each sentence of a sample."""
    pairs = take_sample(pairs.assign(pair=pairs.index + 1), size, per=["construction"])
    sentences = pairs.melt(PAIR_KEYS, ["good", "bad"], "role", "text").sort_values("pair", kind="stable")
    return sentences.assign(
        item=sentences["pair"].astype(str) + "_" + sentences["role"],
        label=(sentences["role"] == "good").astype(int),
    ).reset_index(drop=True)


def find_pairs(test: pd.DataFrame) -> pd.DataFrame:
    """A row of `construction, good, bad` for each."""
    table = test.assign(words=[" ".join(sorted(_words(text))) for text in test["text"]])
    table = table.drop_duplicates(["construction", "words", "label"])
    good, bad = (table[table["label"] == label] for label in (1, 0))
    pairs = good.merge(bad, on=["construction", "words"]).rename(columns={"text_x": "good", "text_y": "bad"})
    reordered = pairs["good"].map(_words) != pairs["bad"].map(_words)
    return pairs.loc[reordered, ["construction", "good", "bad"]].reset_index(drop=True)


def pair_nouns(pairs: pd.DataFrame) -> pd.DataFrame:
    """The `category` and the `member` of each row of `construction, good, bad`. Of a compound, its last word."""
    nouns = map(_category_and_member, pairs["good"], pairs["bad"], pairs["construction"])
    return pd.DataFrame(nouns, pairs.index, ["category", "member"])


def _with_foils(pairs: pd.DataFrame, nouns: pd.DataFrame) -> pd.DataFrame:
    """Each member gives way to one of the category before its own in the alphabet: flowers, in particular sparrows.

    Neither order is then the better. `good` keeps the order that the construction wants of a true member.
    """
    if nouns["category"].nunique() < 2:
        raise InputError("A foil is a member of another category, and these pairs have only one.")
    written = pd.Series(map(_as_written, pairs["good"], nouns["member"]), pairs.index)
    members = {category: list(own.unique()) for category, own in written.groupby(nouns["category"])}
    lists = list(members.values())
    foil_of = {
        (category, member): foil
        for number, (category, own) in enumerate(members.items())
        for member, foil in zip(own, cycle(lists[number - 1]))
    }
    foils = [foil_of[key] for key in zip(nouns["category"], written, strict=True)]
    return pairs.assign(**{role: list(map(_replaced, pairs[role], written, foils)) for role in ("good", "bad")})


def _as_written(text: str, word: str) -> str:
    return next(written for written in _WORD.findall(text) if written.lower() == word)


def _replaced(text: str, word: str, foil: str) -> str:
    return _WORD.sub(lambda found: foil if found[0].lower() == word.lower() else found[0], text)


def _category_and_member(good: str, bad: str, construction: str) -> tuple[str, str]:
    """At the last place where they differ, the good sentence has its second noun and the bad one has the first."""
    differences = [(ours, other) for ours, other in zip(_words(good), _words(bad), strict=True) if ours != other]
    second, first = differences[-1]
    return (second, first) if construction in MEMBER_FIRST else (first, second)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
