"""The chapter on consequences: a module for each section, and `stored` for the runs that they all read."""

from psycholing.studies.consequences.chapter.controls import Controls
from psycholing.studies.consequences.chapter.frames import Frames
from psycholing.studies.consequences.chapter.predictions import Predictions
from psycholing.studies.consequences.chapter.stored import Effects


class Findings:
    def __init__(self) -> None:
        self.effects = Effects.stored()
        self.frames = Frames(self.effects)
        self.controls = Controls(self.effects)
        self.predictions = Predictions(self.effects)

    def check(self) -> None:
        """Fail the build if a finding of the chapter no longer holds."""
        for section in (self.frames, self.controls, self.predictions):
            section.check()
