"""The chapter's numbers and claims."""

import pandas as pd
import pytest
from conftest import ROOT
from scipy.stats import ttest_rel

from psycholing.studies.syntaxgym.chapter import Findings, stored


@pytest.fixture
def found(monkeypatch):
    monkeypatch.chdir(ROOT)
    return Findings()


def findings_with(**tables):
    """With these in place of the stored ones."""
    changed = Findings()
    vars(changed.stored).update(tables)
    return changed


def test_a_gain_from_size_is_a_paired_t_test_over_suites(found):
    first = found.stored.outcomes.query("prediction == 1 and suite not in ['fgd-embed3', 'fgd-embed4', 'nn-nv-rpl']")
    accuracy = 100 * first.groupby(["model", "suite"])["bos_attached"].mean()
    expected = ttest_rel(accuracy["SmolLM2-1.7B"], accuracy["SmolLM2-135M"]).confidence_interval()
    gain = found.size.headline.comparison.gain("SmolLM2").times(100)
    assert [gain.low, gain.high] == pytest.approx(expected)
    assert [round(number, 1) for number in gain] == [-3.6, -7.1, 0.0, 31]


def test_more_items_of_the_same_suites_do_not_narrow_it(found):
    outcomes = found.stored.outcomes
    doubled = findings_with(outcomes=pd.concat([outcomes, outcomes.assign(item=outcomes["item"] + 1000)]))
    pd.testing.assert_frame_equal(doubled.size.as_published.gains(), found.size.as_published.gains())


def test_the_claims_fail_if_bos_changes_nothing(found):
    outcomes = found.stored.outcomes
    with pytest.raises(AssertionError, match="BOS is worth over 15 points"):
        findings_with(outcomes=outcomes.assign(bos=outcomes["published"])).check()


def test_a_new_model_joins_the_others_only_if_it_scored_every_item(found, monkeypatch):
    outcomes, before = found.stored.outcomes, found.stored.recommended
    gpt2 = outcomes.query("model == 'GPT-2'")
    more = pd.concat([outcomes, gpt2.assign(model="Whole"), gpt2.head(3).assign(model="Few")])
    monkeypatch.setattr(stored, "as_recommended", lambda name: more)
    joined = Findings()
    after = joined.stored.recommended
    assert after.score("Whole") == before.score("GPT-2") and "Few" not in after.models
    pd.testing.assert_frame_equal(after.gains(), before.gains())
    assert "Whole" in joined.baselines.table().data


def test_a_new_model_with_a_few_items_under_every_convention_is_shown(found):
    outcomes = found.stored.outcomes
    few = outcomes.query("model == 'GPT-2'").groupby("suite").head(2).assign(model="Few")
    joined = findings_with(outcomes=pd.concat([outcomes, few], ignore_index=True))
    joined.check()
    for table in (joined.conventions.table, joined.conventions.bos_table, joined.replication.circuit_table):
        assert "Few" in table().data
