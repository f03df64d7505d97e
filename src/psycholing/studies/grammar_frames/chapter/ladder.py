"""The source's recipe, ours and those between: which of them carry the rule over to T2?"""

from functools import cached_property
from typing import Any

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from psycholing.report.cells import cell, formatted
from psycholing.report.style import PALETTE, add_legend, new_figure, styled
from psycholing.report.tables import claim, show_table
from psycholing.studies.grammar_frames.chapter.stored import Learners
from psycholing.studies.grammar_frames.items.recipes import LADDER, RECIPES, SOURCE_BATCH

# What each recipe changes. Down to ours, it keeps the changes above it.
_NAMES = {
    "source": "The source's recipe",
    "target-loss": "Loss on the answer only",
    "fast-optimiser": "Our optimiser",
    "fresh-rows": "No row seen twice",
    "half-translations": "More translations",
    "distinct-words": "No repeated words",
    "no-dropout": "No dropout",
    "no-shift": "No position shift",
    "ours": "Determiners (our recipe)",
    "ours-shifted": "Ours with the shift",
    "source-unshifted": "The source's without it",
}
_LOOKS: dict[str, dict[str, Any]] = {
    "ID": {"marker": "|", "color": "0.45"},
    "T2": {"marker": "o", "color": PALETTE[0], "alpha": 0.7},
}


class Ladder(Learners):
    """All of these networks copy centre-embedded sentences."""

    GROUP = "recipe"
    VARIANTS = {recipe: f"{recipe}-seed*" for recipe in _NAMES} | {"ours": "ce-seed*"}

    def on(self, tier: str, *recipes: str) -> pd.Series:
        """The final exact match of each network of these recipes."""
        chosen = (self.counts["tier"] == tier) & self.counts["recipe"].isin(recipes)
        return self.counts.loc[chosen, "accuracy"]

    def of_seeds(self, recipe: str) -> pd.Series:
        """T2 by seed, for the three seeds that every recipe has."""
        return self.counts.query("tier == 'T2' and recipe == @recipe and seed < 3").set_index("seed")["accuracy"]

    @cached_property
    def finished(self) -> list[str]:
        """The recipes whose networks all get nine in ten familiar sentences right."""
        return [recipe for recipe in self.runs if self.on("ID", recipe).min() > 0.9]

    @cached_property
    def between(self) -> pd.Series:
        """T2 for each network on the way to ours that has our optimiser, and still has the shift."""
        return self.on("T2", *[name for name, recipe in LADDER.items() if recipe.shift and not recipe.source_optimiser])

    @cached_property
    def swings(self) -> pd.Series:
        """T2 in the first run with our optimiser, from the first checkpoint at which it gets 95% of ID right."""
        own = self.curves.query("recipe == 'fast-optimiser' and seed == 0")
        by_step = own.pivot(index="step", columns="tier", values="accuracy")
        return by_step.loc[(by_step["ID"] >= 0.95).cummax(), "T2"]

    def steps(self, recipe: str) -> int:
        return self.runs[recipe][0].parameters["steps"]

    @styled()
    def plot(self) -> Figure:
        """A row for each recipe, with a mark for each seed on ID and on T2."""
        recipes = list(self.runs)
        figure, (axis,) = new_figure(height=1.1 + 0.28 * len(recipes))
        for tier, look in _LOOKS.items():
            finals = self.counts[self.counts["tier"] == tier]
            heights = finals["recipe"].map(recipes.index) + (finals["seed"] % 3 - 1) * 0.12
            axis.plot(finals["accuracy"], heights, linestyle="", markersize=6, label=f"{tier}, one network", **look)
        add_legend(figure, list(axis.lines))
        axis.axhline(recipes.index("ours") + 0.5, color="0.6", linewidth=0.8)
        axis.set_yticks(range(len(recipes)), [_NAMES[recipe] for recipe in recipes])
        axis.set(ylim=(len(recipes) - 0.5, -0.5), xlim=(-0.04, 1.04), xlabel="Exact translations")
        axis.xaxis.set_major_formatter(PercentFormatter(1))
        axis.grid(color="0.92")
        return figure

    def table(self) -> HTML:
        rows = []
        for recipe, runs in self.runs.items():
            steps, t2 = self.steps(recipe), self.on("T2", recipe)
            batch = SOURCE_BATCH if RECIPES[recipe].source_optimiser else runs[0].parameters["batch"]
            shares = formatted([self.on("ID", recipe).mean(), t2.mean(), t2.min(), t2.max()], ".0%")
            rows.append([_NAMES[recipe], recipe, len(runs), steps, cell(steps * batch, ","), *shares])
        headings = ["Change", "Parameter", "Seeds", "Steps", "Rows read", "ID", "T2", "T2, lowest", "T2, highest"]
        note = (
            "How long each recipe trained, and its exact match at the end: "
            "the mean of its seeds, and their range on T2."
        )
        return show_table(pd.DataFrame(rows, columns=headings), "grammar_recipes", note)

    def check(self) -> None:
        claim(min(map(len, self.runs.values())) >= 3, "every recipe has three seeds")
        claim(set(self.runs) - set(self.finished) == {"target-loss"}, "all recipes but one learn the familiar ones")
        claim(self.on("T2", "no-shift").max() == 0, "T2 falls to zero when the shift goes")
        claim(self.on("T2", "source", "target-loss").min() > 0 < self.between.min(), "no network above is at zero")
        claim(self.between.max() - self.between.min() > 0.5, "with our optimiser, T2 is unreliable")
        claim(0 < self.on("T2", "ours").mean() < 0.25, "the whole grammar brings a little back")
        gains = self.of_seeds("ours-shifted") - self.of_seeds("ours")
        claim((gains > 0.1).all(), "the shift helps our recipe under each seed")
        claim(self.on("T2", "ours-shifted").max() < self.on("T2", "source").min() - 0.2, "it closes part of the gap")
        claim(self.swings.max() - self.swings.min() > 0.3, "with our optimiser, T2 swings within one run")
