"""DTFit and EventsAdapt, scored as whole sentences."""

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
from psycholing.studies.selectional_restrictions.analysis import NO_CONTEXT, accuracy, gaps, gaps_by_context
from psycholing.studies.selectional_restrictions.chapter.baselines import beyond_two_words
from psycholing.studies.selectional_restrictions.chapter.stored import MASKED, mean_of, show, stored_scores

TESTED = [*BOOK, *MASKED]


def tested(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the book's causal and masked models."""
    return table[table["model"].isin(TESTED)]


class Published:
    @cached_property
    def scores(self) -> pd.DataFrame:
        return stored_scores("published")

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        return gaps(self.scores)

    @cached_property
    def dtfit(self) -> pd.DataFrame:
        return Comparison(self._pairs, "right", stats.wilson).where(set="dtfit").scores()

    def correlations(self, between: str) -> pd.DataFrame:
        """With people's ratings: of `sentences`, or of `gaps` within pairs."""
        table = load_table("selectional_restrictions", "correlations", "published")
        return table[table["between"] == between]

    @cached_property
    def both_voices(self) -> pd.DataFrame:
        return mean_of(self._pairs, "right").where(set="events").by("kind", Comparison.scores)

    def events(self, kind: str) -> pd.DataFrame:
        """The accuracy of each of the book's models, over both voices."""
        return tested(self.both_voices[self.both_voices["kind"] == kind]).set_index("model")

    @cached_property
    def passive_cost(self) -> stats.Estimate:
        """In points, on impossible events, averaged over the causal models."""
        impossible = of_book(self._pairs).query("kind == 'impossible'")
        voices = impossible.pivot_table("right", ["model", "item", "unit"], "frame").reset_index()
        return stats.mean(voices["active"] - voices["passive"], voices["unit"]).times(100)

    @cached_property
    def _baseline_scores(self) -> pd.DataFrame:
        return stored_scores("published-baselines").dropna(subset="last_2_surprisal")  # A masked model has none.

    @cached_property
    def _by_context(self) -> pd.DataFrame:
        return gaps_by_context(self._baseline_scores)

    def baseline(self, kind: str, context: str) -> float:
        """GPT-2's accuracy there, over both voices."""
        return mean_of(self._by_context, "credit").where(kind=kind, context=context).score("GPT-2").estimate

    def gain(self, kind: str) -> stats.Estimate:
        gpt2 = self._by_context.query("model == 'GPT-2'")
        return beyond_two_words(gpt2[gpt2["kind"] == kind])

    def plot(self) -> Figure:
        label = "Pairs with the plausible order preferred"
        return plot_estimates(self.both_voices, label, series="kind", baselines={"chance": 0.5}, percent=True)

    def dtfit_table(self) -> HTML:
        columns = {
            "Model": self.dtfit["model"],
            "Typical preferred": formatted(self.dtfit, ".1%"),
            "ρ, sentences": formatted(self.correlations("sentences"), ".2f"),
            "ρ, gaps within pairs": formatted(self.correlations("gaps"), ".2f"),
        }
        note = "DTFit. ρ is Spearman's correlation of log-probability with people's ratings. 95% intervals over pairs."
        return show_table(pd.DataFrame(columns), "selection_dtfit", note, self.scores)

    def voice_table(self) -> HTML:
        by_voice = stats.by(self._pairs.query("set == 'events'"), ["kind", "model", "frame"], accuracy, "right", "unit")
        note = "EventsAdapt pairs right in each voice. 95% intervals over items, with paraphrases drawn together."
        return show(spread(by_voice, ["model", "kind"], "frame", ".0%"), "selection_voices", note, self.scores)

    def baseline_table(self) -> HTML:
        shares = stats.by(self._by_context, ["model", "kind", "context"], stats.mean, "credit", "unit")
        table = spread(shares, ["kind", "model"], "context", ".0%")
        note = (
            "Whole sentences right, with a tie counted as half. The atypical pairs are DTFit. 95% intervals over items."
        )
        return show(table, "selection_published_baselines", note, self._baseline_scores)

    def check(self) -> None:
        claim(set(TESTED) <= set(self.dtfit["model"]), "all the models scored the published sets")
        frequency = self.baseline("atypical", NO_CONTEXT)
        claim((tested(self.dtfit)["low"] > frequency).all(), "the models prefer the typical object, beyond frequency")
        impossible, unlikely, reversible = map(self.events, ("impossible", "unlikely", "reversible"))
        claim((impossible["estimate"] > unlikely["high"]).all(), "impossible events are easier than unlikely ones")
        claim(reversible.eval("low <= 0.5 <= high").all(), "the reversible control is at chance")
        for kind in ("impossible", "unlikely"):
            claim(self.gain(kind).low < 0.1, f"on {kind} events, GPT-2 is not clearly above its two-word baseline")
        claim(self.gain("atypical").low > 0, "on DTFit, GPT-2 beats its two-word baseline")
        claim(self.passive_cost.low > 0, "the passive costs accuracy on impossible events")
