"""From the surprisal of targets to gaps, interactions and tests, for the notebook and the chapter."""

import pandas as pd

from psycholing.errors import InputError
from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.runs.headlines import HeadlineTest
from psycholing.runs.store import as_stored
from psycholing.runs.study import Tables
from psycholing.studies.selectional_restrictions.items import FREQUENCY, Parameters, Texts

PAIR = ["item", "frame"]
NO_CONTEXT, TWO_WORDS, WHOLE = "word frequency", "2 words", "whole context"
# What a target was scored after, and the column that has its surprisal there.
CONTEXTS = {
    NO_CONTEXT: FREQUENCY,
    "1 word": "last_1_surprisal",
    TWO_WORDS: "last_2_surprisal",
    "4 words": "last_4_surprisal",
    WHOLE: "surprisal",
}


def summarise(tables: Tables, texts: Texts, given: Parameters) -> Tables:
    """The `tests` of each set's gaps and, where people have rated the items, the `correlations` with their ratings."""
    scores = readable(as_stored(tables["scores"]))
    if scores.empty:
        raise InputError(f"{given.model} can't read any of these pairs. Choose a model for their language.")
    summaries = {"tests": paired_tests(gaps(scores), ["set", "kind"], "gap")}
    if "rating" in texts.table:
        correlate = rating_correlations if texts.are_sentences else correlations_by_role
        summaries["correlations"] = correlate(scores, texts.table["rating"])
    return summaries


def readable(scores: pd.DataFrame) -> pd.DataFrame:
    """Without the pairs that have a text with no score."""
    unscored = scores["surprisal"].isna().groupby([scores[key] for key in _pair_keys(scores)]).transform("any")
    return scores[~unscored]


def gaps(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each `readable` pair. `gap` is anomalous less expected surprisal, and a tie is not `right`."""
    pairs = readable(scores).pivot_table("surprisal", _pair_keys(scores), "role", sort=False)
    pairs = pairs.reindex(columns=pairs.columns.union(["expected", "anomalous"], sort=False))  # There may be no row.
    pairs["gap"] = pairs["anomalous"] - pairs["expected"]
    return pairs.assign(right=pairs["gap"] > stats.TIE).rename_axis(columns=None).reset_index()


def gaps_by_context(scores: pd.DataFrame) -> pd.DataFrame:
    """`gaps` for each of the `CONTEXTS` that was scored. `credit` counts a tie as a guess, to be fair to a baseline."""
    scores, scored = readable(scores), {name: column for name, column in CONTEXTS.items() if column in scores}
    tables = {name: gaps(scores.assign(surprisal=scores[column])) for name, column in scored.items()}
    pairs = pd.concat(tables, names=["context"]).reset_index("context").reset_index(drop=True)
    return pairs.assign(credit=pairs["right"].astype(float).mask(pairs["gap"].abs() <= stats.TIE, 0.5))


def crossed_sets(pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each crossed set. In `interaction`, the sum of its two gaps, each word's own cost cancels."""
    keys = [key for key in ("model", "item", "kind") if key in pairs]
    crossed = pairs[pairs["set"] == "crossed"]
    halves = crossed[crossed.duplicated(keys, keep=False)].groupby(keys, sort=False)  # A set needs both.
    return halves.agg(interaction=("gap", "sum"), both_right=("right", "all")).reset_index()


def paired_tests(table: pd.DataFrame, keys: list[str], column: str) -> pd.DataFrame:
    """For each group, the mean of paired differences, its effect size `d`, and Holm's corrected `p`.

    Rows that share a `unit` are averaged first, as they are not independent.
    """
    table = table.groupby([*keys, "unit"], sort=False)[column].mean().reset_index()
    sizes = stats.by(table, keys, stats.effect_size, column)
    p_values = [stats.sign_flip(values) for _, values in table.groupby(keys, sort=False)[column]]
    means = stats.by(table, keys, stats.mean, column)
    return means.assign(d=sizes["estimate"], d_low=sizes["low"], d_high=sizes["high"], p=stats.holm(p_values))


def accuracy(right: pd.Series, units: pd.Series) -> stats.Estimate:
    """Wilson's interval where the pairs are independent, and a bootstrap over their units where not."""
    if units.is_unique or right.nunique() == 1:  # A bootstrap of equal values would claim certainty.
        return stats.wilson(right[~units.duplicated()])
    return stats.mean(right, units)


def rating_correlations(scores: pd.DataFrame, ratings: pd.Series) -> pd.DataFrame:
    """Spearman's correlation of log-probability with people's ratings: of sentences, and of gaps within pairs."""
    rated = scores.assign(rating=ratings).dropna(subset="rating")
    by_sentence = stats.spearman(-rated["surprisal"], rated["rating"], rated["unit"])
    pairs, rated_pairs = gaps(rated), gaps(rated.assign(surprisal=-rated["rating"]))
    by_pair = stats.spearman(pairs["gap"], rated_pairs["gap"], pairs["unit"])
    return pd.DataFrame([by_sentence, by_pair], pd.Index(["sentences", "gaps"], name="between")).reset_index()


def correlations_by_role(scores: pd.DataFrame, ratings: pd.Series) -> pd.DataFrame:
    """`rating_correlations` for each `kind`, with the whole `context` and for the two baselines."""
    tables = {
        (kind, context): rating_correlations(own.assign(surprisal=own[CONTEXTS[context]]), ratings)
        for kind, own in scores.groupby("kind", sort=False)
        for context in (NO_CONTEXT, TWO_WORDS, WHOLE)
        if CONTEXTS[context] in own
    }
    return pd.concat(tables, names=["kind", "context"]).reset_index(["kind", "context"]).reset_index(drop=True)


def _pair_keys(scores: pd.DataFrame) -> list[str]:
    return [key for key in ("model", "set", "item", "kind", "unit", "frame") if key in scores]


def _crossed_accuracy(scores: pd.DataFrame) -> Comparison:
    """On each of the two pairs of a crossed set."""
    pairs = gaps(scores.query("set == 'crossed'"))
    pairs.attrs = scores.attrs
    return Comparison(pairs, "right", accuracy, ["unit"], PAIR, for_differences=stats.t_mean)


TEST = HeadlineTest(
    name="Words that fit the verb",
    study="selectional_restrictions",
    variant="builtin",
    tables=["scores"],
    compare=_crossed_accuracy,
    units="item sets",
)
