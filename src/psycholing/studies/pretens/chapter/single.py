"""The plain probability of single sentences, against their labels and against people's ratings."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import seaborn as sns
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report.models import of_book
from psycholing.report.style import new_figure, plain, styled
from psycholing.report.tables import claim, spread
from psycholing.studies.pretens.chapter.stored import (
    NEEDS,
    NO_PROMPT,
    RULES_OUT,
    Stored,
    cell_sizes,
    of_sentences,
    show,
)
from psycholing.studies.pretens.items.wording import NAMES, named


@dataclass(frozen=True)
class Single:
    stored: Stored

    @cached_property
    def areas(self) -> pd.DataFrame:
        areas = self.stored.areas
        return areas[(areas["prompt"] == NO_PROMPT) & areas["construction"].isin(NEEDS + RULES_OUT)]

    @cached_property
    def ratings(self) -> pd.DataFrame:
        rows = of_sentences("correlations").query("construction in ['overall', 'within']")
        return rows.sort_values("language", kind="stable")

    def english_areas(self, constructions: list[str]) -> pd.DataFrame:
        return of_book(self.areas).query("language == 'English' and construction in @constructions")

    def english_ratings(self, how: str) -> pd.DataFrame:
        return of_book(self.ratings).query("language == 'English' and construction == @how").set_index("model")

    @styled()
    def plot(self) -> Figure:
        """A grid of English AUCs, by model and construction."""
        grid = self.areas.query("language == 'English'").pivot_table("estimate", "construction", "model", sort=False)
        grid = grid.loc[NEEDS + RULES_OUT].rename(index=NAMES, columns=plain)
        figure, (axis,) = new_figure(height=4)
        sns.heatmap(grid, vmin=0, vmax=1, cmap="PuOr", annot=True, fmt=".2f", cbar=False, xticklabels=True, ax=axis)
        axis.axhline(len(NEEDS), color="black")
        axis.set_xticklabels(grid.columns, rotation=30, ha="right")
        axis.set(xlabel="", ylabel="")
        return figure

    def area_table(self) -> HTML:
        note = f"AUC of plain probability, with 95% intervals over sentences. {cell_sizes(self.areas)}"
        return show(spread(named(self.areas), ["construction", "language"], "model", ".2f"), "plain", note, self.areas)

    def rating_table(self) -> HTML:
        rows = self.ratings
        note = (
            f"Spearman's correlation with the ratings, overall and as a mean within constructions. {cell_sizes(rows)}"
        )
        return show(spread(rows, ["model", "language"], "construction", ".2f"), "ratings", note, rows)

    def check(self) -> None:
        claim((self.english_areas(NEEDS)["estimate"] > 0.5).all(), "AUC is above chance where a relation is needed")
        claim((self.english_areas(RULES_OUT)["estimate"] < 0.5).all(), "and below chance in the other constructions")
        means = of_book(self.stored.mean_areas).query("prompt == @NO_PROMPT")
        claim((means["low"] < 0.5).all(), "over all ten, plain probability is not above chance")
        overall, within = (self.english_ratings(how)["estimate"] for how in ("overall", "within"))
        claim((within < overall).all(), "the correlation with ratings is lower within a construction")
