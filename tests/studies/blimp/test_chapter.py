"""The chapter's numbers and claims."""

from dataclasses import replace

import pandas as pd
import pytest
from conftest import ROOT
from scipy.stats import ttest_rel

from psycholing.report.models import BOOK
from psycholing.studies.blimp.chapter import Findings
from psycholing.studies.blimp.chapter.new_pairs import NewPairs
from psycholing.studies.blimp.chapter.stored import CATEGORIES, Stored
from psycholing.studies.blimp.items import examples


@pytest.fixture(scope="module")
def stored():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        return Stored.load()


def test_a_gain_from_size_is_a_paired_t_test_over_paradigms_on_the_same_pairs(stored):
    correct = stored.outcomes.pivot(index=["paradigm", "item"], columns="model", values="correct")
    both = correct[["Pythia-70M", "Pythia-1.4B"]].dropna().astype(float)
    accuracy = both.groupby("paradigm").mean()
    expected = ttest_rel(accuracy["Pythia-1.4B"], accuracy["Pythia-70M"]).confidence_interval()
    gain = stored.sample.gains().set_index("step").loc["Pythia-70M → Pythia-1.4B"]
    assert len(both) == 6700 and [gain["low"], gain["high"], gain["n"]] == pytest.approx([*expected, 67])


def test_a_new_model_is_shown_and_costs_the_others_no_pairs(stored):
    other = stored.outcomes.query("model == 'DistilGPT-2'")
    new = [other.assign(model="Enough"), other.groupby("paradigm").head(2).assign(model="Few")]
    joined = replace(stored, outcomes=pd.concat([stored.outcomes, *new], ignore_index=True))
    pd.testing.assert_frame_equal(joined.sample.gains(), stored.sample.gains())
    assert joined.sample.models == [*BOOK, "Enough"]
    found = Findings(joined)
    assert "Enough" in found.baselines.table().data and "Few" in found.size.all_scored_table().data


@pytest.mark.slow
def test_the_claims_fail_if_a_familys_models_change_places(stored):
    swapped = stored.outcomes.replace({"model": {"Pythia-70M": "Pythia-1.4B", "Pythia-1.4B": "Pythia-70M"}})
    with pytest.raises(AssertionError, match="GPT-2 and Pythia clearly gain"):
        Findings(replace(stored, outcomes=swapped)).size.check()


def test_every_paradigm_has_its_own_name_and_an_example(stored):
    ours = examples()
    assert sorted(ours.index) == sorted(stored.paradigms.index) and ours["name"].is_unique
    assert (ours["good"] != ours["bad"]).all() and set(stored.paradigms["category"]) == set(CATEGORIES.values())


def test_the_baselines_share_of_the_lead_in_a_frame_is_that_of_the_stored_gaps(monkeypatch):
    monkeypatch.chdir(ROOT)
    scores = pd.read_csv(next((ROOT / "results/blimp/openai-community--gpt2/fresh").glob("scores.csv*")))
    quoted = scores[scores["item"].between(2 * 268 + 1, 3 * 268)]
    whole = (quoted["bad_surprisal"] > quoted["good_surprisal"]).mean()
    two_words = (quoted["short_context_gap_surprisal"] > 0).mean()
    assert NewPairs().share("quoted").estimate == pytest.approx((two_words - 0.5) / (whole - 0.5))
