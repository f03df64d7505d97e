"""Our models beside the published ones, under the published convention."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import cell
from psycholing.report.comparison import Comparison
from psycholing.report.style import plot_estimates
from psycholing.report.tables import claim, show_table, spread
from psycholing.report.verdicts import Row, same_study
from psycholing.studies.syntaxgym.analysis import counted
from psycholing.studies.syntaxgym.chapter.stored import Stored, as_published, within_suites
from psycholing.studies.syntaxgym.items import circuit, examples


@dataclass(frozen=True)
class Replication:
    stored: Stored

    @cached_property
    def counts(self) -> pd.DataFrame:
        """By published model and suite. Only GPT-2 has a published twin to agree with."""
        return as_published("published").query("model == 'GPT-2'")

    @cached_property
    def agreement(self) -> dict[str, int]:
        """On how many `items` our GPT-2 has the `same` outcome as the published one."""
        return self.counts.query("published_model == 'GPT-2'")[["same", "items"]].sum().to_dict()

    @cached_property
    def ours(self) -> pd.DataFrame:
        return self.stored.passes.query("convention == 'published'")

    @cached_property
    def theirs(self) -> pd.DataFrame:
        """The `counts` as a row for each item, in no order, which is all that an interval needs."""
        rows = self.counts.loc[self.counts.index.repeat(self.counts["items"])]
        place_in_suite = rows.groupby(level=0).cumcount()
        passed = place_in_suite < rows["correct"]
        return rows[["suite"]].assign(model=rows["published_model"] + " (published)", passed=passed)

    @cached_property
    def overall(self) -> Comparison:
        return within_suites(self.ours).beside(counted(self.theirs), "published")

    def score(self, name: str) -> float:
        return self.overall.score(name).estimate

    def plot(self) -> Figure:
        return plot_estimates(self.overall.scores(), "Overall score", percent=True)

    def circuit_table(self) -> HTML:
        rows = self.overall.rows.assign(circuit=self.overall.rows["suite"].map(circuit))
        by_circuit = replace(self.overall, rows=rows).by("circuit", Comparison.scores)
        table = spread(by_circuit, "model", "circuit", ".0%").rename(columns={"model": "Model"})
        note = "Mean accuracy over each circuit's suites, with 95% intervals from resampling each suite's items."
        return show_table(table, "syntaxgym_circuits", note, self.counts)

    def suite_table(self) -> HTML:
        accuracy = stats.by(pd.concat([self.ours, self.theirs]), ["suite", "model"], stats.wilson, "passed")
        named = examples()["name"].reset_index(name="Suite").merge(accuracy)
        note = "Accuracy on each suite's first prediction, with 95% Wilson intervals."
        return show_table(spread(named, "Suite", "model", ".0%"), "syntaxgym_suites", note, self.counts)

    def scoreboard(self) -> list[Row]:
        same, items = self.agreement["same"], self.agreement["items"]
        theirs = cell(self.score("GPT-2 (published)"), ".1%")
        ours = cell(self.score("GPT-2"), ".1%", f"; the same outcome on {same} of {items} items")
        verdict = same_study(same, items)
        return [Row("GPT-2's overall score on SyntaxGym", theirs, ours, verdict, "syntaxgym-replication")]

    def check(self) -> None:
        claim(self.agreement["items"] == self.agreement["same"], "GPT-2 has the published outcome on every item")
        behind = self.score("GPT-2 XL (published)") - self.score("SmolLM2-135M")
        claim(abs(behind) < 0.01, "SmolLM2-135M is within a point of the published GPT-2 XL")
