"""Moves and changes of place, on outcomes that are small enough to count by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.report.models import BOOK
from psycholing.studies.scoring_choices.chapter.fresh import shortfall
from psycholing.studies.scoring_choices.chapter.stored import Rescored
from psycholing.studies.scoring_choices.items import CHOICES

# Of 100 items, the first so many are right. A choice that is not named changes nothing.
RIGHT = {
    "GPT-2": {"book": 80, "mean": 50, "start": 90, "start_and_mean": 10},
    "Pythia-70M": {"book": 70, "space": 81, "half": 80},
    "SmolLM2-135M": {"book": 20, "boundary": 18},
    "SmolLM2-1.7B": {"book": 0, "half": 100},
}


@pytest.fixture(scope="module")
def rescored():
    rows = [
        {"model": model, "item": item} | {choice: float(item < right.get(choice, right["book"])) for choice in CHOICES}
        for model, right in RIGHT.items()
        for item in range(100)
    ]
    values = pd.DataFrame(rows)
    return Rescored.like(
        Comparison(values, "book", stats.wilson, for_differences=stats.t_mean), values, list(RIGHT)[:3]
    )


def test_a_move_is_the_largest_single_change_up_or_down(rescored):
    moves = rescored.moves().set_index("model")
    assert moves["choice"].tolist() == ["mean", "space", "boundary", "half"]
    assert moves["move"].tolist() == approx([0.3, 0.11, 0.02, 1])


def test_the_median_is_of_the_named_models(rescored):
    assert rescored.median_move() == approx(0.11)
    assert rescored.median_move("mean", "space") == approx(0.1)


def test_a_tie_is_no_reversal_and_a_lead_of_one_item_is_no_clear_one(rescored):
    pair = ("GPT-2", "Pythia-70M")
    assert rescored.reversals.to_numpy().tolist() == [[pair, "space", False], [pair, "mean", True]]


def test_the_shortfall_is_the_difference_of_the_two_figures_beside_it():
    values = pd.MultiIndex.from_product([BOOK, range(80)], names=["model", "item"]).to_frame(index=False)
    right = np.random.default_rng(0).integers(2, size=(len(values), len(CHOICES)))
    values = values.assign(paradigm=values["item"] // 4, **dict(zip(CHOICES, right.T, strict=True)))
    pairs = Rescored.like(Comparison(values, "book", stats.t_mean, ["paradigm"]), values, BOOK)
    estimate = shortfall(pairs)
    assert estimate.estimate == approx(pairs.under["book"].per_tenfold().estimate - pairs.median_move())
    assert estimate.n == 20 and estimate.low < estimate.high
