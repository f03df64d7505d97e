"""Does the sensible order need a true member, or only a more specific word? And does it hold in other wordings?"""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import Comparison
from psycholing.report.models import BOOK, LADDERS, of_book
from psycholing.report.tables import claim
from psycholing.studies.pretens.analysis import pairs
from psycholing.studies.pretens.chapter.stored import (
    OVER_CATEGORIES,
    Stored,
    above_chance,
    judged_pairs,
    mean_of_book,
    plot_pairs,
    show,
)
from psycholing.studies.pretens.items.controls import control_sentences

LARGEST = [ladder[-1] for ladder in LADDERS.values()]


@dataclass(frozen=True)
class Foils:
    stored: Stored

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The English pairs, with `foil_right`, and the accuracy and bits that a true member has `added`."""
        foils = judged_pairs("en-foils")[["model", "pair", "right", "gap"]]
        both = self.stored.english.rows.merge(foils.rename(columns={"right": "foil_right", "gap": "foil_gap"}))
        added = both["right"].astype(int) - both["foil_right"]
        return both.assign(added=added, added_bits=both["gap"] - both["foil_gap"])

    @cached_property
    def with_foils(self) -> Comparison:
        return replace(pairs.balanced(self.rows), value="foil_right")

    @cached_property
    def added(self) -> Comparison:
        return replace(pairs.balanced(self.rows), value="added")

    def mean(self, column: str) -> stats.Estimate:
        return mean_of_book(self.rows, column)

    def plot(self) -> Figure:
        scores = {"a true member": self.stored.english.scores(), "a foil": self.with_foils.scores()}
        return plot_pairs(pd.concat(scores, names=["noun"]).reset_index("noun"), "noun")

    def check(self) -> None:
        """The first four are the predictions of `builtin/predictions.md`."""
        claim(self.mean("foil_right").low > 0.5, "with foils, the models are above chance")
        claim(self.mean("added").low > 0, "a true member adds to that")
        by_construction = stats.by(of_book(self.rows), "construction", stats.mean, "added_bits", "category")
        claim((by_construction["low"] > 0).all(), "it adds bits in each construction")
        gaining = [model for model in BOOK if self.added.score(model).low > 0]
        claim({*LARGEST} <= {*gaining} & {*above_chance(self.with_foils.scores())}, "both hold in the largest models")
        claim({*BOOK} - {*gaining} == {"DistilGPT-2", "GPT-2", "Pythia-70M"}, "it adds nothing clear in three")
        claim(self.with_foils.gaining() == ["Pythia"], "with foils, only Pythia clearly gains with size")


class Controls:
    @cached_property
    def compared(self) -> Comparison:
        """A `construction` is a trial, which wants the two orders equally often."""
        return Comparison(judged_pairs("en-controls"), "right", pairs.accuracy, ["category"], ["pair"])

    @cached_property
    def means(self) -> pd.DataFrame:
        return stats.by(of_book(self.compared.rows), "construction", stats.mean, "right", "category")

    def mean(self, trial: str) -> stats.Estimate:
        return stats.pick(self.means, construction=trial)

    def lead(self, first: str, second: str) -> stats.Estimate:
        """Of one trial over another with the same categories, in the mean of the book's models."""
        by_category = of_book(self.compared.rows).pivot_table("right", "category", "construction")
        return stats.t_mean((by_category[first] - by_category[second]).dropna())

    def table(self) -> HTML:
        trials = self.means["construction"]
        examples = control_sentences(None).query("role == 'good'").groupby("construction")["text"].first()
        scores = [self.compared.where(construction=trial).scores() for trial in trials]
        columns = {
            "trial": trials.str.capitalize(),
            "the order that counts as right": trials.map(examples),
            "mean of the models": formatted(self.means, ".0%"),
            "models clearly above chance": [f"{len(above_chance(each))} of {len(BOOK)}" for each in scores],
        }
        note = (
            f"Model-written pairs: {self.means['n'].min()} categories a trial, with one or two nouns each, in a frame "
            f"for each order. With {OVER_CATEGORIES}."
        )
        return show(pd.DataFrame(columns), "controls", note, self.compared.rows)

    def check(self) -> None:
        claim(
            self.lead("a member", "a near miss").low > 0 < self.lead("a near miss", "a foil").low,
            "a near miss is between",
        )
        claim(self.lead("an associate", "a foil").low < 0, "an associate does no clearly better than a foil")
        claim(self.lead("a member", "an associate").low > 0, "and worse than a member")
        claim(self.mean("a rare category").low > 0.6, "the finding survives a rare category")
        claim(self.mean("such as, and other").low > 0.9, "and one other wording")
        claim(self.mean("let alone, or even").high < 0.65, "but mostly goes with let alone")
