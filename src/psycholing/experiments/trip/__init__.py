"""TRIP: does a model that picks the plausible story know why? A trained tiered model, and causal models as they are."""

import pandas as pd

from psycholing.experiments.trip.network import TieredModel
from psycholing.experiments.trip.prediction import predict, walk_through
from psycholing.experiments.trip.training import train
from psycholing.experiments.trip.untrained import decide, score_stories
from psycholing.report.store import Run
from psycholing.report.trip import baselines, judge, state_f1
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.trip import Splits, load_splits, load_untrained

__all__ = ["TieredModel", "decide", "evaluate", "predict", "score_stories", "train", "walk_through"]


def evaluate(network: TieredModel, splits: Splits) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The predictions and the states' macro-F1, for the validation pairs and for the test pairs."""
    predictions, f1 = [], []
    for name, pairs in {"validation": splits.validation, "test": splits.test}.items():
        table, states = predict(network, pairs)
        predictions.append(table.assign(split=name))
        f1.append(state_f1(pairs, states, splits.train).assign(split=name))
    return pd.concat(predictions, ignore_index=True), pd.concat(f1, ignore_index=True)


def rescore(run: Run, scorer: Scorer, items: list[str]) -> pd.DataFrame:
    return score_stories(
        scorer, [pair for pair in load_untrained(run.parameters["stimuli"]).test if pair.item in items]
    )


def summarise(run: Run) -> dict[str, pd.DataFrame]:
    given = run.parameters
    if given["losses"] == "none":
        splits, predictions = load_untrained(given["stimuli"]), decide(run.table("scores"))
    else:
        splits, predictions = load_splits(given["stimuli"], given["split"]), run.table("predictions")
    return {"outcomes": judge([*splits.validation, *splits.test], predictions), "baselines": baselines(splits)}
