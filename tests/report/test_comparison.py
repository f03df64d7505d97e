"""The comparison, against scipy and plain arithmetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, bootstrap, ttest_1samp, ttest_rel

from psycholing.report import stats
from psycholing.report.comparison import CHANCE, FREQUENCY, PEOPLE, Comparison
from psycholing.report.headline import Headline, plot_by_size, size_table

SKILL = {"GPT-2 large": 0.9, "DistilGPT-2": 0.3, "GPT-2": 0.5, "Pythia-70M": 0.9, "Pythia-410M": 0.2, "mine": 0.95}
SUITES = np.repeat(range(12), range(5, 17))  # Of unequal sizes.


def answers(skills, seed=0):
    draw = np.random.default_rng(seed)
    table = pd.DataFrame({"suite": SUITES, "item": range(len(SUITES))})
    return pd.concat(table.assign(model=name, right=draw.random(len(table)) < skill) for name, skill in skills.items())


@pytest.fixture
def suites():
    shuffled = answers(SKILL).sample(frac=1, random_state=0, ignore_index=True)
    return Comparison(shuffled, "right", stats.t_mean, over=["suite"]).beside(answers({FREQUENCY: 0.5}, seed=1))


def suite_means(comparison, name):
    rows = comparison.rows[comparison.rows["model"] == name]
    return [rows["right"][rows["suite"] == suite].mean() for suite in range(12)]


def test_scores_and_differences_are_students_over_the_units(suites):
    large, small = suite_means(suites, "GPT-2 large"), suite_means(suites, "DistilGPT-2")
    alone, paired = ttest_1samp(large, 0).confidence_interval(), ttest_rel(large, small).confidence_interval()
    assert suites.score("GPT-2 large") == pytest.approx((np.mean(large), *alone, 12))
    assert suites.gain("GPT-2") == pytest.approx((np.mean(large) - np.mean(small), *paired, 12))
    lead = ttest_rel(small, suite_means(suites, FREQUENCY)).confidence_interval()
    assert stats.pick(suites.leads(FREQUENCY), model="DistilGPT-2")[1:3] == pytest.approx(lead)


def test_other_estimators_agree_with_scipy(suites):
    right = suites.rows.pivot(index="item", columns="model", values="right").astype(float)
    wilson = binomtest(int(right["GPT-2"].sum()), len(right)).proportion_ci(method="wilson")
    assert Comparison(suites.rows, "right", stats.wilson).score("GPT-2")[1:3] == pytest.approx(wilson)
    both = Comparison(suites.rows, "right", stats.wilson, for_differences=stats.t_mean).difference("mine", "GPT-2")
    assert both[1:3] == pytest.approx(ttest_rel(right["mine"], right["GPT-2"]).confidence_interval())
    resampled = bootstrap([right["mine"] - right["GPT-2"]], np.mean, method="percentile", rng=1).confidence_interval
    ours = Comparison(suites.rows, "right", stats.mean).difference("mine", "GPT-2")
    assert ours[1:3] == pytest.approx(resampled, abs=0.01)


def test_a_tenfold_size_is_worth_the_slope_of_a_regression_with_an_intercept_for_each_family(suites):
    millions = {"DistilGPT-2": 82, "GPT-2": 124, "GPT-2 large": 774, "Pythia-70M": 70, "Pythia-410M": 405}
    design = [[np.log10(size), "GPT" in name, "Pythia" in name] for name, size in millions.items()]
    slopes = np.linalg.lstsq(design, [suite_means(suites, name) for name in millions])[0][0]
    assert suites.per_tenfold() == pytest.approx((slopes.mean(), *ttest_1samp(slopes, 0).confidence_interval(), 12))


def test_findings_name_families_and_only_the_books_models(suites):
    assert suites.steps == {"GPT-2": ("DistilGPT-2", "GPT-2 large"), "Pythia": ("Pythia-70M", "Pythia-410M")}
    assert (suites.gaining(), suites.losing()) == (["GPT-2"], ["Pythia"])
    assert suites.ahead_of(FREQUENCY) == ["GPT-2 large", "Pythia-70M"] and "Pythia-410M" in suites.behind(FREQUENCY)
    assert suites.scores()[["model", "role"]].tail(2).values.tolist() == [["mine", "model"], [FREQUENCY, "baseline"]]


def test_a_difference_is_on_the_items_that_both_have():
    rows = pd.DataFrame({"model": [*"aaabb"], "item": [1, 2, 3, 3, 1], "bits": [5, 100, 7, 4, 4]})
    assert Comparison(rows, "bits", stats.t_mean).difference("a", "b")[::3] == (2, 2)


def test_only_the_books_models_and_rivals_narrow_the_shared_items():
    def rows(**items):
        return pd.DataFrame([(name, item, 1) for name in items for item in items[name]], columns=["model", "item", "x"])

    models = rows(**{"GPT-2": [1, 2, 3, 4], "GPT-2 large": [1, 2, 3], "few": [1], "many": [1, 2, 3, 4, 5]})
    shared = Comparison(models, "x", stats.mean).beside(rows(**{FREQUENCY: [1, 2, 4]})).shared()
    kept = shared.rows.groupby("model")["item"].apply(list).to_dict()
    assert kept == dict.fromkeys(["GPT-2", "GPT-2 large", "many", FREQUENCY], [1, 2]) and shared.size == 2


def test_a_table_by_a_column_is_that_of_each_part(suites):
    halves = Comparison(suites.rows.assign(half=suites.rows["suite"] % 2), "right", stats.t_mean, over=["suite"])
    odd = ttest_rel(suite_means(suites, "Pythia-410M")[1::2], suite_means(suites, "Pythia-70M")[1::2])
    gain = stats.pick(halves.by("half", Comparison.gains), half=1, family="Pythia")
    assert gain[1:] == pytest.approx((*odd.confidence_interval(), 6))


def test_a_size_table_is_in_points_unless_it_is_given_a_unit(suites):
    shown = size_table({"Share": suites, "Points": suites}, "size", "", specs=["+.3f"]).data
    gain = np.mean(suite_means(suites, "GPT-2 large")) - np.mean(suite_means(suites, "DistilGPT-2"))
    assert f"<td>{gain:+.3f} " in shown and f"<td>{100 * gain:+.1f} " in shown


def test_the_figure_puts_each_model_at_its_size_even_one_that_the_book_never_heard_of(suites):
    sizes = dict(zip(SKILL, [774e6, 82e6, 124e6, 70e6, 405e6, 9e9], strict=True))
    figure = plot_by_size([Headline("Grammar", suites, "suites", {CHANCE: 0.25, PEOPLE: 0.97})], sizes)
    gpt2, _, _, mine, *rivals = figure.axes[0].lines
    assert list(gpt2.get_xdata()) == [82e6, 124e6, 774e6]
    assert mine.get_xydata().tolist() == [[9e9, pytest.approx(np.mean(suite_means(suites, "mine")))]]
    frequency = np.mean(suite_means(suites, FREQUENCY))
    assert [line.get_ydata()[0] for line in rivals] == pytest.approx([0.25, frequency, 0.97])
    assert figure.axes[0].get_xlim()[1] > 9e9 and "mine" in [text.get_text() for text in figure.legends[0].texts]


def test_a_published_model_is_a_hollow_mark_of_its_family(suites):
    extended = suites.beside(answers({"Pythia-12B": 0.7}, seed=2), "published")
    figure = plot_by_size([Headline("Grammar", extended, "suites")], dict.fromkeys(SKILL, 1e8) | {"Pythia-12B": 12e9})
    _, pythia, _, _, published, *_ = figure.axes[0].lines
    assert published.get_xydata().tolist() == [[12e9, pytest.approx(np.mean(suite_means(extended, "Pythia-12B")))]]
    assert (published.get_color(), published.get_markerfacecolor()) == (pythia.get_color(), "white")
    assert "Pythia, published" in [text.get_text() for text in figure.legends[0].texts]
