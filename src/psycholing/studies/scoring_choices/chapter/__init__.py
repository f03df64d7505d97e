"""The chapter on scoring choices: a module for each section, and `stored` for what they all read."""

from collections.abc import Mapping

from psycholing.report.headline import Headline
from psycholing.studies.scoring_choices.chapter.controls import Controls
from psycholing.studies.scoring_choices.chapter.fresh import Fresh, Harder
from psycholing.studies.scoring_choices.chapter.moves import Moves
from psycholing.studies.scoring_choices.chapter.predictions import Predictions


class Findings:
    def __init__(self, headlines: Mapping[str, Headline]) -> None:
        """`headlines` are the front page's panels, which have every size of model and the shortcuts."""
        self.moves = Moves.stored(headlines)
        self.fresh = Fresh()
        self.harder = Harder()
        self.controls = Controls()
        self.predictions = Predictions(self.moves, self.fresh)

    def check(self) -> None:
        """Fail the build if a finding of the chapter no longer holds."""
        for section in (self.moves, self.fresh, self.harder, self.controls, self.predictions):
            section.check()
