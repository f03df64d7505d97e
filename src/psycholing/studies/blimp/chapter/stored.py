"""BLiMP's stored runs, whose samples differ in size."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from psycholing.report import stats
from psycholing.report.comparison import FREQUENCY, PEOPLE, Comparison, with_two_words
from psycholing.runs.store import find_runs, load_table
from psycholing.studies.blimp.analysis import TEST, over_paradigms, with_paradigms

CATEGORIES = {
    "anaphor_agreement": "Reflexive agreement",
    "argument_structure": "What verbs combine with",
    "binding": "What a reflexive refers to",
    "control_raising": "Words before “to”",
    "determiner_noun_agreement": "Determiner agreement",
    "ellipsis": "Omitted nouns",
    "filler_gap_dependency": "Fillers and gaps",
    "irregular_forms": "Irregular verb forms",
    "island_effects": "Islands",
    "npi_licensing": "Negative polarity",
    "quantifiers": "Quantifiers",
    "subject_verb_agreement": "Verb agreement",
}


@dataclass(frozen=True)
class Stored:
    """`outcomes` and `baselines` have a row for each `model` and pair, with `correct` and its paradigm's columns."""

    outcomes: pd.DataFrame
    baselines: pd.DataFrame
    masked: list[str]

    @classmethod
    def load(cls) -> Self:
        paradigms = load_table("blimp", "paradigms", "published")
        baselines = with_paradigms(load_table("blimp", "baselines", "baselines"), paradigms)
        by_frequency = baselines["baseline"] == "word frequency"  # It is the same in every run.
        frequency = baselines[by_frequency].assign(model=FREQUENCY).drop_duplicates("item")
        return cls(
            TEST.stored().rows.replace({"category": CATEGORIES}),
            pd.concat([frequency, with_two_words(baselines[~by_frequency])]).replace({"category": CATEGORIES}),
            masked=[run.label for run in find_runs("blimp", "published") if run.settings["pll"]],
        )

    @cached_property
    def paradigms(self) -> pd.DataFrame:
        """Each one's `category`, and the published accuracies of `people` and `gpt2_large`."""
        return self.outcomes.groupby("paradigm", sort=False)[["category", "people", "gpt2_large"]].first()

    @cached_property
    def sample(self) -> Comparison:
        """The causal models and their rivals, on the pairs that all of them scored."""
        causal = over_paradigms(self.outcomes[~self.outcomes["model"].isin(self.masked)])
        pairs = self.baselines.drop_duplicates("item")
        people = pairs.assign(model=PEOPLE, correct=pairs["people"], outcome=None)  # Their paradigm's accuracy.
        return causal.beside(self.baselines).beside(people, "published").shared()

    @cached_property
    def all_scored(self) -> Comparison:
        """Each model on all the pairs that it scored. That estimates its score on BLiMP, so the units are pairs."""
        return Comparison(self.outcomes, "correct", stats.wilson)

    def per_paradigm(self, model: str) -> int:
        return self.all_scored.score(model).n // len(self.paradigms)
