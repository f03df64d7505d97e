"""From stored translations and agreement scores to outcomes."""

from functools import cache

import pandas as pd

from psycholing.report import stats
from psycholing.stimuli.grammar import RULES, frame_by_id, frames_table


@cache
def _features() -> pd.DataFrame:
    names = {"Tier": "tier", "Determiner Condition": "determiners", "n_attractors": "attractors"}
    return frames_table().query("Task == 'Translate'").set_index("frame")[list(names)].rename(columns=names)


def _judge(number: int, source: str, output: str, choice: str) -> dict[str, object]:
    frame, words = frame_by_id(number), source.split()
    expected = {rule: frame.apply(rule, words) for rule in RULES}
    matches = {rule: output.split() == expected[rule] for rule in RULES}
    fork = frame.first_divergence
    chosen = {
        f"chose {rule}": fork is not None and choice == expected[rule][fork - 1]
        for rule in ("hierarchical", "linear")
    }
    return {**matches, "none": not any(matches.values()), **chosen}


def judge(predictions: pd.DataFrame) -> pd.DataFrame:
    """Add the frame's features, a flag for each rule that the output follows, and the choice at the fork."""
    rows = predictions[["frame", "source", "output", "choice"]].itertuples(index=False)
    flags = pd.DataFrame([_judge(*row) for row in rows], index=predictions.index)
    return predictions.join(_features(), on="frame").join(flags)


def metrics(predictions: pd.DataFrame) -> pd.DataFrame:
    """For each tier, how many outputs follow each rule. Rules that coincide on a tier share its outputs."""
    judged = judge(predictions)
    tiers = judged.select_dtypes(bool).groupby(judged["tier"])
    return pd.concat([tiers.size().rename("n"), tiers.sum()], axis=1).reset_index()
