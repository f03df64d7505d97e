"""Models compared on one measure: every score, difference, gain with size and lead over a baseline in the book.

Left out: what the values mean. A study judges its items, and says which of them go together.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from psycholing.report import stats
from psycholing.report.models import BOOK, LADDERS, MILLIONS, in_order, step_name
from psycholing.report.stats import Estimate

Estimator = Callable[..., Estimate]
Role = Literal["model", "baseline", "published"]
# The rivals that the front page's figure draws, wherever a study has them.
CHANCE, FREQUENCY, SHORT_CONTEXT, PEOPLE = "Chance", "Word frequency", "GPT-2, two words", "People (published)"


@dataclass(frozen=True, eq=False)
class Comparison:
    """`rows` has a row for each `model` and item, and `value` names the column that is compared.

    `estimator` is called with the values and then the columns `over`: `stats.t_mean` over `["suite"]` gives Student's
    interval with suites as the units, and `stats.mean` over `["base", "weight"]` a weighted bootstrap of base stories.
    The columns `item` name an item, and so pair one model's rows with another's. Every difference is paired.
    """

    rows: pd.DataFrame
    value: str
    estimator: Estimator
    over: Sequence[str] = ()
    item: Sequence[str] = ("item",)
    for_differences: Estimator | None = None  # Where `estimator` suits only scores, as Wilson's does.
    rivals: tuple[tuple[str, Role], ...] = ()  # The names among `rows` that are not models of ours. See `beside`.

    def beside(self, rows: pd.DataFrame, role: Role = "baseline") -> Self:
        """With more rows, whose `model` is the name of a baseline or of a published result."""
        both = pd.concat([self.rows, rows], ignore_index=True)
        both.attrs = self.rows.attrs
        return replace(self, rows=both, rivals=(*self.rivals, *((name, role) for name in rows["model"].unique())))

    def shared(self) -> Self:
        """On the items that the book's models and its rivals all have.

        Anyone else stays if they scored all of those, so a reader's run on a few items takes nothing from the rest.
        """
        items = self.rows.groupby(list(self.item), sort=False).ngroup()
        scored = {name: set(own) for name, own in items.groupby(self.rows["model"])}
        deciding = {*BOOK, CHANCE, FREQUENCY, SHORT_CONTEXT, PEOPLE} & scored.keys() or scored.keys()
        common = set.intersection(*(scored[name] for name in deciding))
        complete = [name for name, own in scored.items() if own >= common]
        return self.where(items.isin(common) & self.rows["model"].isin(complete))

    def where(self, kept: pd.Series | None = None, **equal: object) -> Self:
        """On some of the rows: those that are `kept`, or whose columns have these values."""
        rows = self.rows if kept is None else self.rows[kept]
        for column, wanted in equal.items():
            rows = rows[rows[column] == wanted]
        return replace(self, rows=rows)

    def by(self, column: str, table_of: Callable[[Self], pd.DataFrame]) -> pd.DataFrame:
        """A table for each value of a column, stacked: `by("circuit", Comparison.gains)`."""
        parts = {name: table_of(replace(self, rows=rows)) for name, rows in self.rows.groupby(column, sort=False)}
        return pd.concat(parts, names=[column]).reset_index(column).reset_index(drop=True)

    @cached_property
    def roles(self) -> dict[str, Role]:
        """By name: the models in the book's order, and then the rivals."""
        rivals = {name: role for name, role in self.rivals if name in self._rows_by_name}
        models: dict[str, Role] = dict.fromkeys(in_order(self._rows_by_name.keys() - rivals), "model")
        return models | rivals

    @property
    def models(self) -> list[str]:
        return [name for name, role in self.roles.items() if role == "model"]

    @property
    def size(self) -> int:
        """How many items there are."""
        return len(self.rows.drop_duplicates(list(self.item)))

    def score(self, name: str) -> Estimate:
        if name not in self._known_scores:
            rows = self._rows_by_name[name]
            self._known_scores[name] = self.estimator(rows[self.value].astype(float), *self._units(rows))
        return self._known_scores[name]

    def scores(self) -> pd.DataFrame:
        """`model, role` and the estimate, for the models and then the rivals."""
        table = _estimates(map(self.score, self.roles), model=list(self.roles))
        return table.assign(role=list(self.roles.values()))

    def difference(self, first: str, second: str) -> Estimate:
        """The first less the second, on the items that both have."""
        return self._weighted_sum([first, second], [1, -1])

    def leads(self, rival: str) -> pd.DataFrame:
        """By `model`: its score less the rival's."""
        models = [model for model in self.models if model != rival]
        return _estimates((self.difference(model, rival) for model in models), model=models)

    def ahead_of(self, rival: str) -> list[str]:
        """The book's models whose lead has its whole interval above zero."""
        return [model for model in self.models if model in BOOK and self.difference(model, rival).low > 0]

    def behind(self, rival: str) -> list[str]:
        return [model for model in self.models if model in BOOK and self.difference(model, rival).high < 0]

    @cached_property
    def steps(self) -> dict[str, tuple[str, str]]:
        """By family: the smallest and the largest of its models that are here."""
        ladders = {family: [model for model in ladder if model in self.models] for family, ladder in LADDERS.items()}
        return {family: (ladder[0], ladder[-1]) for family, ladder in ladders.items() if len(ladder) > 1}

    def gain(self, family: str) -> Estimate:
        """Its largest model less its smallest."""
        smallest, largest = self.steps[family]
        return self.difference(largest, smallest)

    def gains(self) -> pd.DataFrame:
        """By `family`, with the `step` that each takes."""
        steps = [step_name(*step) for step in self.steps.values()]
        return _estimates(map(self.gain, self.steps), family=list(self.steps), step=steps)

    def per_tenfold(self) -> Estimate:
        """What ten times the size adds: the slope of the score on the logarithm of size, within families.

        As every interval here, this one takes the models as given, and resamples only the items.
        """
        weights = tenfold_weights(self.models)
        return self._weighted_sum(list(weights.index), weights)

    def gaining(self) -> list[str]:
        """The families whose gain has its whole interval above zero."""
        return [family for family in self.steps if self.gain(family).low > 0]

    def losing(self) -> list[str]:
        return [family for family in self.steps if self.gain(family).high < 0]

    @cached_property
    def _rows_by_name(self) -> dict[str, pd.DataFrame]:
        return {str(name): rows for name, rows in self.rows.groupby("model", sort=False)}

    @cached_property
    def _known_scores(self) -> dict[str, Estimate]:
        return {}

    def _weighted_sum(self, names: Sequence[str], weights: Iterable[float]) -> Estimate:
        """Of their scores, item by item, on the items that all of them have."""
        keys = list(self.item)
        rows = self._rows_by_name[names[0]].assign(weighted_sum=0.0)
        for name, weight in zip(names, weights, strict=True):
            own = self._rows_by_name[name]
            rows = rows.merge(own[keys].assign(term=weight * own[self.value].astype(float)), on=keys, validate="1:1")
            rows["weighted_sum"] += rows.pop("term")
        return (self.for_differences or self.estimator)(rows["weighted_sum"], *self._units(rows))

    def _units(self, rows: pd.DataFrame) -> list[pd.Series]:
        return [rows[column] for column in self.over]


