"""The four results of the front page and the closing chapter: their numbers, and the checks behind their sentences."""

import pandas as pd

from psycholing.overview.phenomena import Phenomena
from psycholing.report.comparison import FREQUENCY, SHORT_CONTEXT
from psycholing.report.models import BOOK, LADDERS
from psycholing.report.tables import claim
from psycholing.studies.consequences import chapter as consequences
from psycholing.studies.consequences.analysis import PLAIN
from psycholing.studies.garden_paths import chapter as garden_paths
from psycholing.studies.garden_paths.chapter.effects import GARDEN_PATHS
from psycholing.studies.pretens.chapter.baselines import COMMONER_NOUN
from psycholing.studies.scoring_choices.chapter.fresh import Fresh
from psycholing.studies.scoring_choices.chapter.moves import BLIMP

CATEGORY = "Category and member"


class Results:
    def __init__(self) -> None:
        self.tests = Phenomena()
        self.fresh = Fresh()
        self._effects = consequences.Findings().effects
        self._garden_paths = garden_paths.Findings().people

    @property
    def two_words(self) -> float:
        """On BLiMP."""
        return self.tests[BLIMP].score(SHORT_CONTEXT).estimate

    @property
    def commoner_noun(self) -> float:
        return self.tests[CATEGORY].score(COMMONER_NOUN).estimate

    @property
    def kept_by_full_stop(self) -> pd.DataFrame:
        """The share of an event's effect, in each wording."""
        return self._effects.across_wordings(PLAIN, of="one sentence")

    @property
    def kept_with_another_thing(self) -> pd.DataFrame:
        return self._effects.across_wordings("another thing")

    @property
    def garden_path_shares(self) -> pd.DataFrame:
        """Of people's slowdown, for each model and each of the benchmark's garden paths."""
        return self._garden_paths.shares.query(f"variant == 'published' and construction in {GARDEN_PATHS}")

    def check(self) -> None:
        """The chapters check their own findings. These are what the summary pages say besides."""
        tests = self.tests
        for name in tests.headlines:
            claim(set(BOOK) <= set(tests[name].models), f"all the models have a score on {name}")
        for rival in (FREQUENCY, SHORT_CONTEXT):
            claim(tests[BLIMP].ahead_of(rival) == BOOK, f"on BLiMP, all the models beat {rival}")
        claim((tests.scores(CATEGORY)["estimate"] <= self.commoner_noun).sum() == 5, "a rule matches five models")
        below = tests.scores("Subject relatives")["high"] < 1 / 2
        claim(below.all(), "on subject relatives, every model is far below chance")
        for_all = {name for name in tests.headlines if tests[name].gaining() == list(LADDERS)}
        of_meaning = {"Words that fit the verb", CATEGORY, "Impossible stories", "Object relatives"}
        claim(for_all == of_meaning, "all three families gain on just these four tests")
        claim(not tests["Reading times"].gaining(), "no family clearly gains on reading times")
        claim(tests["Reading times"].losing() == ["SmolLM2"], "only SmolLM2 clearly loses on them")
