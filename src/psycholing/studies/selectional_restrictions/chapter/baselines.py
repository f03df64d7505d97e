"""How much of the effect is left with word frequency alone, or with only the last words of a context?"""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.designs.baselines import frequency_surprisal
from psycholing.report import comparison, stats
from psycholing.report.comparison import Comparison, with_two_words
from psycholing.report.headline import Headline
from psycholing.report.models import BOOK, of_book
from psycholing.report.style import plot_estimates
from psycholing.report.tables import claim, spread
from psycholing.studies.selectional_restrictions.analysis import (
    NO_CONTEXT,
    PAIR,
    TEST,
    TWO_WORDS,
    WHOLE,
    gaps_by_context,
)
from psycholing.studies.selectional_restrictions.chapter.stored import MASKED, Stored, mean_of, show
from psycholing.studies.selectional_restrictions.items import CUTS, FREQUENCY, KEYS, load_items


def beyond_two_words(pairs: pd.DataFrame) -> stats.Estimate:
    """The points that the whole context adds to two words, as a mean over the models among `gaps_by_context`."""
    keys = ["reader", "kind", *PAIR]
    contexts = pairs.rename(columns={"model": "reader", "context": "model"}).sort_values(keys)
    return Comparison(contexts, "credit", stats.mean, ["unit"], keys).difference(WHOLE, TWO_WORDS).times(100)


def by_kind(pairs: pd.DataFrame) -> pd.DataFrame:
    """The mean accuracy of the book's models among `gaps_by_context`, with intervals over units."""
    return stats.by(of_book(pairs[pairs["context"] != "1 word"]), ["kind", "context"], stats.mean, "credit", "unit")


def plot_kinds(shares: pd.DataFrame) -> Figure:
    return plot_estimates(shares, "Pairs right", row="kind", series="context", baselines={"chance": 0.5}, percent=True)


@dataclass(frozen=True)
class Baselines:
    stored: Stored

    @cached_property
    def crossed(self) -> pd.DataFrame:
        """A row for each causal model, `context` and pair of the crossed sets."""
        items = load_items("builtin")
        # From the words themselves: it is the same for every model, and not every run has stored it.
        frequency = items[KEYS].assign(**{FREQUENCY: frequency_surprisal(items["target"])})
        scores = self.stored.scores.query("set == 'crossed'").dropna(subset=list(CUTS))
        return gaps_by_context(scores.drop(columns=FREQUENCY, errors="ignore").merge(frequency))

    @cached_property
    def headline(self) -> Headline:
        gpt2 = self.crossed.query("model == 'GPT-2'").assign(right=lambda pairs: pairs["credit"])
        frequency = gpt2[gpt2["context"] == NO_CONTEXT].assign(model=comparison.FREQUENCY)
        rivals = pd.concat([frequency, with_two_words(gpt2[gpt2["context"] == TWO_WORDS])])
        unmasked = ~self.stored.crossed["model"].isin(MASKED)  # No other panel of the front page has those.
        return TEST.headline(self.stored.accuracy.where(unmasked).beside(rivals))

    @cached_property
    def by_model(self) -> pd.DataFrame:
        return mean_of(self.crossed, "credit").by("context", Comparison.scores)

    @cached_property
    def by_kind(self) -> pd.DataFrame:
        return by_kind(self.crossed)

    def share(self, context: str, kind: str | None = None) -> float:
        """As a mean over the book's models, on one kind or on all."""
        shares = self.by_kind[self.by_kind["context"] == context].set_index("kind")["estimate"]
        return float(shares[kind] if kind else shares.mean())  # The kinds are equal in size.

    def plot(self) -> Figure:
        whole = self.stored.accuracy.scores().assign(context=WHOLE)
        rows = pd.concat([whole, self.by_model[self.by_model["context"] == TWO_WORDS]])
        frequency = {NO_CONTEXT: self.headline.rivals[comparison.FREQUENCY]}
        return plot_estimates(rows, "Pairs right", series="context", baselines=frequency, percent=True)

    def table(self) -> HTML:
        note = "Crossed pairs right, with a tie counted as half. 95% intervals over sets."
        return show(spread(self.by_model, "model", "context", ".0%"), "selection_context", note, self.stored.scores)

    def check(self) -> None:
        claim(self.headline.rivals[comparison.FREQUENCY] == 0.5, "word frequency is at chance")
        for model in BOOK:
            own = self.crossed[self.crossed["model"] == model]
            claim(beyond_two_words(own).low > 0, f"{model} beats its own two-word baseline")
        leads = self.by_kind.pivot(index="kind", columns="context", values="estimate") - 0.5
        mostly_near = leads.index[leads[TWO_WORDS] > leads[WHOLE] / 2]
        claim(set(mostly_near) == {"verb-object", "animacy"}, "two words give most of the effect in just two kinds")
        instruments = of_book(self.crossed.query("kind == 'instrument'"))
        claim(beyond_two_words(instruments).low > 0, "for instruments, words further back help")
