import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from tiny_models import Plain
from wordfreq import zipf_frequency

from psycholing import InputError
from psycholing.runs.store import find_runs
from psycholing.studies.pretens import STUDY, analysis
from psycholing.studies.pretens.analysis import pairs
from psycholing.studies.pretens.analysis.pairs import balanced
from psycholing.studies.pretens.chapter import Findings
from psycholing.studies.pretens.items import Parameters
from psycholing.studies.pretens.items.matched import MEMBER_FIRST, matched_sentences
from psycholing.studies.pretens.items.sentences import load_sentences

PLAIN = Parameters(language="en", design="pairs", style="plain", sample=None)
MATERIALS = STUDY.load(PLAIN)
TEST, SENTENCES = MATERIALS.test, MATERIALS.sample


def judged_by(log_probability):
    scores = SENTENCES[["item"]].assign(surprisal=-log_probability)
    return pairs.judge(STUDY.summarise({"scores": scores}, MATERIALS, PLAIN)["pairs"])


def scored(scorer, sentences, style):
    return STUDY.score(scorer, MATERIALS.only(sentences["item"]), replace(PLAIN, style=style))["scores"]


def test_a_pair_has_the_same_words_and_opposite_labels():
    labels = dict(zip(TEST["text"], TEST["label"], strict=True))
    assert SENTENCES["text"].map(labels).tolist() == [1, 0] * 60
    texts = SENTENCES.pivot(index="pair", columns="role", values="text")
    mirrors = dict(zip(texts["good"], texts["bad"], strict=True))
    assert mirrors["Anna draws spinning tops, and more generally toys."] == (
        "Anna draws toys, and more generally spinning tops."
    )
    # Five categories of three members, each in four constructions.
    assert SENTENCES.groupby("nouns")["construction"].nunique().tolist() == [4] * 15
    assert SENTENCES.groupby("category")["nouns"].nunique().tolist() == [3] * 5


@pytest.mark.parametrize("liking", [3, -3])
def test_no_liking_for_an_order_passes(liking):
    category_first = (SENTENCES["role"] == "good") != SENTENCES["construction"].isin(MEMBER_FIRST)
    own_strength = SENTENCES["nouns"] / 7  # It may differ between noun pairs.
    judged = judged_by(liking * own_strength * category_first)
    assert judged["right"].mean() == (0.75 if liking > 0 else 0.25)
    assert pairs.balanced_mean(judged["right"], judged["nouns"], judged["member_first"]).estimate == approx(0.5)
    crossed = pairs.crossed(judged)
    assert crossed["interaction"].tolist() == approx([0] * 15, abs=1e-4) and not crossed["both_right"].any()

    knowing = judged_by(liking * own_strength * category_first + 2 * SENTENCES["label"])
    assert pairs.crossed(knowing)["interaction"].tolist() == approx([4] * 15, abs=1e-4)


def test_sentences_without_pairs_and_unknown_designs_are_refused():
    with pytest.raises(InputError, match="No two of these sentences"):
        matched_sentences(TEST[TEST["construction"] == "either_or"], None)
    with pytest.raises(InputError, match="pairs, foils, controls, unrelated, not 'pair'"):
        STUDY.load(Parameters(design="pair"))


def test_the_question_matches_plain_scoring(scorer, tiny):
    plain, asked = Plain(tiny("gpt2")), SENTENCES[:3]
    prompts = [f"Does this sentence make sense? Answer Yes or No.\n\n{text}\n\nAnswer:" for text in asked["text"]]
    expected = [sum(plain.tokens(f"{prompt} No")) - sum(plain.tokens(f"{prompt} Yes")) for prompt in prompts]
    assert analysis.decide(scored(scorer, asked, "question"))["evidence"].tolist() == approx(expected, abs=0.01)


