"""Matched pairs by plain probability: the two orders, the gain with size, and the interaction."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import Comparison
from psycholing.report.headline import size_table
from psycholing.report.models import BOOK, LADDERS, of_book
from psycholing.report.tables import claim, spread
from psycholing.studies.pretens.analysis import pairs
from psycholing.studies.pretens.chapter.stored import (
    OVER_CATEGORIES,
    Stored,
    above_chance,
    by_construction,
    mean_of_book,
    plot_pairs,
    show,
)
from psycholing.studies.pretens.items.wording import named


@dataclass(frozen=True)
class Matched:
    stored: Stored

    @cached_property
    def book_pairs(self) -> pd.DataFrame:
        """In English."""
        return of_book(self.stored.english.rows)

    @cached_property
    def mean_accuracy(self) -> stats.Estimate:
        return mean_of_book(self.stored.english.rows, "right")

    @cached_property
    def over_constructions(self) -> Comparison:
        """With the five constructions as equal units, for a claim about constructions in general."""
        return replace(self.stored.english, estimator=stats.t_mean, over=["construction"])

    @cached_property
    def constructions(self) -> pd.DataFrame:
        return self.stored.pairs.by("language", lambda language: by_construction(language.rows))

    @cached_property
    def crossed(self) -> Comparison:
        """The interaction of each pair of nouns that has both `generally` and `particular`."""
        return Comparison(pairs.crossed(self.stored.pairs.rows), "interaction", stats.mean, ["category"], ["nouns"])

    @cached_property
    def english_interaction(self) -> pd.DataFrame:
        return of_book(self.crossed.where(language="English").scores())

    def plot_orders(self) -> Figure:
        """The two constructions that have every pair of nouns, and want them in opposite orders."""
        rows = self.constructions.query("language == 'English' and construction in ['particular', 'generally']")
        return plot_pairs(named(rows), "construction")

    def size_table(self) -> HTML:
        note = (
            "The gain in percentage points, with 95% intervals. The first column weights the two orders equally. "
            "The second weights the five constructions equally, and has Student's interval."
        )
        gains = {"Over categories": self.stored.english, "Over constructions": self.over_constructions}
        return size_table(gains, "pretens_size", note)

    def interaction_table(self) -> HTML:
        interaction = self.crossed.by("language", Comparison.scores)
        both_right = replace(self.crossed, value="both_right", estimator=pairs.accuracy)
        table = interaction[["model", "language"]].copy()
        table["interaction in bits"] = formatted(interaction, ".1f")
        table["both pairs right"] = formatted(both_right.by("language", Comparison.scores), ".0%")
        note = f"More generally crossed with in particular, with {OVER_CATEGORIES}."
        return show(table, "interaction", note, self.stored.pairs.rows)

    def construction_table(self) -> HTML:
        table = spread(named(self.constructions), ["model", "language"], "construction", ".0%")
        return show(table, "pairs", f"Matched pairs right, with {OVER_CATEGORIES}.", self.stored.pairs.rows)

    def check(self) -> None:
        english, constructions = self.stored.english, self.constructions.query("language == 'English'")
        claim({*BOOK} - {*above_chance(english.scores())} == {"Pythia-70M"}, "all but Pythia-70M are above chance")
        gpt2 = constructions.query("model == 'GPT-2'").set_index("construction")
        claim(gpt2.loc["particular", "low"] > 0.75, "GPT-2 does well where the category is first")
        claim(gpt2.loc["generally", "estimate"] < 0.5, "GPT-2 is no better than chance on more generally")
        claim(
            above_chance(constructions) == ["GPT-2 large", "Pythia-1.4B", *LADDERS["SmolLM2"]],
            "five pass every construction",
        )
        claim((self.english_interaction["low"] > 0).all(), "the English interaction is above zero for all")
        claim(english.gaining() == list(LADDERS), "in each family the largest model beats the smallest")
        for family in ("GPT-2", "Pythia"):
            claim(english.gain(family).estimate > 0.2, f"{family} gains over 20 points")
        claim(self.over_constructions.gaining() == ["GPT-2", "Pythia"], "over constructions, SmolLM2's is uncertain")
        large, medium, smol = (english.score(name).estimate for name in ("GPT-2 large", "GPT-2 medium", "SmolLM2-135M"))
        claim(large <= medium <= smol, "GPT-2 large beats neither GPT-2 medium nor SmolLM2-135M")
