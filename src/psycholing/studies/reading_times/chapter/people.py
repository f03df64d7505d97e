"""The models against people's own predictions: cloze, and ratings."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.report.models import BOOK, of_book
from psycholing.report.tables import claim
from psycholing.studies.reading_times.analysis.sentences import PEOPLE
from psycholing.studies.reading_times.chapter.stored import Sentences, by_response


@dataclass(frozen=True)
class People:
    sentences: Sentences

    @cached_property
    def leads(self) -> pd.DataFrame:
        """By `analysis`, `response`, `rival` and `model`: the model's gain less that of cloze or of the ratings."""
        return self.sentences.each_case(_leads)

    def against(self, rival: str) -> pd.DataFrame:
        return of_book(self.leads[self.leads["rival"] == rival])

    def false_win(self, analysis: str) -> stats.Estimate:
        """DistilGPT-2's lead over the ratings, on gaze duration."""
        return self.sentences.gains("gaze duration", analysis).difference("DistilGPT-2", "rating")

    def table(self) -> HTML:
        headings = {"model": "Model", "rival": "Less", "analysis": "Analysis"}
        return by_response(self.leads, headings, "reading_leads", "+.3f", self.sentences.rows)

    def check(self) -> None:
        claim(self.against("rating").query("low > 0").empty, "no model beats the ratings")
        over_cloze = self.against("cloze").query("low > 0")
        self_paced = len(over_cloze.query("response == 'self-paced reading' and analysis == 'spillover'"))
        claim(self_paced > len(BOOK) / 2, "most beat cloze on self-paced reading")
        claim(len(over_cloze) - self_paced <= 1, "and hardly anywhere else")
        cloze = self.sentences.gains("self-paced reading", "spillover").score("cloze")
        claim(cloze.low < 0, "there, cloze has no clear gain")
        beyond_people = self.sentences.each_case(_added_to_people, ["main"])
        claim((beyond_people["low"] < 0).all(), "no model clearly adds to cloze and ratings together")
        before, after = self.false_win("paper"), self.false_win("main")
        claim(after.low < 0 < before.low, "the second word explains DistilGPT-2's lead over the ratings")


def _leads(gains: Comparison) -> pd.DataFrame:
    return pd.concat(gains.leads(rival).assign(rival=rival) for rival in PEOPLE)


def _added_to_people(gains: Comparison) -> pd.DataFrame:
    """What each of the book's models adds to cloze and ratings together."""
    return replace(gains, rows=of_book(gains.rows).eval("gain = people_and_model - people")).scores()
