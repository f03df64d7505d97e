"""The stored effects of all three designs, and the share of the plain effect that a frame keeps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.report.models import of_book
from psycholing.runs.store import load_table
from psycholing.studies.consequences.analysis import PLAIN, effects
from psycholing.studies.consequences.items import BUILTIN, KEYS, MAIN, WORDINGS

LARGEST = "SmolLM2-1.7B"
POOLED = "The mean of the book's models, with 95% intervals over sets."


@dataclass(frozen=True)
class Effects:
    rows: pd.DataFrame  # Of `effects`, by model.

    @classmethod
    def stored(cls) -> Self:
        scores = load_table("consequences", "scores", ["builtin", "reworded", "controls"])
        return cls(effects(scores.drop_duplicates(["model", *KEYS]), "model"))  # Two designs have the plain frame.

    def passed(self) -> Self:
        """On the sets that the second blind reading passed."""
        items = pd.read_csv(BUILTIN).query("passed == 'yes'")["item"]
        return self.where(self.rows["item"].astype(int).isin(items))

    def of(self, model: str) -> Self:
        return self.where(self.rows["model"] == model)

    def where(self, kept: pd.Series) -> Self:
        return type(self)(self.rows[kept])

    def compared(self, frame: str, wording: str = MAIN) -> Comparison:
        """The models, in bits."""
        return Comparison(self.rows, "bits", stats.t_mean).where(frame=frame, wording=wording)

    def by_set(self, frame: str, wording: str = MAIN) -> pd.DataFrame:
        """The mean of the book's models."""
        return self._pooled.loc[wording, frame]

    def mean(self, frame: str, column: str = "bits", wording: str = MAIN) -> stats.Estimate:
        return stats.t_mean(self.by_set(frame, wording)[column])

    def kept(self, frame: str, wording: str = MAIN, of: str = PLAIN) -> stats.Estimate:
        """A frame's mean effect, as a share of another's in the same sets."""
        part = self.by_set(frame, wording)["bits"]
        return stats.ratio(part, self.by_set(of, wording)["bits"][part.index])

    def across_wordings(self, frame: str, of: str = PLAIN) -> pd.DataFrame:
        """The share that a frame keeps in each."""
        return pd.DataFrame([self.kept(frame, wording, of) for wording in WORDINGS], list(WORDINGS))

    def plain_scores(self) -> pd.DataFrame:
        """The effect in two sentences, for each of the book's models in each wording."""
        return pd.concat(of_book(self.compared(PLAIN, wording).scores()) for wording in WORDINGS)

    @cached_property
    def _pooled(self) -> pd.DataFrame:
        return of_book(self.rows).groupby(["wording", "frame", "item"]).mean(numeric_only=True)
