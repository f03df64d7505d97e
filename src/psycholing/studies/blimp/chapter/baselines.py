"""The models against word frequency, two words of context, and people."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import FREQUENCY, PEOPLE, SHORT_CONTEXT, Comparison, in_points
from psycholing.report.models import BOOK
from psycholing.report.tables import claim, show_table
from psycholing.studies.blimp.chapter.stored import Stored

MAJORITY_VOTE = 0.964  # People's aggregate agreement with the labels (Warstadt et al. 2020).


@dataclass(frozen=True)
class Baselines:
    stored: Stored

    @cached_property
    def frequency_by_paradigm(self) -> pd.Series:
        return self.stored.sample.where(model=FREQUENCY).rows.groupby("paradigm")["correct"].mean()

    @property
    def solved_by_frequency(self) -> pd.Index:
        """The paradigms in which word frequency gets every pair of the sample right."""
        return self.frequency_by_paradigm.index[self.frequency_by_paradigm == 1]

    @cached_property
    def misleading(self) -> Comparison:
        """The models on the pairs that neither baseline gets right."""
        sample, rows = self.stored.sample, self.stored.sample.rows
        solved = rows.loc[rows["model"].isin([FREQUENCY, SHORT_CONTEXT]) & (rows["outcome"] == "correct"), "item"]
        unsolved = sample.where(rows["model"].isin(sample.models) & ~rows["item"].isin(solved))
        return replace(unsolved, estimator=stats.mean)

    def table(self) -> HTML:
        sample = self.stored.sample
        table = pd.DataFrame({"Model": list(sample.roles), "Correct": formatted(sample.scores(), ".1%")})
        for heading, rival in {"Points above two words": SHORT_CONTEXT, "Points above people": PEOPLE}.items():
            table[heading] = pd.Series(formatted(in_points(sample.leads(rival)), "+.1f"))  # The models come first.
        note = f"On the same {sample.size:,} pairs, except for people, with 95% t intervals over paradigms."
        return show_table(table, "blimp_scores", note, sample.rows)

    def misleading_table(self) -> HTML:
        table = pd.DataFrame({"Model": self.misleading.models, "Correct": formatted(self.misleading.scores(), ".0%")})
        note = "On the pairs that neither baseline gets right, with 95% intervals from resampling paradigms."
        return show_table(table, "blimp_misleading", note, self.misleading.rows)

    def check(self) -> None:
        sample = self.stored.sample
        for baseline in (FREQUENCY, SHORT_CONTEXT):
            claim(sample.ahead_of(baseline) == BOOK, f"all the models beat the baseline {baseline}")
        claim(sample.behind(PEOPLE) == BOOK, "all the models trail people")
        claim(sample.score(FREQUENCY).low > 0.5, "word frequency is above chance")
        claim(abs(sample.score(SHORT_CONTEXT).estimate - 2 / 3) < 0.02, "two words pass two thirds of the pairs")
        two_words, whole = (sample.score(name).estimate - 1 / 2 for name in (SHORT_CONTEXT, "GPT-2"))
        claim(0.4 < two_words / whole < 0.6, "that is about half of GPT-2's lead over chance")
        claim("wh_vs_that_no_gap" in self.solved_by_frequency, "frequency prefers that to who")
        claim(self.frequency_by_paradigm["wh_vs_that_with_gap"] == 0, "and so fails where who is right")
        for model in BOOK:
            loss = sample.score(model).estimate - self.misleading.score(model).estimate
            claim(loss > 0.15, f"{model} does far worse on misleading pairs")