@pytest.mark.parametrize(("language", "count"), [("en", 546), ("fr", 511), ("it", 471)])
def test_the_published_pairs(third_party, language, count):
    third_party("pretens")
    sentences = matched_sentences(load_sentences("published", language).test, None)
    assert sentences["pair"].nunique() == count
    assert sentences.groupby("category")["nouns"].nunique().tolist() == [4] * 31


def test_the_stored_frequencies_are_those_of_the_published_nouns(third_party):
    third_party("pretens")
    sentences = matched_sentences(load_sentences("published", "en").test, None)
    texts = sentences.query("construction == 'generally'").pivot(index="nouns", columns="role", values="text")
    # The last word before the full stop: the category in the good sentence, and the member in the bad one.
    frequency = texts.map(lambda text: zipf_frequency(text.split()[-2], "en"))
    assert set(Findings().baselines.misleading.rows["nouns"]) == set(frequency.query("good <= bad").index)


def test_the_stored_baseline_gives_its_summaries(third_party):
    third_party("pretens")
    run = find_runs("pretens", "en-pairs-short")[0]
    given = Parameters.among(run.parameters)
    summaries = STUDY.summarise({"scores": run.table("scores")}, STUDY.load(given), given)
    assert set(summaries) == {"pairs", "nouns"}
    for name, table in summaries.items():
        pd.testing.assert_frame_equal(table.reset_index(drop=True), run.table(name), check_dtype=False, atol=1e-4)


def test_the_baselines_see_two_words_or_only_frequency(scorer):
    scores = scored(scorer, SENTENCES[:2], "short")
    words = SENTENCES["text"][0].split()
    windows = [" ".join(words[place - 2 : place + 1]) for place in range(2, len(words))]
    contexts = [window.rsplit(" ", 1)[0] for window in windows[1:]]
    expected = scorer.sentences(windows)["surprisal"].sum() - scorer.sentences(contexts)["surprisal"].sum()
    assert scores["surprisal"][0] == approx(expected, abs=0.01)
    assert scores["frequency_surprisal"][0] == approx(scores["frequency_surprisal"][1])


def test_a_gain_is_paired_balanced_and_over_categories():
    category_first = (SENTENCES["role"] == "good") != SENTENCES["construction"].isin(MEMBER_FIRST)
    before, after = judged_by(1.0 * category_first), judged_by(1.0 * SENTENCES["label"])[::-1]
    gain = balanced(pd.concat([before.assign(model="before"), after.assign(model="after")])).difference(
        "after", "before"
    )
    assert (gain.estimate, gain.n) == (approx(0.5), 5)


def test_the_chapters_accuracy_is_the_mean_of_the_two_orders():
    (run,) = [run for run in find_runs("pretens", "en-pairs") if run.label == "GPT-2"]
    bits = run.table("scores").set_index("item")["surprisal"]
    right = {True: [], False: []}
    for pair, construction in run.table("pairs")[["pair", "construction"]].to_numpy():
        right[construction in ("generally", "type")].append(bits[f"{pair}_bad"] - bits[f"{pair}_good"] > 0.001)
    assert Findings().stored.english.score("GPT-2").estimate == approx(
        (np.mean(right[True]) + np.mean(right[False])) / 2
    )


def test_a_pair_without_a_score_is_neither_wrong_nor_a_tie():
    judged = judged_by(SENTENCES["label"].mask(SENTENCES["item"].isin(["1_bad", "2_good", "2_bad"])))
    assert judged["pair"].tolist() == list(range(3, 61)) and judged["right"].all()
    with pytest.raises(InputError, match="No sentence has a score"):
        judged_by(SENTENCES["label"] * np.nan)


def test_only_a_question_goes_through_a_chat_template(tiny, tmp_path):
    folder = shutil.copytree(tiny("gpt2"), tmp_path / "chat")
    (folder / "chat_template.jinja").write_text("{% for m in messages %}{{ m.role }}:\n{{ m.content }}\n{% endfor %}")
    assert Parameters(model=str(folder), style="question").scorer().settings["chat"]
    assert "chat" not in Parameters(model=str(folder), style="cloze").scorer().settings
    assert "chat" not in Parameters(model=str(tiny("gpt2")), style="question").scorer().settings


