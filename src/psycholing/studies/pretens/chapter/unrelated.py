"""Why is a category with its member the more probable, even where that makes no sense?"""

from functools import cached_property

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import cell
from psycholing.report.models import of_book
from psycholing.report.tables import claim
from psycholing.studies.pretens.chapter.foils import LARGEST
from psycholing.studies.pretens.chapter.stored import judged_pairs, show
from psycholing.studies.pretens.items.unrelated import BARE, CONSTRUCTIONS, WORDINGS

FRAMES = {"The data set's constructions": CONSTRUCTIONS, "Three other wordings": WORDINGS, "No construction": BARE}


class Unrelated:
    @cached_property
    def rows(self) -> pd.DataFrame:
        """Each pair's `rival` to the member, and its `frame`. Two sister categories share their words, and a `unit`."""
        rows = of_book(judged_pairs("en-unrelated"))
        parts = rows["construction"].str.partition(": ")
        return rows.assign(rival=parts[0], frame=parts[2], unit=(rows["category"] + 1) // 2)

    def share(self, rival: str, *frames: str, model: str | None = None) -> stats.Estimate:
        """Of the pairs in which the `rival` wins: by default in the data set's constructions, over all the models."""
        rows = self._of(rival, *frames or CONSTRUCTIONS)
        rows = rows[rows["model"] == model] if model else rows
        return stats.mean(rows["right"], rows["unit"])

    @property
    def from_construction(self) -> stats.Estimate:
        """What the constructions add to the share for sisters."""
        within, bare = (
            self._of("sisters", *frames).groupby("unit")["right"].mean() for frames in (CONSTRUCTIONS, BARE)
        )
        return stats.t_mean(within - bare)

    def _of(self, rival: str, *frames: str) -> pd.DataFrame:
        return self.rows[(self.rows["rival"] == rival) & self.rows["frame"].isin(frames)]

    def table(self) -> HTML:
        rivals = {"foil": "an unrelated noun wins", "sisters": "two sisters win"}
        columns = {
            heading: {
                name: cell(self.share(rival, *frames), ".0%")
                for name, frames in FRAMES.items()
                if len(self._of(rival, *frames))
            }
            for rival, heading in rivals.items()
        }
        note = (
            "How often a sentence beats one with a category and its member, in the mean of the eleven models. "
            f"There are {self.rows['nouns'].nunique()} model-written pairs a frame, and the 95% intervals are over "
            f"{self.rows['unit'].nunique()} pairs of categories."
        )
        return show(pd.DataFrame(columns).rename_axis("frame").reset_index(), "unrelated", note, self.rows)

    def check(self) -> None:
        """The predictions of `builtin/predictions.md`, of which the fifth failed."""
        for frame in CONSTRUCTIONS | WORDINGS | BARE:
            claim(self.share("foil", frame).high < 0.25, f"a member beats a foil with {frame}")
        for largest in LARGEST:
            claim(self.share("foil", model=largest).high < 0.5, f"so it does in {largest}")
        claim(abs(self.share("foil").estimate - self.share("foil", *BARE).estimate) < 0.03, "and with no construction")
        for model in self.rows["model"].unique():
            claim(self.share("sisters", model=model).low < 0.5, f"{model} doesn't clearly prefer sisters")
        claim(self.from_construction.low > 0, "against sisters, the construction helps")
