"""SyntaxGym's stored runs: all items under every convention, and the baselines."""

import json
from functools import cached_property

import numpy as np
import pandas as pd

from psycholing.report import stats
from psycholing.report.comparison import CHANCE, FREQUENCY, Comparison, with_two_words
from psycholing.runs.store import load_table
from psycholing.stimuli.formula import Formula, Term
from psycholing.studies.syntaxgym.analysis import (
    ITEM,
    counted,
    first_predictions,
    over_suites,
    recommended_passes,
    suite_mean,
)
from psycholing.studies.syntaxgym.items import circuit


def as_published(name: str) -> pd.DataFrame:
    """A table, signed with the published convention."""
    return load_table("syntaxgym", name, "published", {"bos": False, "boundary": False, "punctuation": "spaced"})


def as_recommended(name: str) -> pd.DataFrame:
    return load_table("syntaxgym", name, "published", {"bos": True, "boundary": False, "punctuation": "attached"})


def within_suites(rows: pd.DataFrame, value: str = "passed") -> Comparison:
    """With intervals that describe SyntaxGym's own score."""
    return Comparison(counted(rows), value, suite_mean, over=["suite"], item=ITEM)


class Stored:
    @cached_property
    def designs(self) -> pd.DataFrame:
        return as_published("designs").query("model == 'GPT-2'").set_index("suite", drop=False)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        return load_table("syntaxgym", "outcomes", "published")

    @cached_property
    def passes(self) -> pd.DataFrame:
        """Whether each `model` `passed` each item under each `convention`."""
        return first_predictions(self.outcomes)

    @cached_property
    def recommended(self) -> Comparison:
        """The models, chance and the baselines, on the items that count towards the overall score."""
        passes = recommended_passes(as_recommended("outcomes"))
        return over_suites(counted(passes)).beside(counted(self._rivals())).shared()

    @cached_property
    def by_suite(self) -> pd.DataFrame:
        """Accuracy under the `recommended` convention, with a column for each model and rival."""
        return self.recommended.rows.pivot_table("passed", "suite", "model")

    @cached_property
    def by_circuit(self) -> pd.DataFrame:
        return self.by_suite.groupby(circuit).mean()

    def _rivals(self) -> pd.DataFrame:
        scores = load_table("syntaxgym", "scores", "baselines")
        gpt2 = scores[scores["model"] == "GPT-2"]
        rivals = [
            gpt2.assign(model=CHANCE, surprisal=0.0),
            gpt2.assign(model=FREQUENCY, surprisal=gpt2["frequency_surprisal"]),
            with_two_words(scores).assign(surprisal=scores["short_context_surprisal"]),
        ]
        passes = {}
        for (model, suite), regions in pd.concat(rivals).groupby(["model", "suite"], sort=False):
            first_prediction = Formula(json.loads(self.designs["predictions"][suite])[0])
            passes[model, suite] = passes_with_coin(first_prediction, regions)
        return pd.concat(passes, names=["model", "suite"]).reset_index(name="passed")


def passes_with_coin(prediction: Formula, regions: pd.DataFrame, tosses: int = 2000) -> pd.Series:
    """For each item, how often the prediction holds when ties between its `regions` are broken at random.

    A baseline often gives two conditions the very same surprisal, and to fail it for that would flatter the models.
    Where all surprisals are equal, this is the level of chance.
    """
    wide = regions.pivot(index="item", columns=["condition", "region"], values="surprisal")
    random = np.random.default_rng(0)
    jittered = {Term(*cell): random.normal(bits, stats.TIE, (tosses, len(wide))) for cell, bits in wide.items()}
    return pd.Series(prediction.evaluate(jittered).mean(axis=0), index=wide.index)
