"""The chapter on PreTENS: a module for each section, and `stored` for the runs that several read."""

from psycholing.report.headline import Headline
from psycholing.report.verdicts import Row
from psycholing.studies.pretens.analysis.pairs import TEST
from psycholing.studies.pretens.chapter.baselines import Baselines
from psycholing.studies.pretens.chapter.disagreement import Disagreement
from psycholing.studies.pretens.chapter.foils import Controls, Foils
from psycholing.studies.pretens.chapter.matched import Matched
from psycholing.studies.pretens.chapter.replication import Replication
from psycholing.studies.pretens.chapter.single import Single
from psycholing.studies.pretens.chapter.stored import Stored
from psycholing.studies.pretens.chapter.trained import Trained
from psycholing.studies.pretens.chapter.unrelated import Unrelated


class Findings:
    def __init__(self) -> None:
        self.stored = Stored()
        self.replication = Replication(self.stored)
        self.matched = Matched(self.stored)
        self.baselines = Baselines(self.stored)
        self.foils = Foils(self.stored)
        self.controls = Controls()
        self.disagreement = Disagreement(self.stored)
        self.single = Single(self.stored)
        self.unrelated = Unrelated()
        self.trained = Trained(self.stored)

    def check(self) -> None:
        """Fail the build if a finding of the chapter no longer holds."""
        on_pairs = (self.matched, self.baselines, self.foils, self.controls, self.disagreement)
        for section in (self.replication, *on_pairs, self.single, self.unrelated, self.trained):
            section.check()

    def headlines(self) -> list[Headline]:
        return [TEST.headline(self.baselines.with_rivals.shared())]

    def scoreboard(self) -> list[Row]:
        return [*self.replication.scoreboard(), self.trained.verdict()]
