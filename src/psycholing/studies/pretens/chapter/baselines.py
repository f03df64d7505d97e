"""What scores on the English matched pairs without relating one noun to the other?"""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import FREQUENCY, Comparison, in_points, with_two_words
from psycholing.report.models import BOOK, SIX, of_book
from psycholing.report.tables import claim, spread
from psycholing.runs.store import load_table
from psycholing.studies.pretens.chapter.stored import OVER_CATEGORIES, SHORT, Stored, above_chance, plot_pairs, show

COMMONER_NOUN = "Commoner noun"


@dataclass(frozen=True)
class Baselines:
    stored: Stored

    @cached_property
    def with_rivals(self) -> Comparison:
        """`COMMONER_NOUN` knows what each construction wants, and takes the commoner noun for the category."""
        pairs = self.stored.two_words.where(model="GPT-2").rows
        by_frequency = pairs.assign(model=FREQUENCY, right=_frequency_credit(pairs["pair"]))
        by_rule = pairs.assign(model=COMMONER_NOUN, right=pairs["nouns"].map(self._category_is_commoner))
        return self.stored.english.beside(
            pd.concat([by_frequency, by_rule, with_two_words(self.stored.two_words.rows)])
        )

    @cached_property
    def commoner_noun(self) -> float:
        return self.with_rivals.score(COMMONER_NOUN).estimate

    @cached_property
    def beyond_two_words(self) -> pd.DataFrame:
        """The accuracy that each model gains from seeing the whole sentence."""
        models = [model for model in self.stored.two_words.models if model in self.stored.english.models]
        gains = [self.with_rivals.difference(model, f"{model}, two words") for model in models]
        return pd.DataFrame(gains).assign(model=models)

    @cached_property
    def misleading(self) -> Comparison:
        """On the pairs that `COMMONER_NOUN` gets wrong."""
        english = self.stored.english
        return english.where(~english.rows["nouns"].map(self._category_is_commoner))

    def plot(self) -> Figure:
        whole = self.stored.english.scores().assign(context="whole sentence")
        rows = pd.concat([whole, self.stored.two_words.scores().assign(context="2 words")])
        lines = {"word frequency": self.with_rivals.score(FREQUENCY).estimate, "commoner noun": self.commoner_noun}
        return plot_pairs(rows, "context", lines)

    def table(self) -> HTML:
        measures = {
            "all pairs": self.stored.english.scores(),
            "with two words of context": self.stored.two_words.scores(),
            "category not the commoner noun": self.misleading.scores(),
        }
        table = spread(pd.concat(measures, names=["measure"]).reset_index(), "model", "measure", ".1%")
        gains = pd.Series(formatted(in_points(self.beyond_two_words), "+.1f"), self.beyond_two_words["model"])
        table.insert(3, "gain from the whole sentence, in points", table["model"].map(gains))
        note = f"English pairs right, with the two orders weighted equally and {OVER_CATEGORIES}. A dash was not run."
        return show(table, "english", note, self.stored.english.rows)

    def check(self) -> None:
        claim((self.with_rivals.where(model=FREQUENCY).rows["right"] == 0.5).all(), "frequency ties on every pair")
        claim(of_book(self.stored.two_words.scores())["estimate"].max() < 0.6, "two words of context explain little")
        gaining = set(of_book(self.beyond_two_words).query("low > 0")["model"])
        claim(gaining == {*SIX, "SmolLM2-1.7B"}, "seven models beat their own two-word baselines")
        weaker = [model for model in BOOK if self.stored.english.score(model).estimate < self.commoner_noun]
        half = ["DistilGPT-2", "GPT-2", "Pythia-70M", "Pythia-160M", "Pythia-410M"]
        claim(weaker == half, "taking the commoner noun for the category beats five of the models")
        failing = {*BOOK} - {*above_chance(self.misleading.scores())}
        claim(failing == {"DistilGPT-2", "Pythia-70M"}, "all but the two smallest go by more than frequency")

    @cached_property
    def _category_is_commoner(self) -> pd.Series:
        """By `nouns`."""
        nouns = load_table("pretens", "nouns", SHORT).query("model == 'GPT-2'").set_index("nouns")
        return nouns["category_surprisal"] < nouns["member_surprisal"]


def _frequency_credit(pairs: pd.Series) -> pd.Series:
    """Whether word frequency alone gets each pair right, with a tie counted as a guess."""
    bits = load_table("pretens", "scores", SHORT).query("model == 'GPT-2'").set_index("item")["frequency_surprisal"]
    gap = pairs.map(lambda pair: bits[f"{pair}_bad"] - bits[f"{pair}_good"])
    return (gap > stats.TIE) + (gap.abs() <= stats.TIE) / 2
