"""Analysis of matched pairs: does the sentence that makes sense get more support than its mirror image?"""

import pandas as pd

from psycholing.designs.baselines import frequency_surprisal
from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.studies.pretens.items.matched import MEMBER_FIRST, PAIR_KEYS, pair_nouns


def pair_table(decided: pd.DataFrame) -> pd.DataFrame:
    """A row for each seed and scored pair, with the evidence for its `good` and its `bad` sentence, in bits."""
    wide = decided.pivot(index=["seed", *PAIR_KEYS], columns="role", values="evidence")
    return wide.reindex(columns=["good", "bad"]).dropna().rename_axis(columns=None).reset_index()


def noun_table(sentences: pd.DataFrame, language: str) -> pd.DataFrame:
    """For each pair of `nouns`, the surprisal of its category and of its member by word frequency alone."""
    wide = sentences.pivot(index=PAIR_KEYS, columns="role", values="text")
    texts = wide.rename_axis(columns=None).reset_index().drop_duplicates("nouns")
    words = pair_nouns(texts)
    return texts[["nouns"]].assign(
        category_surprisal=frequency_surprisal(words["category"], language),
        member_surprisal=frequency_surprisal(words["member"], language),
    )


def judge(pairs: pd.DataFrame) -> pd.DataFrame:
    """With each pair's `gap`, whether that is `right` (a tie is not), and the order that its construction wants."""
    gap = pairs["good"] - pairs["bad"]
    return pairs.assign(gap=gap, right=gap > stats.TIE, member_first=pairs["construction"].isin(MEMBER_FIRST))


def accuracy(right: pd.Series, units: pd.Series) -> stats.Estimate:
    """With a bootstrap over the units. Where it would claim certainty, Wilson's interval for their number."""
    if units.is_unique or right.nunique() == 1:
        return stats.wilson(right[~units.duplicated()])
    return stats.mean(right, units)


def balanced_mean(values: pd.Series, units: pd.Series, member_first: pd.Series) -> stats.Estimate:
    """The two orders count equally, so that always preferring one of them gets half the pairs right."""
    return stats.mean(values, units, weights=1 / member_first.map(member_first.value_counts()))


def crossed(judged: pd.DataFrame) -> pd.DataFrame:
    """A row for each noun pair that occurs with both `generally` and `particular`, which want opposite orders.

    A liking for one order adds to one gap what it takes from the other, so it cancels in their sum, the
    `interaction`. Where `particular` has several wordings, its gap is their mean.
    """
    keys = [key for key in ("model", "language", "seed", "category", "nouns") if key in judged]
    gaps = judged.pivot_table("gap", keys, "construction", sort=False)
    gaps = gaps.reindex(columns=["generally", "particular"]).dropna().rename_axis(columns=None)
    return gaps.assign(interaction=gaps.sum(axis=1), both_right=(gaps > stats.TIE).all(axis=1)).reset_index()


def balanced(judged: pd.DataFrame) -> Comparison:
    """The two orders count equally. Pairs that share a category share a word, so categories are resampled whole."""
    return Comparison(judged, "right", balanced_mean, over=["category", "member_first"], item=["pair"])


TEST = HeadlineTest(
    name="Category and member",
    study="pretens",
    variant="en-pairs",
    tables=["pairs"],
    compare=lambda pairs: balanced(judge(pairs)),
    units="categories",
)
