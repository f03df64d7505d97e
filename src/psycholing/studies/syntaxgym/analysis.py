"""SyntaxGym under eight scoring conventions: from region scores to outcomes, and from outcomes to overall scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.runs.store import as_stored
from psycholing.runs.study import Tables
from psycholing.stimuli.suite import Suite
from psycholing.studies.syntaxgym.items import SENTENCE, UNCOUNTED, Parameters, Sample, designs, published_outcomes

ITEM = ["suite", "item"]


class Convention(NamedTuple):
    """How a way of scoring departs from the published one."""

    bos: bool = False  # The beginning-of-text token comes first.
    attached: bool = False  # No space comes before punctuation.
    corrected: bool = False  # A word pays for the space after it.


CONVENTIONS = {
    "published": Convention(),
    "bos": Convention(bos=True),
    "attached": Convention(attached=True),
    "corrected": Convention(corrected=True),
    "bos_attached": Convention(bos=True, attached=True),
    "bos_corrected": Convention(bos=True, corrected=True),
    "attached_corrected": Convention(attached=True, corrected=True),
    "bos_attached_corrected": Convention(bos=True, attached=True, corrected=True),
}
RECOMMENDED = "bos_attached"  # The convention that is closest to the text that the models were trained on.
BASELINES = ["frequency", "short_context"]  # A run keeps their scores and outcomes as it does a convention's.


def summarise(tables: Tables, sample: Sample, given: Parameters) -> Tables:
    """The suites' `designs`, our `outcomes` and, on the published suites, our agreement with the `published` models."""
    scores = as_stored(tables["scores"])
    summaries = {"designs": designs(sample.suites), "outcomes": outcomes(sample.suites, scores)}
    if given.all_conventions:
        profiles = tables["profiles"].set_index(SENTENCE)
        profiles.update(as_profiles(scores).set_index(SENTENCE))  # So that `verify` holds the two tables together.
        summaries["profiles"] = profiles.reset_index()
    if given.all_conventions and given.stimuli == "published":
        summaries["published"] = _against_published(summaries["outcomes"])
    return summaries


def outcomes(suites: Sequence[Suite], scores: pd.DataFrame) -> pd.DataFrame:
    """`suite, item, prediction`, and for each convention or baseline scored, whether the prediction holds.

    A prediction that needs text which the model can't read has no row.
    """
    scored = [name for name in [*CONVENTIONS, *BASELINES] if f"{name}_surprisal" in scores]
    tables = []
    for suite in suites:
        rows = scores[scores["suite"] == suite.name]
        judged = {name: suite.outcomes(rows.assign(surprisal=rows[f"{name}_surprisal"])) for name in scored}
        keys = judged[scored[0]][["suite", "item", "prediction"]]
        tables.append(keys.assign(**{name: table["passed"] for name, table in judged.items()}))
    return pd.concat(tables).dropna(ignore_index=True).astype(dict.fromkeys(scored, bool))


def first_predictions(outcomes: pd.DataFrame) -> pd.DataFrame:
    """A row for each item and `convention`, with `passed`. The published scores use a suite's first prediction."""
    first = outcomes[outcomes["prediction"] == 1].drop(columns="prediction")
    keys = [column for column in first if column not in [*CONVENTIONS, *BASELINES]]
    return first.melt(keys, var_name="convention", value_name="passed")


def counted(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the suites that make up the overall score."""
    return table[~table["suite"].isin(UNCOUNTED)]


def suite_mean(values: pd.Series, suites: pd.Series) -> stats.Estimate:
    """The mean over suites of each suite's mean, with a bootstrap over the items within each suite."""
    suite_size = suites.map(suites.value_counts())
    contributions = (values.astype(float) / suite_size / suites.nunique()).to_numpy()

    def total(drawn: NDArray[np.int64]) -> np.ndarray:
        return contributions[drawn].sum(axis=-1)

    return stats.bootstrap(total, len(contributions), resamples=2000, strata=suites, batched=True)


def as_profiles(scores: pd.DataFrame) -> pd.DataFrame:
    """As published, with a row for each sentence and a column for each region, which takes a third of the room."""
    wide = scores.pivot(index=SENTENCE, columns="region", values="published_surprisal")
    wide.columns = [f"region{number}_surprisal" for number in wide.columns]
    return scores[SENTENCE].drop_duplicates(ignore_index=True).join(wide, on=SENTENCE)


def as_regions(profiles: pd.DataFrame) -> pd.DataFrame:
    """The reverse of `as_profiles`."""
    wide = profiles.set_index([column for column in profiles if not column.endswith("_surprisal")])
    numbers = [int(column.removeprefix("region").removesuffix("_surprisal")) for column in wide]
    wide.columns = pd.Index(numbers, name="region")
    return wide.stack(future_stack=True).dropna().reset_index(name="surprisal")


def _against_published(outcomes: pd.DataFrame) -> pd.DataFrame:
    """For each published model and suite: its items, those it got right, and those on which our outcome is the same."""
    both = published_outcomes().merge(outcomes[outcomes["prediction"] == 1], on=["suite", "item"], validate="m:1")
    both["same"] = both["correct"] == both["published"]
    groups = both.groupby(["published_model", "suite"], sort=False)
    return groups.agg(items=("item", "size"), correct=("correct", "sum"), same=("same", "sum")).reset_index()


def recommended_passes(outcomes: pd.DataFrame) -> pd.DataFrame:
    """Whether each `model` `passed` each item under the recommended convention."""
    first = outcomes.query("prediction == 1")
    return first[["model", *ITEM]].assign(passed=first[RECOMMENDED].astype(float))


def over_suites(rows: pd.DataFrame) -> Comparison:
    """A model tends to pass or fail a suite's items together. Suites are too few and skewed for a bootstrap."""
    return Comparison(rows, "passed", stats.t_mean, over=["suite"], item=ITEM)


TEST = HeadlineTest(
    name="Syntactic expectations",
    study="syntaxgym",
    variant="published",
    lighter={"all_conventions": False},
    tables=["outcomes"],
    compare=lambda outcomes: over_suites(counted(recommended_passes(outcomes))),
    units="suites",
    quick=8,
)
