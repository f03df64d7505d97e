"""The predictions of `builtin/predictions.md`, judged on all the sets and on those that passed the blind reading."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.models import LADDERS
from psycholing.report.tables import claim, show_table
from psycholing.studies.consequences.analysis import PLAIN
from psycholing.studies.consequences.chapter.stored import Effects
from psycholing.studies.consequences.items import WORDINGS


def judged(effects: Effects) -> dict[str, bool]:
    plain = effects.plain_scores()
    full_stop = effects.across_wordings(PLAIN, of="one sentence")
    another, denied = effects.across_wordings("another thing"), effects.across_wordings("denied")
    recent = all(effects.mean("another thing", "recency", wording).low > 0 for wording in WORDINGS)
    gaining = [effects.compared(frame).gaining() for frame in (PLAIN, "another thing")]
    apart = stats.t_mean(effects.by_set("set apart")["bits"] - effects.by_set("another thing")["bits"])
    return {
        "1. Every model has an effect in two sentences, in every wording": (plain["low"] > 0).all(),
        "2. A full stop keeps over three quarters, in every wording": (full_stop["low"] > 3 / 4).all(),
        "3. Three sentences between keep over half": effects.kept("three between").low > 1 / 2,
        "4a. Another thing keeps under half, in every wording": (another["high"] < 1 / 2).all(),
        "4b. The event that is told last counts for more, in every wording": recent,
        "5. A denial keeps some, but under three quarters, in every wording": (
            (denied["low"] > 0) & (denied["high"] < 3 / 4)
        ).all(),
        "6. Undoing keeps under a quarter": effects.kept("undone").high < 1 / 4,
        "7. Each family gains with size, in two sentences and with another thing": gaining == [list(LADDERS)] * 2,
        "8. Noticing the other thing keeps over three quarters": effects.kept("other noticed").low > 3 / 4,
        "9. An event on the wrong thing keeps over half": effects.kept("wrong thing").low > 1 / 2,
        "10. An event that almost happens keeps over half": effects.kept("almost").low > 1 / 2,
        "11. A rival event that is set apart keeps more than one in the same sentence": apart.low > 0,
    }


@dataclass(frozen=True)
class Predictions:
    effects: Effects

    @cached_property
    def held(self) -> pd.DataFrame:
        return pd.DataFrame({"All sets": judged(self.effects), "Passed sets": judged(self.effects.passed())})

    def table(self) -> HTML:
        table = self.held.map({True: "held", False: "failed"}.get).reset_index(names="Prediction")
        note = "A prediction holds only if its whole 95% interval agrees. Shares are in the mean of the book's models."
        return show_table(table, "consequences_predictions", note, self.effects.rows)

    def failed(self, sets: str) -> set[str]:
        """Their numbers."""
        return {name.partition(".")[0] for name in self.held.index[~self.held[sets]]}

    def check(self) -> None:
        claim(self.failed("All sets") == {"7", "8", "9", "10"}, "the predictions on size and on three controls fail")
        claim(self.failed("Passed sets") == self.failed("All sets") | {"1"}, "on the passed sets, the first fails too")
        plain = self.effects.passed().plain_scores()
        claim((plain["low"] <= 0).sum() == 1, "it does so for one model in one wording")
