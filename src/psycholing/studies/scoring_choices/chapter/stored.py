"""A test under every choice, which all the sections read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import pandas as pd

from psycholing.report.cells import Cell, cell
from psycholing.report.comparison import CHANCE, Comparison
from psycholing.report.headline import Headline
from psycholing.report.stats import Estimate
from psycholing.runs.store import load_table
from psycholing.studies.scoring_choices.items import BOOK, CHOICES, Parameters, load

# The five choices that change one thing, by their names on the page.
SINGLE = {
    "start": "Start token",
    "space": "Leading space",
    "boundary": "Boundary",
    "mean": "Mean",
    "half": "bfloat16",
}


@dataclass(frozen=True, eq=False)
class Rescored:
    """The rows of `outcomes` have a `choice` as well as a `model`."""

    outcomes: Comparison
    named: Sequence[str]  # The models that findings are about, so that a run of any other can't change those.

    @classmethod
    def like(cls, comparison: Comparison, values: pd.DataFrame, named: Sequence[str]) -> Self:
        """From a test's rows of the stored `values`, with the estimator and the units of its own `comparison`."""
        keys = [column for column in values if column not in CHOICES]
        rows = values.melt(keys, list(CHOICES), "choice", "value").dropna(subset="value")
        return cls(replace(comparison, rows=rows, value="value", rivals=()), named)

    def where(self, kept: pd.Series | None = None, **equal: object) -> Self:
        return replace(self, outcomes=self.outcomes.where(kept, **equal))

    def of_models(self, models: Sequence[str]) -> Self:
        return self.where(self.outcomes.rows["model"].isin(models))

    @cached_property
    def under(self) -> dict[str, Comparison]:
        """By choice, of the models."""
        return {choice: self.outcomes.where(choice=choice) for choice in CHOICES}

    @cached_property
    def changes(self) -> pd.DataFrame:
        """By `model` and `choice`: the score less that under the book's way."""
        parts = {model: self._changes_of(model) for model in self.outcomes.models}
        return pd.concat(parts, names=["model", "choice"]).reset_index()

    def change(self, choice: str) -> pd.DataFrame:
        """Of the named models, which are its index."""
        return self._of_named(self.changes[self.changes["choice"] == choice]).set_index("model")

    def moves(self, *without: str) -> pd.DataFrame:
        """By `model`: the single `choice` that changes its score most, and the size of that `move`."""
        changes = self.changes[self.changes["choice"].isin(SINGLE.keys() - without)]
        changes = changes.assign(move=changes["estimate"].abs())
        return changes.loc[changes.groupby("model", sort=False)["move"].idxmax()]

    def median_move(self, *without: str) -> float:
        """Of the named models."""
        return self._of_named(self.moves(*without))["move"].median()

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return list(combinations([model for model in self.outcomes.models if model in self.named], 2))

    @cached_property
    def reversals(self) -> pd.DataFrame:
        """A row for each `pair` of models and single `choice` that reverses it. It is `clear` if both orders are."""
        rows = [
            (pair, choice, self._is_clear(pair, BOOK) and self._is_clear(pair, choice))
            for choice in SINGLE
            for pair in self.pairs
            if self._lead(pair, BOOK) * self._lead(pair, choice) < 0
        ]
        return pd.DataFrame(rows, columns=["pair", "choice", "clear"]).astype({"clear": bool})

    def _of_named(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["model"].isin(self.named)]

    def _changes_of(self, model: str) -> pd.DataFrame:
        own = self.outcomes.where(model=model)
        choices = replace(own, rows=own.rows.assign(model=own.rows["choice"]))
        others = [choice for choice in CHOICES if choice != BOOK]
        return pd.DataFrame([choices.difference(choice, BOOK) for choice in others], others)

    def _lead(self, pair: tuple[str, str], choice: str) -> float:
        first, second = (self.under[choice].score(model).estimate for model in pair)
        return round(first - second, 9)  # Rounding can part equal scores.

    def _is_clear(self, pair: tuple[str, str], choice: str) -> bool:
        lead = self.under[choice].difference(*pair)
        return lead.low > 0 or lead.high < 0


@dataclass(frozen=True)
class Test:
    """Of the front page. Its `headline` has all the sizes of model, and the shortcuts."""

    headline: Headline
    rescored: Rescored

    @property
    def scale(self) -> int:
        """A difference between shares is shown in points."""
        return 100 if self.headline.is_share else 1

    @cached_property
    def tenfold(self) -> Estimate:
        return self.headline.comparison.per_tenfold()

    @property
    def choice_rivals_size(self) -> bool:
        """For the median model, and whether size raises the score or lowers it."""
        return self.rescored.median_move() >= abs(self.tenfold.estimate)

    @cached_property
    def shortcut_lead(self) -> float:
        """How far the best baseline gets beyond chance. A gain by chance is zero."""
        comparison = self.headline.comparison
        shortcuts = [name for name, role in comparison.roles.items() if role == "baseline" and name != CHANCE]
        return max(comparison.score(name).estimate for name in shortcuts) - self.headline.rivals.get(CHANCE, 0)

    def cell(self, difference: Estimate | float, sign: str = "") -> Cell:
        scaled = difference.times(self.scale) if isinstance(difference, Estimate) else difference * self.scale
        return cell(scaled, sign + (".1f" if self.headline.is_share else ".3f"))


def our_pairs(variant: str) -> pd.DataFrame:
    """The items of `fresh`, `harder` or `controls`."""
    return load(Parameters(stimuli=variant)).table


def values_by(variant: str, column: str) -> pd.DataFrame:
    """The stored `values` of `our_pairs`, with a column of the items."""
    values = load_table("scoring_choices", "values", variant)
    return values.assign(**{column: values["item"].map(our_pairs(variant).set_index("item")[column])})
