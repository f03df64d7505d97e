"""The tests of the front page. Its figure, `psycholing evaluate` and `psycholing run` read the same declaration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from psycholing.report.comparison import CHANCE, Comparison, number_format
from psycholing.runs.store import as_stored, load_table

if TYPE_CHECKING:
    from psycholing.report.headline import Headline


@dataclass(frozen=True, kw_only=True)
class HeadlineTest:
    """Which runs a study's main result rests on, and how their tables become a value for each model and item."""

    name: str  # Two or three plain words, for a panel's title.
    study: str
    variant: str  # Of `runs.toml`.
    lighter: Mapping[str, Any] = field(default_factory=dict)  # Parameters that spare `evaluate` work it doesn't read.
    tables: Sequence[str]
    compare: Callable[..., Comparison]  # Of those tables, each with the rows of one `model` or of many.
    units: str  # What the intervals resample and `n` counts, such as "paradigms".
    measure: str = "accuracy"
    levels: Mapping[str, float] = field(default_factory=lambda: {CHANCE: 0.5})  # Rivals that have no rows.
    # For `evaluate --quick`: a smaller `sample`, if an item's value doesn't depend on which others were scored.
    quick: int | Literal["whole", "left out"] = "whole"

    @property
    def run(self) -> str:
        return f"{self.study}/{self.variant}"

    def in_words(self, comparison: Comparison, model: str) -> str:
        score = comparison.score(model)
        items = f" ({comparison.size:,} items)" if comparison.size != score.n else ""
        number = format(score, number_format(self.measure))
        return f"{self.name}, {model}: {self.measure} {number} over {score.n:,} {self.units}{items}"

    def stored(self) -> Comparison:
        """Of the models in `results/`."""
        return self.compare(*(load_table(self.study, name, self.variant) for name in self.tables))

    def of_run(self, model: str, tables: Mapping[str, pd.DataFrame]) -> Comparison:
        return self.compare(*(as_stored(tables[name]).assign(model=model) for name in self.tables))

    def headline(self, comparison: Comparison) -> "Headline":
        """A panel of the figure. The `comparison` is this test's, beside its rivals and on their shared items."""
        from psycholing.report.headline import Headline  # It loads matplotlib.

        return Headline(self.name, comparison, self.units, self.levels, self.measure)
