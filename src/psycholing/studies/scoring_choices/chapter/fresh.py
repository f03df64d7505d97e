"""New pairs in BLiMP's patterns, which all the models scored: ours in four frames, and harder ones."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import Cell, cell, formatted
from psycholing.report.comparison import Comparison, tenfold_weights
from psycholing.report.models import BOOK as BOOK_MODELS
from psycholing.report.models import LADDERS, of_book
from psycholing.report.tables import claim, show_table
from psycholing.studies.blimp.items import FRAMES
from psycholing.studies.scoring_choices.chapter.stored import SINGLE, Rescored, values_by
from psycholing.studies.scoring_choices.items import BOOK

_INTERVALS = "The 95% intervals are over patterns."
_NOTE = f"In percentage points, over the book's eleven models. {_INTERVALS}"
_FRAME_COLUMN = {"Frame": [frame.format("Cats purr.") for frame in FRAMES.values()]}


class NewPairs:
    """The figures of each of the `sets`, over the book's eleven models. All but `accuracies` are in points."""

    sets: dict[str, Rescored]

    @property
    def moves(self) -> pd.Series:
        """The median model's."""
        return 100 * pd.Series({name: pairs.median_move() for name, pairs in self.sets.items()})

    @cached_property
    def tenfold(self) -> pd.DataFrame:
        slopes = [pairs.under[BOOK].per_tenfold().times(100) for pairs in self.sets.values()]
        return pd.DataFrame(slopes, list(self.sets))

    @property
    def largest_moves(self) -> pd.DataFrame:
        """The `model`, the `choice`, its change as the `estimate`, and the size of that `move`."""
        rows = {name: of_book(pairs.moves()).nlargest(1, "move").iloc[0] for name, pairs in self.sets.items()}
        return pd.DataFrame(rows).T.assign(move=lambda table: 100 * table["move"])

    @property
    def accuracies(self) -> pd.DataFrame:
        return pd.concat(of_book(pairs.under[BOOK].scores()) for pairs in self.sets.values())

    @cached_property
    def shortfalls(self) -> pd.DataFrame:
        return self._shortfalls_of(BOOK_MODELS)

    def _shortfalls_of(self, models: Sequence[str]) -> pd.DataFrame:
        estimates = [shortfall(pairs.of_models(models)).times(100) for pairs in self.sets.values()]
        return pd.DataFrame(estimates, list(self.sets))

    def _columns(self) -> dict[str, list[Cell]]:
        return {
            "Tenfold size": formatted(self.tenfold, "+.1f"),
            "Median move": formatted(self.moves, ".1f"),
            "Difference": formatted(self.shortfalls, "+.1f"),
            "Largest move": formatted(self.largest_moves["move"], ".1f"),
        }

    def _check_largest_moves(self) -> None:
        largest = self.largest_moves
        claim((largest[["model", "choice"]] == ["Pythia-70M", "half"]).all(axis=None), "bfloat16 moves most")
        claim((largest["estimate"] < 0).all(), "it lowers the score")
        claim((largest["move"] > self.tenfold["high"]).all(), "in every set, that is more than tenfold")


class Fresh(NewPairs):
    """Ours, by frame."""

    def __init__(self) -> None:
        pairs = _stored("fresh", "frame")
        self.sets = {frame: pairs.where(frame=frame) for frame in FRAMES}

    @cached_property
    def by_family(self) -> dict[str, pd.DataFrame]:
        """The `shortfalls` of one family's models alone."""
        return {family: self._shortfalls_of(models) for family, models in LADDERS.items()}

    def table(self) -> HTML:
        start = [100 * pairs.change("start")["estimate"].mean() for pairs in self.sets.values()]
        columns = _FRAME_COLUMN | self._columns() | {"Start token, mean change": formatted(start, "+.1f")}
        return show_table(pd.DataFrame(columns), "choices_fresh", _NOTE)

    def family_size_table(self) -> HTML:
        columns = {family: formatted(shortfalls, "+.1f") for family, shortfalls in self.by_family.items()}
        note = f"A tenfold size less the median move, within one family, in percentage points. {_INTERVALS}"
        return show_table(pd.DataFrame(_FRAME_COLUMN | columns), "choices_families", note)

    def check(self) -> None:
        claim((self.shortfalls["estimate"] > 0).all(), "in every frame, the median move is less than tenfold")
        claim([*self.shortfalls.query("low > 0.5").index] == ["after a sentence"], "that is well clear in one")
        by_family = pd.concat(self.by_family)
        behind = [*by_family.query("estimate < 0").index]
        claim(behind == [("SmolLM2", "bare")], "within a family, size is behind only in SmolLM2, on the bare pairs")
        claim((by_family["low"] < 0.5).all(), "within a family, size is never well ahead")
        bare = self.sets["bare"].of_models(LADDERS["SmolLM2"]).under[BOOK].per_tenfold()
        claim(abs(bare.estimate) < 0.005, "SmolLM2 gains nothing with size there")
        self._check_largest_moves()


class Harder(NewPairs):
    """Those that were written to overturn the finding on ours."""

    def __init__(self) -> None:
        pairs = _stored("harder", "set")
        self.sets = {name: pairs.where(set=name) for name in pairs.outcomes.rows["set"].unique()} | {"all": pairs}

    def table(self) -> HTML:
        sizes = [cell(pairs.outcomes.size) for pairs in self.sets.values()]
        columns = {"Set": list(self.sets), "Pairs": sizes} | self._columns()
        return show_table(pd.DataFrame(columns), "choices_harder", _NOTE)

    def check(self) -> None:
        shortfalls = self.shortfalls["estimate"]
        claim((shortfalls.drop("implausible") > 1).all(), "on the other harder pairs, size is ahead")
        claim(-0.5 < shortfalls["implausible"] <= 0, "on the implausible ones, size has no lead")
        claim((self.shortfalls["low"] < 0).all(), "no difference on the harder pairs is clear")
        self._check_largest_moves()


def _stored(variant: str, column: str) -> Rescored:
    values = values_by(variant, column)
    return Rescored.like(Comparison(values, BOOK, stats.t_mean, ["paradigm"]), values, BOOK_MODELS)


def shortfall(pairs: Rescored) -> stats.Estimate:
    """A tenfold size less the median move. Both are computed anew for each resampling of the patterns."""
    by_pattern = pairs.outcomes.rows.pivot_table("value", "paradigm", ["choice", "model"])
    usual = by_pattern[BOOK]
    slopes = usual.dot(tenfold_weights(usual.columns)).to_numpy()
    changes = np.stack([by_pattern[choice] - usual for choice in SINGLE], axis=-1)  # By pattern, model and choice.

    def of_patterns(drawn: np.ndarray) -> float:
        moves = np.abs(changes[drawn].mean(axis=0)).max(axis=-1)
        return slopes[drawn].mean() - np.median(moves)

    return stats.bootstrap(of_patterns, len(slopes))
