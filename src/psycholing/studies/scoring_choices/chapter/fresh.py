"""New pairs in BLiMP's patterns, on which all the models were scored, bare and in three frames."""

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import cell
from psycholing.report.comparison import Comparison
from psycholing.report.models import of_book
from psycholing.report.tables import claim, show_table
from psycholing.studies.scoring_choices.chapter.stored import Rescored, values_by
from psycholing.studies.scoring_choices.items import BOOK, FRAMES


class Fresh:
    def __init__(self) -> None:
        values = values_by("fresh", "frame")
        pairs = Rescored.like(Comparison(values, BOOK, stats.t_mean, ["paradigm"]), values)
        self.frames = {frame: pairs.where(frame=frame) for frame in FRAMES}

    @property
    def moves(self) -> pd.Series:
        """By frame, the median model's, in points."""
        return 100 * pd.Series({frame: pairs.median_move() for frame, pairs in self.frames.items()})

    @property
    def tenfold(self) -> pd.DataFrame:
        """By frame, in points."""
        slopes = [pairs.under[BOOK].per_tenfold().times(100) for pairs in self.frames.values()]
        return pd.DataFrame(slopes, list(self.frames))

    def table(self) -> HTML:
        rows = [
            {
                "Frame": FRAMES[frame].format("Cats purr."),
                "Tenfold size": cell(pairs.under[BOOK].per_tenfold().times(100), "+.1f"),
                "Median move": cell(100 * pairs.median_move(), ".1f"),
                "Largest move": cell(100 * of_book(pairs.moves())["move"].max(), ".1f"),
                "No start token, mean change": cell(100 * pairs.change("start")["estimate"].mean(), "+.1f"),
            }
            for frame, pairs in self.frames.items()
        ]
        note = "In percentage points, over the book's eleven models. The intervals are over patterns."
        return show_table(pd.DataFrame(rows), "choices_fresh", note)

    def check(self) -> None:
        claim((self.moves < self.tenfold["estimate"]).all(), "in every frame, the median move is less than tenfold")
        for frame, pairs in self.frames.items():
            largest = of_book(pairs.moves()).nlargest(1, "move").iloc[0]
            claim(
                [*largest[["model", "choice"]]] == ["Pythia-70M", "half"], f"half precision's move is largest, {frame}"
            )
            claim(100 * largest["move"] > self.tenfold["high"][frame], f"it is more than tenfold, {frame}")
