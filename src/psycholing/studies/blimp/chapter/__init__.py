"""The chapter on BLiMP: a module for each section, and `stored` for the runs that they all read."""

from functools import cached_property

from psycholing.report.headline import Headline
from psycholing.report.verdicts import Row
from psycholing.studies.blimp.chapter.baselines import Baselines
from psycholing.studies.blimp.chapter.categories import Categories
from psycholing.studies.blimp.chapter.new_pairs import NewPairs
from psycholing.studies.blimp.chapter.pairs import Pairs
from psycholing.studies.blimp.chapter.replication import Replication
from psycholing.studies.blimp.chapter.size import Size
from psycholing.studies.blimp.chapter.stored import Stored


class Findings:
    def __init__(self, stored: Stored | None = None) -> None:
        self.stored = stored or Stored.load()
        self.replication = Replication(self.stored)
        self.baselines = Baselines(self.stored)
        self.size = Size(self.stored)
        self.categories = Categories(self.stored)
        self.pairs = Pairs(self.stored)

    @cached_property
    def new_pairs(self) -> NewPairs:
        return NewPairs()

    def check(self) -> None:
        """Fail the build if a finding of the chapter no longer holds."""
        for section in (self.replication, self.baselines, self.new_pairs, self.size, self.categories):
            section.check()

    def headlines(self) -> list[Headline]:
        return [self.size.headline]

    def scoreboard(self) -> list[Row]:
        return self.replication.scoreboard()
