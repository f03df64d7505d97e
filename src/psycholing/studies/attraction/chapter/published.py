"""Other people's stimuli: Cong et al.'s figures, the two kinds of attraction in every model, and people."""

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import cell, formatted
from psycholing.report.comparison import Comparison
from psycholing.report.models import BOOK, of_book
from psycholing.report.tables import claim, show_table, spread
from psycholing.runs.store import load_table
from psycholing.studies.attraction.analysis import PLURAL_VERB
from psycholing.studies.attraction.items.published import PEOPLE, RETRIEVAL, VIOLATIONS

# What each condition is, and GPT-2's mean surprisal at its verb in the files of Cong et al. (2023).
CONG = {
    (VIOLATIONS, "s"): ("a good sentence", 8.09),
    (VIOLATIONS, "a"): ("wrong number", 12.48),
    (VIOLATIONS, "b"): ("wrong number, with an attractor", 11.09),
    (VIOLATIONS, "c"): ("wrong meaning", 9.75),
    (VIOLATIONS, "d"): ("wrong meaning, with an attractor", 8.88),
    (RETRIEVAL, "a"): ("plausible object, with an attractor", 5.62),
    (RETRIEVAL, "b"): ("plausible object", 6.17),
    (RETRIEVAL, "c"): ("implausible object, with an attractor", 8.74),
    (RETRIEVAL, "d"): ("implausible object", 9.86),
}
# The condition without an attractor, and the one with.
ATTRACTIONS = {
    "Wrong number": (VIOLATIONS, "a", "b"),
    "Wrong meaning": (VIOLATIONS, "c", "d"),
    "Plausible object": (RETRIEVAL, "b", "a"),
    "Implausible object": (RETRIEVAL, "d", "c"),
}
HARDEST, CONDITIONS = "plural, fit", ["singular, unfit", "singular, fit", "plural, unfit", "plural, fit"]


class Published:
    def __init__(self) -> None:
        self.scores = load_table("attraction", "scores", "published")
        self.people = load_table("attraction", "people", "published").query("model == 'GPT-2'")
        as_cong = load_table("attraction", "scores", "no-bos").query("model == 'GPT-2'")
        per_token = as_cong.assign(bits=as_cong["surprisal"] / as_cong["tokens"])
        self.ours = per_token.groupby(["source", "condition"])["bits"].mean()

    @property
    def largest_gap(self) -> float:
        return max(abs(self.ours[condition] - published) for condition, (_, published) in CONG.items())

    def attraction(self, name: str) -> pd.DataFrame:
        """By model, the bits that the attractor takes off the verb's surprisal."""
        source, without, attracted = ATTRACTIONS[name]
        bits = self._by_condition(source)
        return _by_model(bits[without] - bits[attracted])

    def ease(self, measure: str) -> pd.DataFrame:
        """By model and item, a column for each of people's conditions: the verb's `"surprisal"` or `"margin"`."""
        bits = self._by_condition(PEOPLE)
        if measure == "surprisal":
            return bits[CONDITIONS]
        return pd.DataFrame({name: bits[name + PLURAL_VERB] - bits[name] for name in CONDITIONS})

    def agreeing(self, measure: str) -> int:
        """In how many of the book's models the hardest condition is people's."""
        means = self.ease(measure).groupby("model").mean().loc[BOOK]
        hardest = means.idxmax(axis="columns") if measure == "surprisal" else means.idxmin(axis="columns")
        return int((hardest == HARDEST).sum())

    def pooled(self, measure: str) -> pd.DataFrame:
        return self.ease(measure).loc[BOOK].groupby("item").mean()

    def cost_of_fit(self) -> stats.Estimate:
        """What a plural noun's fit takes off the margin, in the mean of the models."""
        margins = self.pooled("margin")
        return stats.t_mean(margins["plural, unfit"] - margins[HARDEST])

    def human(self, condition: str, measure: str = "accuracy", kind: str = "mean") -> stats.Estimate:
        return stats.pick(self.people, measure=measure, kind=kind, condition=condition)

    def match_table(self) -> HTML:
        rows = [
            (name.capitalize(), cell(bits, ".2f"), cell(self.ours[key], ".2f")) for key, (name, bits) in CONG.items()
        ]
        table = pd.DataFrame(rows, columns=["Condition", "Published by Cong et al. (2023)", "Ours"])
        return show_table(
            table, "cong_match", "GPT-2's mean surprisal per token of the verb, in bits, with no start token."
        )

    def attraction_table(self) -> HTML:
        stacked = pd.concat(self.attraction(name).assign(test=name) for name in ATTRACTIONS)
        table = spread(stacked, "model", "test", "+.1f").rename(columns={"model": "Model"})
        note = "The bits that an attractor takes off the verb's surprisal, with 95% t intervals over items."
        return show_table(table, "published_attraction", note, self.scores)

    def people_table(self) -> HTML:
        table = pd.DataFrame({"Other noun": [name.capitalize() for name in CONDITIONS]})
        table["People's accuracy"] = [cell(self.human(name), ".0%") for name in CONDITIONS]
        table["People's rating"] = [cell(self.human(name, "rating"), ".1f") for name in CONDITIONS]
        for measure in ("surprisal", "margin"):
            means = pd.DataFrame([stats.t_mean(bits) for _, bits in self.pooled(measure).items()])
            table[f"Models' {measure}"] = formatted(means, ".1f")
        note = "Ratings run from 1 to 7. The models' figures are their mean, in bits. 95% t intervals over 16 items."
        return show_table(table, "attraction_people", note, self.scores)

    def check(self) -> None:
        claim(self.largest_gap < 0.1, "we match the published means")
        for name in ("Wrong number", "Wrong meaning", "Implausible object"):
            claim((of_book(self.attraction(name))["low"] > 0).all(), f"{name} is attracted in every model")
        for condition in CONDITIONS[:-1]:
            claim(self.human(condition, kind=f"above {HARDEST}").low > 0, f"people answer better after {condition}")
        claim(self.agreeing("margin") == len(BOOK) > 2 * self.agreeing("surprisal"), "only the margin agrees")

    def _by_condition(self, source: str) -> pd.DataFrame:
        rows = self.scores[self.scores["source"] == source]
        return rows.pivot(index=["model", "item"], columns="condition", values="surprisal")


def _by_model(bits: pd.Series) -> pd.DataFrame:
    return Comparison(bits.dropna().reset_index(name="bits"), "bits", stats.t_mean).scores()
