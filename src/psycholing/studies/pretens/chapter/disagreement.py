"""Why the prompts and the pairs disagree: the language, the pairing, and the asking."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.report.models import LADDERS, in_order, of_book
from psycholing.report.tables import claim
from psycholing.studies.pretens.analysis.pairs import balanced
from psycholing.studies.pretens.chapter.stored import Stored, above_chance, judged_pairs, plot_pairs

PLAIN, CLOZE, QUESTION = "plain probability", "15-shot cloze prompt", "yes/no question"
BASE, INSTRUCT = "SmolLM2-1.7B", "SmolLM2-1.7B-Instruct"
_METHODS = {"en-pairs": PLAIN, "en-pairs-cloze-15": CLOZE, "en-pairs-question": QUESTION}


@dataclass(frozen=True)
class Disagreement:
    stored: Stored

    @cached_property
    def other_languages(self) -> pd.DataFrame:
        pairs = self.stored.pairs
        return pairs.where(pairs.rows["language"] != "English").by("language", Comparison.scores)

    def scores_in(self, language: str) -> pd.DataFrame:
        return of_book(self.other_languages).query("language == @language")

    @cached_property
    def pairing(self) -> pd.DataFrame:
        """For each model, what the English sentences show when paired and when not, as means over constructions.

        `gap` is the mean advantage of a good sentence over its partner, and `spread` the standard deviation of
        the good sentences' log-probabilities. `unpaired` is the share of all good and bad couples that come out right.
        """
        rows = []
        for (model, _), part in of_book(self.stored.english.rows).groupby(["model", "construction"]):
            couples = part["good"].to_numpy()[:, None] > part["bad"].to_numpy()
            rows.append((model, part["gap"].mean(), part["good"].std(), part["right"].mean(), couples.mean()))
        return pd.DataFrame(rows, columns=["model", "gap", "spread", "paired", "unpaired"]).groupby("model").mean()

    @cached_property
    def asked(self) -> Comparison:
        """The models that were asked, by each `method`, on the sample of pairs that `BASE` was asked about."""
        rows = judged_pairs(*_METHODS)
        rows = rows.assign(method=rows["variant"].map(_METHODS))
        in_sample = rows["pair"].isin(rows.loc[(rows["model"] == BASE) & (rows["method"] == QUESTION), "pair"])
        was_asked = rows["model"].isin(rows.loc[rows["method"] != PLAIN, "model"])
        return balanced(rows[in_sample & was_asked])

    def accuracy(self, model: str, method: str) -> stats.Estimate:
        return self.asked.where(method=method).score(model)

    def loss(self, model: str, method: str) -> stats.Estimate:
        """The points of accuracy that a model loses when asked."""
        rows = self.asked.where(model=model).rows
        return balanced(rows.assign(model=rows["method"])).difference(PLAIN, method).times(100)

    def share_yes(self, model: str) -> float:
        """Of the sample's sentences, half of which make sense, those for which yes is likelier than no."""
        return float((self.asked.where(model=model, method=QUESTION).rows[["good", "bad"]].to_numpy() > 0).mean())

    def plot_languages(self) -> Figure:
        return plot_pairs(self.other_languages, "language")

    def plot_asking(self) -> Figure:
        scores = self.asked.by("method", Comparison.scores)
        scores = scores.sort_values("model", key=lambda models: models.map(in_order(models).index), kind="stable")
        return plot_pairs(scores, "method")

    def check(self) -> None:
        italian, french, pairing = self.scores_in("Italian"), self.scores_in("French"), self.pairing
        claim(italian["estimate"].max() < 2 / 3, "in Italian the models show little")
        claim(len(above_chance(italian)) == 4, "four are above chance there")
        claim(list(french.query("low > 0.7")["model"]) == ["Pythia-1.4B", BASE], "the two largest do well in French")
        claim(not {*above_chance(french)} & {*LADDERS["GPT-2"]}, "no GPT-2 is above chance there")
        claim((pairing["spread"] > pairing["gap"]).all(), "the nouns move probability more than their order does")
        claim((pairing["paired"] > pairing["unpaired"]).all(), "breaking up the pairs costs accuracy")
        for model in (BASE, INSTRUCT):
            claim(self.share_yes(model) > 0.9, f"{model} says yes to nearly every sentence")
            claim(self.accuracy(model, QUESTION).low > 0.5, f"the firmness of {model}'s answers is above chance")
        claim(self.loss(BASE, QUESTION).low > 0, "asking costs the base model accuracy")
        claim(self.loss("SmolLM2-360M", CLOZE).low > 0, "the source's prompt costs SmolLM2-360M accuracy")
