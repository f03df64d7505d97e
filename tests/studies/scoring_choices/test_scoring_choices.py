"""The experiment, against the commands that score one way at a time."""

import pandas as pd
import pytest
from conftest import ROOT
from pytest import approx

from psycholing import InputError, Scorer
from psycholing.designs.pairs import score_pairs
from psycholing.runs import catalogue
from psycholing.studies.scoring_choices import STUDY
from psycholing.studies.scoring_choices.items import CHOICES, Parameters

PAIRS = pd.DataFrame(
    [
        (f"{start} dog {good}.", f"{start} dog {bad}.")
        for start in ("The", "A")
        for good, bad in [("ran", "cats"), ("sleeps", "of it all"), ("is here", "a")]
    ],
    columns=["good", "bad"],
)


def test_a_users_pairs_get_each_choices_accuracy_and_its_paired_change(tiny, scorer, write):
    given = Parameters(stimuli=str(write("pairs.csv", PAIRS.to_csv(index=False))))
    items = STUDY.load(given)
    tables = STUDY.score(scorer, items, given)
    tables |= STUDY.summarise(tables, items, given)

    spaced = score_pairs(Scorer(tiny("gpt2"), leading_space=True), PAIRS)
    assert tables["scores"]["space_bad_surprisal"].tolist() == approx(spaced["bad_surprisal"].tolist(), abs=1e-3)
    good, bad = (scorer.sentences(PAIRS[column]) for column in PAIRS)
    by_sum = good["surprisal"] < bad["surprisal"]
    by_mean = good["surprisal"] / good["tokens"] < bad["surprisal"] / bad["tokens"]
    assert by_sum.tolist() != by_mean.tolist()
    assert tables["values"][["book", "mean"]].T.to_numpy().tolist() == [by_sum.tolist(), by_mean.tolist()]
    summary = tables["summary"].set_index(["measure", "choice"])
    assert summary.loc[("change", "mean"), "estimate"] == approx(by_mean.mean() - by_sum.mean())
    assert summary.loc["score"].index.tolist() == list(CHOICES) and (summary["n"] == len(PAIRS)).all()


def test_every_test_of_the_front_page_has_a_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    listed = {variant.parameters["stimuli"] for variant in catalogue.variants("scoring_choices").values()}
    runs = {test.run for test in catalogue.headline_tests()}
    assert runs - listed == {test.run for test in STUDY.load(Parameters()).tests}


@pytest.mark.parametrize("stimuli", ["published", "blimp"])
def test_a_name_that_is_no_run_gets_the_list(stimuli):
    with pytest.raises(InputError, match="blimp/published, reading_times/realigned"):
        STUDY.load(Parameters(stimuli=stimuli))


def test_a_run_in_half_precision_is_refused():
    with pytest.raises(InputError, match="Leave dtype as float32"):
        STUDY.load(Parameters(dtype="bfloat16"))


def test_each_fresh_pair_is_in_every_frame_as_an_item_of_its_own():
    pairs = STUDY.load(Parameters(stimuli="fresh")).table
    assert (
        pairs["item"].is_unique and (pairs.groupby(["paradigm", "frame"]).size() == 4).all() and len(pairs) == 67 * 16
    )
    assert pairs.loc[pairs["good"].str.contains("old rope snapped"), "bad"].tolist() == [
        "That old rope brought.",
        "We talked for an hour. That old rope brought.",
        'She said, "That old rope brought."',
        "Sentence: That old rope brought.",
    ]
