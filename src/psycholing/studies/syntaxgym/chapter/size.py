"""Does a larger model pass more items?"""

from dataclasses import dataclass
from functools import cached_property

from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.report.headline import Headline, plot_by_size, size_table
from psycholing.report.models import of_book
from psycholing.report.tables import claim
from psycholing.runs.store import model_sizes
from psycholing.studies.syntaxgym.analysis import TEST, counted, over_suites
from psycholing.studies.syntaxgym.chapter.stored import Stored
from psycholing.studies.syntaxgym.items import circuit


@dataclass(frozen=True)
class Size:
    stored: Stored

    @property
    def headline(self) -> Headline:
        return TEST.headline(self.stored.recommended)

    @cached_property
    def over_circuits(self) -> Comparison:
        rows = self.stored.by_circuit[self.stored.recommended.models].melt(ignore_index=False).reset_index(names="item")
        return Comparison(rows, "value", stats.t_mean)

    @cached_property
    def as_published(self) -> Comparison:
        return over_suites(counted(self.stored.passes)).where(convention="published")

    def plot(self) -> Figure:
        return plot_by_size([self.headline], model_sizes())

    def table(self) -> HTML:
        columns = {"Recommended": self.stored.recommended, "As published": self.as_published}
        note = (
            "The largest model less the smallest, in points, with 95% t intervals over suites. "
            "The last column is under the recommended convention, and counts each circuit once."
        )
        return size_table(columns | {"Over circuits": self.over_circuits}, "syntaxgym_size", note)

    def check(self) -> None:
        overall = self.stored.recommended
        claim(overall.gaining() == ["GPT-2", "Pythia"], "GPT-2 and Pythia clearly gain from size, SmolLM2 not")
        claim(-0.05 < overall.gain("SmolLM2").estimate < 0, "the largest SmolLM2 scores a little lower")
        for family in overall.gaining():
            claim(
                self.as_published.gain(family).low > overall.gain(family).estimate, f"as published, {family} gains more"
            )
        claim(self.over_circuits.gaining() == ["Pythia"], "over circuits, only Pythia's gain is clear")
        claim(self.over_circuits.losing() == ["SmolLM2"], "and so is SmolLM2's loss")
        first, rest = overall.difference("GPT-2", "DistilGPT-2"), overall.difference("GPT-2 large", "GPT-2")
        claim(rest.low < 0 and first.estimate > 2 * rest.estimate, "most of GPT-2's gain comes from its first step")
        gains = self.stored.by_suite["GPT-2 large"] - self.stored.by_suite["DistilGPT-2"]
        claim(gains.groupby(circuit).sum()["Licensing"] > gains.sum() / 2, "and most from licensing")
        ranked = of_book(overall.scores()).sort_values("estimate")["model"].tolist()
        claim(set(ranked[:2]) == {"DistilGPT-2", "Pythia-70M"}, "the two smallest models do worst")
        claim(ranked[-1] != "SmolLM2-1.7B", "the largest model is not the best")
