"""The models against guessing, word frequency and two words of context."""

from dataclasses import dataclass

import pandas as pd
from IPython.display import HTML

from psycholing.report.cells import formatted
from psycholing.report.comparison import CHANCE, FREQUENCY, SHORT_CONTEXT
from psycholing.report.models import BOOK
from psycholing.report.tables import claim, show_table
from psycholing.studies.syntaxgym.chapter.stored import Stored


@dataclass(frozen=True)
class Baselines:
    stored: Stored

    def table(self) -> HTML:
        scores = self.stored.recommended.scores()
        table = pd.DataFrame({"Model": scores["model"], "Overall score": formatted(scores, ".1%")})
        for circuit, accuracy in self.stored.by_circuit.iterrows():
            table[circuit] = formatted(accuracy[table["Model"]], ".0%")
        note = "With 95% t intervals over suites. A circuit's figure is the mean of its suites."
        return show_table(table, "syntaxgym_scores", note, self.stored.recommended.rows)

    def check(self) -> None:
        scores, by_suite = self.stored.recommended, self.stored.by_suite
        for model in BOOK:
            claim(scores.difference(model, SHORT_CONTEXT).low > 0.3, f"{model} is far above two words of context")
        for baseline in (FREQUENCY, SHORT_CONTEXT):
            claim(scores.difference(baseline, CHANCE).estimate < 0, f"{baseline} doesn't beat chance")
            claim(self.stored.by_circuit[baseline]["Agreement"] == 0, f"{baseline} fails every item of agreement")
        solved = by_suite.index[by_suite[SHORT_CONTEXT] > 0.8]
        claim(solved.tolist() == ["cleft"], "two words nearly solve just one suite, the short cleft sentences")
