"""A user's factorial design: items, factors, and sentences whose critical region is marked."""

import re
from collections.abc import Sequence
from itertools import product

import pandas as pd

from psycholing.errors import InputError
from psycholing.stimuli.tables import Source, read_table, refuse_rows

_MARKS = [re.compile(r"([^\[\]]*)\[([^\[\]]*)\]([^\[\]]*)"), re.compile(r"([^*]*)\*+([^*]*)\*+([^*]*)")]
_RESERVED = ["region", "text", "surprisal", "tokens", "estimate", "low", "high", "n"]


def read_design(source: Source, factors: Sequence[str] | None = None) -> tuple[pd.DataFrame, list[str]]:
    """The table, with its text in a column `sentence`, and its factors: by default, what varies within items."""
    table = read_table(source, [["item", "sentence"], ["item", "text"]]).rename(columns={"text": "sentence"})
    name = table.attrs["source"]
    unmarked = table["sentence"].map(split_marked).isna()
    refuse_rows(table, unmarked, "mark one critical region, as in 'The horse raced past the barn [fell] today.'")

    others = [column for column in table if column not in ("item", "sentence")]
    if factors is None:
        factors = [column for column in others if (table.groupby("item")[column].nunique() > 1).any()]
    factors = list(dict.fromkeys("_".join(factor.lower().split()) for factor in factors))
    if not factors:
        raise InputError(f"{name} has no factor: no column besides the sentence varies within an item.")
    for factor in factors:
        if factor not in others or factor in _RESERVED:
            problem = "is a name that the output uses. Rename it" if factor in others else "is not among its columns"
            raise InputError(f"{name}: the factor {factor!r} {problem}.")
        refuse_rows(table, table[factor] == "", "a factor has no level in this row.")
        if table[factor].nunique() < 2:
            raise InputError(f"{name}: the factor {factor!r} has only one level.")
    refuse_rows(table, table.duplicated(["item", *factors]), "item {item} has this condition twice.")
    _require_crossed(table, factors)
    return table, factors


def split_marked(sentence: str) -> tuple[str, str, str] | None:
    """The text before, in and after the one region marked `[so]` or `*so*`."""
    match = next((found for mark in _MARKS if (found := mark.fullmatch(sentence))), None)
    if not match or not match[2].strip():
        return None
    critical = match[2].rstrip()  # A space belongs with the word after it.
    return match[1], critical, match[2][len(critical) :] + match[3]


def _require_crossed(table: pd.DataFrame, factors: list[str]) -> None:
    levels = [table[factor].unique() for factor in factors]
    for item, rows in table.groupby("item", sort=False):
        present = set(rows[factors].itertuples(index=False, name=None))
        if absent := next((cell for cell in product(*levels) if cell not in present), None):
            condition = ", ".join(f"{factor}={level}" for factor, level in zip(factors, absent, strict=True))
            raise InputError(
                f"{table.attrs['source']}: item {item} has no row for {condition}. Each item needs every condition. "
                "If a column is not a factor, name those that are with --factor (in Python, factors=[...])."
            )
