"""SyntaxGym's conventions, and its overall score."""

import json
import math

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from conftest import ROOT
from suites import small_suite
from tiny_models import Plain
from wordfreq import word_frequency

from psycholing import InputError, read_suite, score_suite
from psycholing.designs.suites import PUNCTUATION, score_regions
from psycholing.report.explorer.suites import write_suite_page
from psycholing.runs import store
from psycholing.stimuli.formula import Formula
from psycholing.stimuli.suite import KEYS
from psycholing.studies.syntaxgym import STUDY, analysis
from psycholing.studies.syntaxgym import items as syntaxgym
from psycholing.studies.syntaxgym.chapter.stored import passes_with_coin
from psycholing.studies.syntaxgym.items import Parameters, Sample


def scored(scorer, suite, **parameters):
    return STUDY.score(scorer, Sample([suite]), Parameters(**parameters))


def load_suites(stimuli, **parameters):
    return STUDY.load(Parameters(stimuli=str(stimuli), **parameters)).suites


def test_each_convention_is_what_scoring_it_alone_gives(scorer, write):
    header = "item_number,condition_name,region_number,region_name,content\n"
    rows = '1,a,1,x,The key\n1,a,2,y,", lost"\n1,a,3,z,is\n1,b,1,x,The keys\n1,b,2,y,\n1,b,3,z,is .\n'
    suite = read_suite(write("a.csv", header + rows), "(*;%a%) < (3;%b%)")
    scores, profiles = scored(scorer, suite).values()
    outcomes = analysis.outcomes([suite], scores)
    assert len(scores) == 4 and scores.filter(like="surprisal").iloc[1].nunique() == 8
    for name, (bos, attached, boundary) in analysis.CONVENTIONS.items():
        alone = score_suite(scorer, suite, bos=bos, boundary=boundary, punctuation=["spaced", "attached"][attached])
        expected = scores[KEYS].merge(alone.regions)["surprisal"]
        assert scores[f"{name}_surprisal"].tolist() == pytest.approx(expected.tolist(), abs=1e-3)
        assert outcomes[name].tolist() == alone.outcomes["passed"].tolist()
    pd.testing.assert_frame_equal(
        analysis.as_regions(profiles), score_suite(scorer, suite, bos=False).regions, atol=1e-3
    )


def test_a_folder_of_suites_needs_distinct_names(write, tmp_path):
    write("a.json", json.dumps(small_suite()))
    assert len(load_suites(tmp_path)) == 1
    write("b.json", json.dumps(small_suite()))
    with pytest.raises(InputError, match="a name of its own"):
        load_suites(tmp_path)


def test_the_overall_score_weights_suites_equally():
    passed, suites = pd.Series([True] * 2 + [False] * 8), pd.Series(["small"] * 2 + ["large"] * 8)
    assert analysis.suite_mean(passed, suites) == (0.5, 0.5, 0.5, 10)


def test_stored_gpt2_scores_match_the_reference_figures():
    run = store.read_run(ROOT / "results/syntaxgym/openai-community--gpt2/published")
    passes = analysis.first_predictions(run.table("outcomes"))
    by_suite = passes.pivot_table("passed", "suite", "convention").drop(syntaxgym.UNCOUNTED)
    assert by_suite.mean()[["published", "attached", "bos"]].round(4).tolist() == [0.7842, 0.7995, 0.8116]
    theirs = run.table("published").query("published_model == 'GPT-2'").set_index("suite")
    assert theirs["same"].sum() == theirs["items"].sum() == 842
    assert round((theirs["correct"] / theirs["items"]).drop(syntaxgym.UNCOUNTED).mean(), 4) == 0.7842
    assert {syntaxgym.circuit(name) for name in by_suite.index} == set(syntaxgym.CIRCUITS.values())


def test_own_outcomes_are_offered_with_their_sentences_and_columns(scorer, write):
    header = "item_number,condition_name,region_number,region_name,content,list\n"
    rows = "1,a,1,x,The key,A\n1,a,2,y,is,A\n1,b,1,x,The keys,A\n1,b,2,y,is,A\n"
    suites = [read_suite(write("a.csv", header + rows), "(2;%a%) < (2;%b%)")]
    scores = scored(scorer, suites[0])["scores"]
    offered = Sample(suites).with_texts(analysis.outcomes(suites, scores))
    assert offered[["sentence_a", "sentence_b", "list"]].to_numpy().tolist() == [["The key is", "The keys is", "A"]]


def test_an_item_without_a_score_neither_passes_nor_fails(scorer):
    given = Parameters(sample=3)
    sample = STUDY.load(given)
    tables = STUDY.score(scorer, sample, given)
    whole = STUDY.summarise(tables, sample, given)["outcomes"]
    tables["scores"].loc[0, "bos_surprisal"] = math.nan
    outcomes = STUDY.summarise(tables, sample, given)["outcomes"]
    pd.testing.assert_frame_equal(outcomes, whole.iloc[1:].reset_index(drop=True))


