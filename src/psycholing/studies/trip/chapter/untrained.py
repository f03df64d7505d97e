"""Causal models with no training: the sentence that both stories share, and what misleads the other scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import cell, formatted
from psycholing.report.comparison import SHORT_CONTEXT, Comparison, in_points, with_two_words
from psycholing.report.headline import Headline, plot_by_size, size_table
from psycholing.report.models import BOOK, LADDERS, of_book
from psycholing.report.tables import claim, spread
from psycholing.runs.store import load_table, model_sizes
from psycholing.studies.trip.analysis.margins import TEST, same_sentence, wins
from psycholing.studies.trip.analysis.metrics import summary
from psycholing.studies.trip.chapter.shortcuts import Shortcuts
from psycholing.studies.trip.chapter.stored import INTERVALS, over_bases, show


class Slice(NamedTuple):
    pairs: str  # In words.
    query: str
    margin: str  # A key of `_JUDGED_BY`.


_EARLIER_ALONE = "adjusted - whole + earlier"
# By a sum of the columns of `margins`.
_JUDGED_BY = {
    "whole": "the whole story",
    "adjusted": "the whole story, adjusted",
    _EARLIER_ALONE: "that sentence, adjusted",
    "later": "the later sentence",
    "between": "the sentence between",
}
_LATER, _EARLIER = "differs == 'later'", "differs == 'earlier'"
SLICES = {
    "shorter": Slice("The possible story is shorter", "tokens > 0", "whole"),
    "longer": Slice("The possible story is longer", "tokens < 0", "whole"),
    "later": Slice("They differ in the later sentence", _LATER, "adjusted"),
    "later, helped": Slice("… and the possible one repeats more", f"{_LATER} and repeats < 0", "adjusted"),
    "later, misled": Slice("… and the impossible one does", f"{_LATER} and repeats > 0", "adjusted"),
    "earlier": Slice("They differ in the earlier sentence", _EARLIER, "adjusted"),
    "earlier alone": Slice("The same pairs", _EARLIER, _EARLIER_ALONE),
    "shared, helped": Slice("… where the possible story repeats more", f"{_EARLIER} and repeats < 0", "later"),
    "shared, misled": Slice("… where the impossible one does", f"{_EARLIER} and repeats > 0", "later"),
    "shared, level": Slice("… where neither does", f"{_EARLIER} and repeats == 0", "later"),
    "apart": Slice("… where a sentence stands between the two", f"{_EARLIER} and between.notna()", "later"),
    "between": Slice("The same pairs", f"{_EARLIER} and between.notna()", "between"),
}


@dataclass(frozen=True)
class Untrained:
    shortcuts: Shortcuts

    @cached_property
    def margins(self) -> pd.DataFrame:
        return load_table("trip", "margins", "stories")

    @cached_property
    def same(self) -> Comparison:
        """By the later sentence, where both stories have the same one, with repetition balanced."""
        short = with_two_words(load_table("trip", "margins", "stories-baselines"))
        return same_sentence(self.margins).beside(same_sentence(short).rows).shared()

    @cached_property
    def slices(self) -> dict[str, Comparison]:
        parts = {name: (self.margins.query(part.query), part.margin) for name, part in SLICES.items()}
        return {name: over_bases(rows.assign(right=wins(rows.eval(by))), "right") for name, (rows, by) in parts.items()}

    def scores(self, name: str) -> pd.DataFrame:
        """Of the book's models, on one of the `SLICES`."""
        return of_book(self.slices[name].scores())

    def pooled(self, name: str) -> stats.Estimate:
        rows = of_book(self.slices[name].rows)
        return stats.mean(rows["right"], rows["base"])

    @cached_property
    def located(self) -> pd.DataFrame:
        """How often each rule finds the conflict, given a correct choice."""
        return summary(load_table("trip", "outcomes", "untrained"), ["model", "rule"], ["location"])

    @property
    def headline(self) -> Headline:
        return TEST.headline(self.same)

    def plot(self) -> Figure:
        return plot_by_size([self.headline], model_sizes())

    def slices_table(self) -> HTML:
        rows = []
        for name, part in SLICES.items():
            size, mean = cell(self.slices[name].size), cell(self.pooled(name), ".0%")
            lowest, highest = formatted(self.scores(name)["estimate"].agg(["min", "max"]), ".0%")
            rows.append((part.pairs, size, _JUDGED_BY[part.margin], mean, lowest, highest))
        table = pd.DataFrame(rows, columns=["pairs", "n", "judged by", "mean", "lowest", "highest"])
        note = "How often the book's models choose the possible story, on the dev and test pairs. "
        note += f"Length is in each model's own tokens. {INTERVALS}"
        return show(table, "artefacts", note, self.margins)

    def table(self) -> HTML:
        columns = {
            "balanced": self.same.scores().set_index("model"),
            "level in repetition": self.slices["shared, level"].scores().set_index("model"),
        }
        table = pd.DataFrame({name: pd.Series(formatted(own, ".1%"), own.index) for name, own in columns.items()})
        leads = in_points(self.same.leads(SHORT_CONTEXT))
        table["lead over two words, points"] = pd.Series(formatted(leads, "+.1f"), leads["model"])
        note = f"Accuracy by the later sentence, on the {self.same.size} pairs that share it. {INTERVALS}"
        return show(table.loc[list(self.same.roles)].reset_index(names="model"), "untrained", note, self.margins)

    def size_table(self) -> HTML:
        return size_table({"Gain, points": self.same}, "trip_untrained_size", f"On the same pairs. {INTERVALS}")

    def located_table(self) -> HTML:
        note = f"How often each rule finds the conflict, where the whole story was rightly chosen. {INTERVALS}"
        return show(spread(self.located, "model", "rule", ".1%"), "untrained_location", note)

    def check(self) -> None:
        self._check_artefacts()
        for scores in (of_book(self.same.scores()), self.scores("shared, level")):
            claim((scores["low"] > 0.5).all() and len(scores) == len(BOOK), "every model is above chance")
        claim(self.same.gaining() == list(LADDERS), "every family gains with size")
        claim(self.slices["shared, level"].gaining() == ["GPT-2", "Pythia"], "where repetition is level, two do")
        claim(self.pooled("between").low > 0.5, "a sentence that is no part of the conflict is the more surprising too")
        claim(self.pooled("apart").low < 0.5 < self.pooled("apart").high, "across a sentence, the conflict is not")
        best = of_book(self.same.scores()).nlargest(2, "estimate")
        level = best["estimate"].round(2).nunique() == 1
        claim(level and {*best["model"]} == {"SmolLM2-360M", "SmolLM2-1.7B"}, "the two larger SmolLM2 are level on top")
        commonest = self.shortcuts.locates("the commonest conflict").estimate
        claim((of_book(self.located)["high"] < commonest).all(), "no rule beats always guessing the commonest conflict")

    def _check_artefacts(self) -> None:
        for name in ("shorter", "later, helped", "shared, helped", "earlier alone"):
            claim(self.pooled(name).low > 0.6, f"the models are mostly right in the slice {name}")
        for name in ("longer", "later, misled", "shared, misled"):
            claim(self.pooled(name).high < 0.5, f"the models are mostly wrong in the slice {name}")
        claim(self.pooled("later").low < 0.5 < self.pooled("later").high, "by the later sentence they are at chance")