@pytest.mark.slow
def test_the_notebook_scores_a_users_pairs(cli, tiny, write, tmp_path):
    file = write("mine.csv", pd.concat([TEST, TEST[:5]])[["text", "label"]].to_csv(index=False))
    settings = ["-p", "stimuli", file, "-p", "design", "pairs", "-p", "style", "question", "-p", "language", "en"]
    place = ["--results", tmp_path / "results"]
    assert cli("run", "pretens", "--model", tiny("gpt2"), *settings, "--full", *place)[0] == 0
    assert len(find_runs(results=tmp_path / "results")[0].table("pairs")) == 60
    assert cli("verify", *place)[0] == 0


def test_a_foil_is_a_member_of_the_category_before_in_the_alphabet():
    foils = STUDY.load(replace(PLAIN, design="foils")).sample
    assert foils.drop(columns="text").equals(SENTENCES.drop(columns="text"))
    swapped = dict(zip(SENTENCES["text"], foils["text"], strict=True))
    assert swapped["Anna draws reptiles, and in particular lizards."] == (
        "Anna draws reptiles, and in particular violinists."
    )
    assert swapped["Anna draws canoes, and more generally boats."] == "Anna draws swords, and more generally boats."
    assert swapped["Anna draws boats, and more generally canoes."] == "Anna draws boats, and more generally swords."
    # Only the partners change, so no word is commoner among the foils than among the members.
    assert sorted(" ".join(foils["text"]).split()) == sorted(" ".join(SENTENCES["text"]).split())


def test_foils_keep_their_capitals_and_need_two_categories():
    frame = "I like {}, except {}.".format
    rows = [
        (frame(*nouns[::step]), int(step > 0))
        for nouns in [("cars", "Fords"), ("dogs", "bulldogs")]
        for step in (1, -1)
    ]
    test = pd.DataFrame(rows, columns=["text", "label"]).assign(construction="except")
    foils = matched_sentences(test, None, foils=True)["text"].tolist()
    assert foils == [
        frame("cars", "bulldogs"),
        frame("bulldogs", "cars"),
        frame("dogs", "Fords"),
        frame("Fords", "dogs"),
    ]
    with pytest.raises(InputError, match="only one"):
        matched_sentences(test[:2], None, foils=True)


def test_each_control_wants_both_orders_equally_often():
    given = replace(PLAIN, design="controls")
    sentences = STUDY.load(given).sample
    pairs_of = sentences.pivot(index=["construction", "nouns", "pair"], columns="role", values="text")
    insects = pairs_of.loc["let alone, or even"].loc[1, ["good", "bad"]].to_numpy().tolist()
    assert insects == [
        ["I have never seen insects, let alone beetles.", "I have never seen beetles, let alone insects."],
        ["I have never seen beetles, or even insects.", "I have never seen insects, or even beetles."],
    ]
    assert (pairs_of.groupby(["construction", "nouns"]).size() == 2).all()
    assert (sentences.groupby("construction")["category"].nunique() == 32).all()
    with pytest.raises(InputError, match="built in, and English"):
        STUDY.load(replace(given, language="it"))


def test_in_each_unrelated_trial_the_sensible_and_the_senseless_sentences_have_the_same_words_in_the_same_places():
    sentences = STUDY.load(replace(PLAIN, design="unrelated")).sample
    for _, trial in sentences.groupby("construction"):
        good, bad = (trial.loc[trial["role"] == role, "text"].str.split(expand=True) for role in ("good", "bad"))
        assert all(sorted(good[place]) == sorted(bad[place]) for place in good)
    sisters = sentences.query("construction == 'sisters: more than' and category == 1")
    assert sisters["text"].tolist() == [
        "I like ants more than beetles.",
        "I like ants more than insects.",
        "I like reptiles more than insects.",
        "I like insects more than beetles.",
    ]