def test_the_explorer_judges_a_model_only_where_it_has_scores(tmp_path):
    suite = load_suites("builtin", sample=3)[0]
    knowing = suite.cells[KEYS].assign(surprisal=(suite.cells["condition"] == "implaus").astype(float))
    last = knowing["item"] == suite.items[-1]
    unread = knowing.assign(model="Unread", surprisal=knowing["surprisal"].mask(last))
    scores = pd.concat([knowing.assign(model="All"), knowing[last].assign(model="One"), unread])
    write_suite_page(tmp_path / "page.html", suite, scores)
    page = (tmp_path / "page.html").read_text("utf-8")
    data = json.loads(BeautifulSoup(page, "html.parser").select("script[type='application/json']")[-1].string)
    assert {model: share for model, _, share, *_ in data["summary"][1:]} == {
        "All": "3/3",
        "One": "1/1",
        "Unread": "2/2",
    }
    assert [row["outcome"] for row in data["outcomes"]] == ["holds"] * 6 + ["no score"]


def test_a_users_suite_is_read_in_its_encoding_and_as_it_was_seen(tmp_path):
    file = tmp_path / "a.csv"
    header = "item_number,condition_name,region_number,region_name,content\n"
    file.write_bytes((header + "1,a,1,x,The\xa0café\n1,b,1,x,The cafés\n").encode("cp1252"))
    for verbatim, text in [(False, "The café"), (True, "The\xa0café")]:
        (suite,) = load_suites(file, formula="(1;%a%) < (1;%b%)", encoding="cp1252", verbatim=verbatim)
        assert suite.cells["content"][0] == text


@pytest.fixture
def garden_path(write):
    """The prediction reads region 4 of `a` and `b`, and nothing of `c`."""
    sentences = {"a": "As the dog ate|,|it|fell down|here", "b": "As the dog ate||it|fell down|here", "c": "A|b|c|d|e"}
    rows = [
        f'1,{condition},{number},r{number},"{content}"\n'
        for condition, sentence in sentences.items()
        for number, content in enumerate(sentence.split("|"), 1)
    ]
    header = "item_number,condition_name,region_number,region_name,content\n"
    return read_suite(write("a.csv", header + "".join(rows)), "(4;%a%) < (4;%b%)")


def test_cutting_off_the_unread_words_changes_no_score(scorer, garden_path):
    assert len(syntaxgym.up_to_last_read(garden_path).cells) == 8
    alone = scored(scorer, garden_path, all_conventions=False)["scores"]
    among_all = scored(scorer, garden_path)["scores"]
    pd.testing.assert_frame_equal(alone, among_all[alone.columns], atol=1e-3)


def test_the_baselines_see_no_words_and_two_words(scorer, tiny, garden_path):
    scores = scored(scorer, garden_path, all_conventions=False, baselines=True)["scores"]
    by_frequency = -math.log2(word_frequency("fell", "en") * word_frequency("down", "en"))
    assert scores["frequency_surprisal"].tolist() == pytest.approx([by_frequency] * 2, abs=0.05)

    plain = Plain(tiny("gpt2"))

    def after(context, word):
        return sum(plain.tokens(f"{context} {word}")) - sum(plain.tokens(context))

    expected = [after(context, "fell") + after("it fell", "down") for context in ("ate, it", "ate it")]
    assert scores["short_context_surprisal"].tolist() == pytest.approx(expected, abs=0.01)


def test_a_smaller_sample_lies_inside_a_larger_one():
    for few, more, whole in zip(*(load_suites("builtin", sample=size) for size in (3, 8, None)), strict=True):
        assert set(few.items) < set(more.items) < set(whole.items) and len(few.items) == 3


@pytest.mark.parametrize(
    ("formula", "a", "chance"),
    [
        ("(1;%a%) < (1;%b%)", 5.0, 1 / 2),
        ("(1;%a%) < (1;%b%) & (1;%a%) < (1;%c%)", 5.0, 1 / 3),  # The least of three.
        ("(1;%a%) < (1;%b%) & (1;%b%) < (1;%c%)", 4.9, 1 / 2),  # Only the second comparison is a tie.
        ("(1;%a%) < (1;%b%)", 5.1, 0),
    ],
)
def test_ties_are_broken_by_a_fair_coin(formula, a, chance):
    regions = pd.DataFrame({"item": 1, "condition": [*"abc"], "region": 1, "surprisal": [a, 5.0, 5.0]})
    assert passes_with_coin(Formula(formula), regions)[1] == pytest.approx(chance, abs=0.03)


def test_every_suite_has_its_own_name_and_a_marked_example():
    designs = store.read_run(ROOT / "results/syntaxgym/openai-community--gpt2/published").table("designs")
    examples = syntaxgym.examples()
    assert sorted(examples.index) == sorted(designs["suite"]) and examples["name"].is_unique
    assert all(examples[column].str.contains(r"\[.+]").all() for column in ("expected", "surprising"))


def test_a_stray_space_is_read_only_where_punctuation_is_spaced(scorer, tiny, write):
    header = "item_number,condition_name,region_number,region_name,content\n"
    rows = "1,a,1,x,The key\n1,a,2,y,.\n1,b,1,x,The keys\n1,b,2,y,.\n"
    suite = read_suite(write("a.csv", header + rows), "(*;%a%) < (*;%b%)")
    suite.cells.loc[0, "content"] = "The key "
    plain = Plain(tiny("gpt2"))
    for kept, texts in {True: ["The key  .", "The key."], False: ["The key .", "The key."]}.items():
        regions = score_regions(scorer, suite, True, False, PUNCTUATION, kept).query("condition == 'a'")
        totals = regions.groupby("punctuation", sort=False)["surprisal"].sum()
        assert totals.tolist() == pytest.approx([sum(plain.tokens(text)) for text in texts], abs=0.01)
