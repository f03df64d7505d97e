"""Does a larger model get more pairs right?"""

from dataclasses import dataclass

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.headline import Headline, plot_by_size, size_table
from psycholing.report.tables import claim, show_table
from psycholing.runs.store import model_sizes
from psycholing.studies.blimp.analysis import TEST
from psycholing.studies.blimp.chapter.stored import Stored

# Each family's largest model, and the smallest that it doesn't clearly beat.
LEVEL = {"GPT-2 large": "GPT-2", "Pythia-1.4B": "Pythia-410M", "SmolLM2-1.7B": "SmolLM2-135M"}


@dataclass(frozen=True)
class Size:
    stored: Stored

    @property
    def headline(self) -> Headline:
        return TEST.headline(self.stored.sample)

    def plot(self) -> Figure:
        return plot_by_size([self.headline], model_sizes())

    def last_step(self, largest: str) -> stats.Estimate:
        """In points."""
        return self.stored.sample.difference(largest, LEVEL[largest]).times(100)

    def table(self) -> HTML:
        paradigms = len(self.stored.paradigms)
        note = f"The larger model less the smaller, in points, with 95% t intervals over the {paradigms} paradigms."
        return size_table({"Gain": self.stored.sample}, "blimp_size", note)

    def all_scored_table(self) -> HTML:
        outcomes, accuracy = self.stored.outcomes, self.stored.all_scored.scores()
        ties = (outcomes["outcome"] == "tie").groupby(outcomes["model"]).sum()
        columns = {
            "Model": accuracy["model"],
            "Pairs scored": formatted(accuracy["n"], ","),
            "Correct": formatted(accuracy, ".1%"),
            "Ties": formatted(accuracy["model"].map(ties), ","),
        }
        note = "With 95% Wilson intervals over pairs. A tie is within 0.001 bits, and never counts as correct."
        return show_table(pd.DataFrame(columns), "blimp_all_scored", note, outcomes)

    def check(self) -> None:
        claim(self.stored.sample.gaining() == ["GPT-2", "Pythia"], "GPT-2 and Pythia clearly gain, and SmolLM2 doesn't")
        for largest, smaller in LEVEL.items():
            step = self.last_step(largest)
            claim(step.low < 0 < step.high < 2.5, f"{largest} is at most about two points above {smaller}")
