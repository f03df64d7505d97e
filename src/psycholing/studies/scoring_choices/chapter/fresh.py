"""New pairs in BLiMP's patterns, on which all the models were scored, bare and in three frames."""

from functools import cached_property

import numpy as np
import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import Comparison, tenfold_weights
from psycholing.report.models import BOOK as BOOK_MODELS
from psycholing.report.models import of_book
from psycholing.report.tables import claim, show_table
from psycholing.studies.blimp.items import FRAMES
from psycholing.studies.scoring_choices.chapter.stored import SINGLE, Rescored, values_by
from psycholing.studies.scoring_choices.items import BOOK


class Fresh:
    def __init__(self) -> None:
        values = values_by("fresh", "frame")
        pairs = Rescored.like(Comparison(values, BOOK, stats.t_mean, ["paradigm"]), values, BOOK_MODELS)
        self.frames = {frame: pairs.where(frame=frame) for frame in FRAMES}

    @property
    def moves(self) -> pd.Series:
        """By frame, the median model's, in points."""
        return 100 * pd.Series({frame: pairs.median_move() for frame, pairs in self.frames.items()})

    @cached_property
    def tenfold(self) -> pd.DataFrame:
        """By frame, in points."""
        slopes = [pairs.under[BOOK].per_tenfold().times(100) for pairs in self.frames.values()]
        return pd.DataFrame(slopes, list(self.frames))

    @property
    def largest_moves(self) -> pd.DataFrame:
        """By frame: the `model`, the `choice` and the `move`, in points."""
        rows = {frame: of_book(pairs.moves()).nlargest(1, "move").iloc[0] for frame, pairs in self.frames.items()}
        return pd.DataFrame(rows).T.assign(move=lambda table: 100 * table["move"])

    @property
    def accuracies(self) -> pd.DataFrame:
        return pd.concat(of_book(pairs.under[BOOK].scores()) for pairs in self.frames.values())

    @cached_property
    def shortfalls(self) -> pd.DataFrame:
        """By frame, in points."""
        return pd.DataFrame([shortfall(pairs).times(100) for pairs in self.frames.values()], list(self.frames))

    def table(self) -> HTML:
        start = [100 * pairs.change("start")["estimate"].mean() for pairs in self.frames.values()]
        columns = {
            "Frame": [frame.format("Cats purr.") for frame in FRAMES.values()],
            "Tenfold size": formatted(self.tenfold, "+.1f"),
            "Median move": formatted(self.moves, ".1f"),
            "Difference": formatted(self.shortfalls, "+.1f"),
            "Largest move": formatted(self.largest_moves["move"], ".1f"),
            "Start token, mean change": formatted(start, "+.1f"),
        }
        note = "In percentage points, over the book's eleven models. The 95% intervals are over patterns."
        return show_table(pd.DataFrame(columns), "choices_fresh", note)

    def check(self) -> None:
        shortfalls, largest = self.shortfalls, self.largest_moves
        claim((shortfalls["estimate"] > 0).all(), "in every frame, the median move is less than tenfold")
        claim([*shortfalls.query("low > 0.5").index] == ["after a sentence"], "that is well clear in one")
        claim((largest[["model", "choice"]] == ["Pythia-70M", "half"]).all(axis=None), "half precision moves most")
        claim((largest["move"] > self.tenfold["high"]).all(), "in every frame, that is more than tenfold")


def shortfall(pairs: Rescored) -> stats.Estimate:
    """A tenfold size less the median move. Both are computed anew for each resampling of the patterns."""
    by_pattern = of_book(pairs.outcomes.rows).pivot_table("value", "paradigm", ["choice", "model"])
    usual = by_pattern[BOOK]
    slopes = usual.dot(tenfold_weights(usual.columns)).to_numpy()
    changes = np.stack([by_pattern[choice] - usual for choice in SINGLE], axis=-1)  # By pattern, model and choice.

    def of_patterns(drawn: np.ndarray) -> float:
        moves = np.abs(changes[drawn].mean(axis=0)).max(axis=-1)
        return slopes[drawn].mean() - np.median(moves)

    return stats.bootstrap(of_patterns, len(slopes))
