"""How much of a score is down to the start token, to punctuation and to the boundary correction?"""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import Comparison
from psycholing.report.models import BOOK, of_book
from psycholing.report.style import plot_estimates
from psycholing.report.tables import claim, show_table, spread
from psycholing.runs.store import load_table
from psycholing.studies.syntaxgym.analysis import RECOMMENDED, counted
from psycholing.studies.syntaxgym.chapter.stored import Stored, within_suites
from psycholing.studies.syntaxgym.items import SENTENCE, examples

WITHOUT_BOS, WITH_BOS = "without the start token", "with it"
_CHANGES = {"bos": "start token", "attached": "attached punctuation", "corrected": "boundary correction"}
_HEADINGS = {
    "model": "Model",
    "published": "As published",
    "bos": "Start token",
    "attached": "Attached",
    "corrected": "Corrected",
    "bos_attached": "Start token, attached",
    "bos_corrected": "Start token, corrected",
    "attached_corrected": "Attached, corrected",
    "bos_attached_corrected": "All three",
}


@dataclass(frozen=True)
class Conventions:
    stored: Stored

    @cached_property
    def overall(self) -> pd.DataFrame:
        """The overall score of each `model` under each `convention`."""
        return within_suites(self.stored.passes).by("convention", Comparison.scores)

    @cached_property
    def levels(self) -> pd.DataFrame:
        """`overall` for the book's models, with a column for each convention."""
        return self.overall.pivot(index="model", columns="convention", values="estimate").loc[BOOK]

    def best_to_worst(self, convention: str) -> float:
        """The points between the best and the worst of the book's models."""
        return 100 * (self.levels[convention].max() - self.levels[convention].min())

    def short_of_best(self, convention: str) -> float:
        """The most points by which a model misses its score under the convention that suits it best."""
        return 100 * (self.levels.max(axis="columns") - self.levels[convention]).max()

    @cached_property
    def points(self) -> pd.DataFrame:
        """For each model and counted item, the points that each single change of convention wins: -100, 0 or 100."""
        first = counted(self.stored.outcomes).query("prediction == 1")
        won = first[list(_CHANGES)].astype(int).sub(first["published"], axis="index")
        return first[["model", "suite"]].join(100 * won)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """By model of the book: what each change does to its overall score, in points."""
        return of_book(self.points).groupby(["model", "suite"]).mean().groupby("model").mean()

    @property
    def largest_bos_effect(self) -> float:
        return float(self.effects["bos"].max())

    @cached_property
    def by_suite(self) -> pd.DataFrame:
        """The `points` as a mean over the book's models."""
        return of_book(self.points).groupby("suite")[list(_CHANGES)].mean()

    def bos_by_suite(self, *, first_word_varies: bool) -> pd.Series:
        """The effect of BOS on the suites whose conditions differ in their first word, or on the others."""
        return self.by_suite["bos"][self.stored.designs["first_word_varies"] == first_word_varies]

    @cached_property
    def licensing(self) -> pd.DataFrame:
        """The bits by which an opening "No" lowers the surprisal of "any" or "ever", by `model` and `start`."""
        starts = {"published_surprisal": WITHOUT_BOS, "bos_surprisal": WITH_BOS}
        scores = load_table("syntaxgym", "scores", "published").rename(columns=starts)
        npi = scores[scores["suite"].str.startswith("npi")]
        bits = npi.melt(["model", *SENTENCE], list(starts.values()), "start", "bits")
        by_condition = bits.pivot_table("bits", ["model", "start", "suite", "item"], "condition", sort=False)
        # A condition is named for the polarity of the subject's determiner, then of the relative clause's.
        effect = by_condition["pos_pos"] - by_condition["neg_pos"]
        return stats.by(effect.reset_index(name="bits"), ["model", "start"], stats.mean, "bits", "item")

    def licensing_in(self, model: str, start: str) -> float:
        return stats.pick(self.licensing, model=model, start=start).estimate

    def plot(self) -> Figure:
        changes = self.points.rename(columns=_CHANGES).melt(["model", "suite"], var_name="change")
        effects = within_suites(changes, "value").by("change", Comparison.scores)
        label = "Change in the overall score (points)"
        return plot_estimates(effects, label, series="change", baselines={"no change": 0})

    def licensing_plot(self) -> Figure:
        label = "Drop in surprisal when “No” replaces “The” (bits)"
        return plot_estimates(self.licensing, label, series="start", baselines={"no effect": 0})

    def table(self) -> HTML:
        table = spread(self.overall, "model", "convention", ".1%").rename(columns=_HEADINGS)
        note = "The overall score under each convention, with 95% intervals from resampling each suite's items."
        return show_table(table, "syntaxgym_conventions", note, self.stored.outcomes)

    def bos_table(self) -> HTML:
        suites = self.by_suite["bos"].sort_values(ascending=False).index
        varies = self.stored.designs["first_word_varies"].map({True: "yes", False: "no"})
        table = pd.DataFrame({"Suite": examples()["name"], "First word varies": varies}).loc[suites]
        for model, points in self.points.pivot_table("bos", "suite", "model", sort=False).items():
            table[model] = formatted(points[suites], "+.0f")
        note = "The points that the start token adds to each suite's accuracy. One item is worth 2.5 to 5 points."
        return show_table(table, "syntaxgym_start_token", note, self.stored.outcomes)

    def check(self) -> None:
        self._check_single_changes()
        self._check_spread()
        self._check_where_changes_help()

    def _check_single_changes(self) -> None:
        bos, attached = self.effects["bos"], self.effects["attached"]
        claim(bos.max() > 15, "BOS is worth over 15 points to one model")
        claim(bos.idxmax() == "Pythia-70M", "BOS helps Pythia-70M most")
        claim((bos[["Pythia-1.4B", "SmolLM2-1.7B"]].round() == -2).all(), "BOS costs the two largest about two points")
        claim(bos.max() > 100 * self.stored.recommended.gains()["estimate"].max(), "BOS can matter as much as size")
        claim(attached.min() > 0 and round(attached.max()) == 6, "attaching punctuation adds up to six points")
        claim(self.effects["corrected"].abs().max() < 2, "the boundary correction moves a score by under two points")

    def _check_spread(self) -> None:
        claim(self.short_of_best(RECOMMENDED) < 5, "BOS with attached punctuation is near each model's best")
        narrowing = self.best_to_worst(RECOMMENDED) / self.best_to_worst("published")
        claim(narrowing < 0.6, "BOS and attached punctuation about halve the spread")

    def _check_where_changes_help(self) -> None:
        varying = stats.t_mean(self.bos_by_suite(first_word_varies=True))
        constant = stats.t_mean(self.bos_by_suite(first_word_varies=False))
        large, clear = varying.estimate > 3 * constant.estimate > 0, stats.difference(varying, constant).low > 0
        claim(large and clear, "BOS helps most where the conditions differ in their first word")
        most_helped = self.by_suite["attached"].nlargest(4).index
        claim(most_helped.str.startswith("subordination").all(), "attaching helps the subordination suites")
        for model in ("DistilGPT-2", "Pythia-70M"):
            stronger = self.licensing_in(model, WITH_BOS) > 2 * self.licensing_in(model, WITHOUT_BOS)
            claim(stronger, f"BOS strengthens licensing in {model}")
        agreement = self.points[self.points["suite"].str.startswith(("number", "reflexive"))]
        pythias = agreement.groupby("model")["bos"].mean()[["Pythia-70M", "Pythia-160M"]]
        claim((pythias > 10).all(), "BOS helps the Pythias on agreement and reflexives")
