"""Does a larger model show more of the effect, and for which kinds of violation?"""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import cell, formatted
from psycholing.report.comparison import Comparison
from psycholing.report.headline import size_table
from psycholing.report.models import BOOK, LADDERS, of_book
from psycholing.report.tables import claim, spread
from psycholing.report.verdicts import Row, other_study
from psycholing.studies.selectional_restrictions import analysis
from psycholing.studies.selectional_restrictions.analysis import PAIR
from psycholing.studies.selectional_restrictions.chapter.stored import Stored, all_positive, show


@dataclass(frozen=True)
class Size:
    stored: Stored

    @property
    def over_kinds(self) -> Comparison:
        """With the five kinds as units: for restrictions in general."""
        return Comparison(self.stored.crossed, "right", stats.t_mean, over=["kind"], item=PAIR)

    @cached_property
    def weakest(self) -> stats.Estimate:
        """The gain in accuracy whose interval reaches lowest."""
        return min(map(self.stored.accuracy.gain, LADDERS), key=lambda gain: gain.low)

    @cached_property
    def by_kind(self) -> pd.DataFrame:
        return self.stored.accuracy.by("kind", Comparison.scores)

    def accuracy_for(self, kind: str) -> pd.DataFrame:
        return of_book(self.by_kind[self.by_kind["kind"] == kind])

    def table(self) -> HTML:
        columns = {
            "Gap in bits": Comparison(self.stored.crossed, "gap", stats.t_mean, over=["unit"], item=PAIR),
            "Points, over sets": self.stored.accuracy,
            "Points, over kinds": self.over_kinds,
            "Points, rated roles": self.stored.role_accuracy,
        }
        note = (
            "The gain in the gap, and in percentage points of pairs right, "
            "with 95% intervals: Student's over the crossed sets or their kinds, and a bootstrap over the roles' verbs."
        )
        return size_table(columns, "selection_size", note, specs=["+.1f"])

    def model_table(self) -> HTML:
        both_right = Comparison(analysis.crossed_sets(self.stored.crossed), "both_right", stats.wilson)
        columns = {
            "Model": both_right.models,
            "Gap in bits": formatted(self.stored.gap.scores(), ".1f"),
            "Pairs right": formatted(self.stored.accuracy.scores(), ".1%"),
            "Sets with both pairs right": formatted(both_right.scores(), ".0%"),
        }
        note = "The crossed sets, with 95% intervals over sets."
        return show(pd.DataFrame(columns), "selection_crossed", note, self.stored.scores)

    def kind_table(self) -> HTML:
        note = "Pairs right, with 95% intervals over sets: from a bootstrap or, at 100%, Wilson's wider one."
        return show(spread(self.by_kind, "model", "kind", ".0%"), "selection_by_kind", note, self.stored.scores)

    def scoreboard(self) -> list[Row]:
        words = "Larger models do better on these kinds of violation (ours: accuracy, in the family that gains least)"
        ours = cell(self.weakest.times(100), "+.1f", " points")
        return [Row(words, "no figure", ours, other_study(self.weakest, above=0), "selection-size")]

    def check(self) -> None:
        accuracy = self.stored.accuracy
        for model in BOOK:
            claim(model in accuracy.models and accuracy.score(model).low > 0.5, f"{model} prefers the word that fits")
        claim(accuracy.gaining() == list(LADDERS), "accuracy rises with size in all three families")
        claim(self.weakest.estimate == accuracy.gains()["estimate"].min(), "the least certain gain is the smallest")
        claim(self.over_kinds.gaining() == ["GPT-2", "Pythia"], "over kinds, only SmolLM2's gain is uncertain")
        claim(accuracy.score("SmolLM2-135M").low > accuracy.score("GPT-2").estimate, "SmolLM2-135M beats GPT-2")
        gap_by_kind = analysis.paired_tests(self.stored.crossed, ["kind", "model"], "gap")
        claim(all_positive(gap_by_kind), "the gap is significant for each model and kind")
        hardest = of_book(self.by_kind).groupby("kind")["estimate"].mean().idxmin()
        claim(hardest == "agent-instrument", "the agent-instrument sets are the hardest")
        berts = self.stored.scores.query("model == 'BERT' and set == 'crossed'")
        longer = analysis.gaps(berts.assign(surprisal=berts["tokens"]))["gap"] < 0
        claim(longer[~analysis.gaps(berts)["right"]].mean() > 0.5, "BERT mostly errs where the fitting word is split")