def tenfold_weights(models: Iterable[str]) -> pd.Series:
    """For those that are the book's. The sum of their scores with these weights is `Comparison.per_tenfold`."""
    sizes = pd.Series({model: np.log10(MILLIONS[model]) for model in models if model in BOOK})
    families = {model: family for family, ladder in LADDERS.items() for model in ladder}
    centred = sizes - sizes.groupby(families).transform("mean")
    return centred / (centred**2).sum()


def with_two_words(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of the short-context baseline, named after the `model` that gave them. GPT-2's are `SHORT_CONTEXT`."""
    return rows.assign(model=rows["model"] + ", two words")


def is_share(measure: str) -> bool:
    return measure.startswith(("accuracy", "share"))


def number_format(measure: str) -> str:
    return ".0%" if is_share(measure) else ".3f"


def in_points(estimates: pd.DataFrame) -> pd.DataFrame:
    """Differences between shares, as percentage points."""
    return estimates.assign(**{bound: 100 * estimates[bound] for bound in ("estimate", "low", "high")})


def _estimates(estimates: Iterable[Estimate], **labels: Sequence[str]) -> pd.DataFrame:
    numbers = pd.DataFrame(list(estimates), columns=list(stats.Estimate._fields))
    return pd.concat([pd.DataFrame(labels), numbers], axis="columns")
