"""The design on readers with a known answer, and what makes its items matched."""

import re

import pandas as pd
import pytest
from conftest import ROOT
from tiny_models import Plain

from psycholing.errors import InputError
from psycholing.studies.consequences import STUDY, items
from psycholing.studies.consequences.analysis import effects
from psycholing.studies.consequences.chapter.stored import Effects

DOOR = {"thing": "door", "other": "gate", "reversible": "yes"}
DOOR |= {"event_a": "opened it", "outcome_a": "walked through it", "event_b": "shut it", "outcome_b": "bolted it"}


def stories_of(words, design="main"):
    return items.stories(items.read_sets(pd.DataFrame([words])), design)


def effects_under(support):
    """`support` says by how many bits a context favours outcome a. Length and a liking for one outcome come on top."""
    stories = stories_of(DOOR)
    cells = {
        f"{context}{target}_surprisal": stories[f"context_{context}"].map(
            lambda text, sign=sign, cost=cost: len(text) + cost - sign * support(text) / 2
        )
        for context in "ab"
        for target, sign, cost in [("a", 1, 9), ("b", -1, 2)]
    }
    return effects(stories[items.KEYS].assign(**cells)).set_index("frame")


def test_a_reader_who_only_associates_words_passes_the_plain_frames_alone():
    found = effects_under(lambda text: text.count("opened") - text.count("shut"))
    assert found["bits"].tolist() == [2, 2, 2, 2, 0, 0, 0] and (found["plain"] == 2).all()
    assert found["right"].tolist() == [True] * 4 + [False] * 3


def test_nor_does_one_who_heeds_the_event_that_was_told_last():
    found = effects_under(lambda text: 1 if text.rfind("opened") > text.rfind("shut") else -1)
    assert found["bits"].tolist() == [2, 2, 2, 2, 0, 0, 0] and found["recency"].dropna().tolist() == [4, 4, 4]


def test_one_who_follows_the_door_passes_every_frame():
    def support(text):
        happened = re.sub(r"never \w+|\w+ the gate|after she \w+|\w+ the door before", "", text)
        (event,) = re.findall("opened|shut", happened)
        return 1 if event == "opened" else -1

    assert effects_under(support)["bits"].tolist() == [2] * 7


def test_the_wrong_thing_has_the_words_of_its_control():
    contexts = stories_of(DOOR, "controls").set_index("frame")["context_a"]
    assert contexts["other noticed"] == "Ines opened the door and noticed the gate. Then she"
    assert contexts["wrong thing"] == "Ines opened the gate and noticed the door. Then she"
    assert set(stories_of(DOOR | {"other": ""}, "controls")["frame"]) == {"two sentences", "almost"}


def test_a_kept_share_is_a_ratio_of_means_over_the_same_sets(monkeypatch):
    monkeypatch.chdir(ROOT)
    scores = pd.concat(map(pd.read_csv, ROOT.glob("results/consequences/*/builtin/scores.csv")))
    scores["bits"] = scores.eval("ab_surprisal + ba_surprisal - aa_surprisal - bb_surprisal")
    reversible = scores[scores["item"].isin(scores.query("frame == 'undone'")["item"])]
    means = reversible.groupby("frame")["bits"].mean()
    assert Effects.stored().kept("undone").estimate == pytest.approx(means["undone"] / means["two sentences"])


@pytest.mark.parametrize("design", ["main", "reworded"])
def test_what_is_compared_has_the_same_words(design):
    stories = items.stories(items.read_sets(), design)
    words = stories[["context_a", "context_b"]].map(lambda text: sorted(re.findall(r"[\w-]+", text.lower())))
    two_events = stories["order"] != ""
    assert two_events.any() and (words["context_a"] == words["context_b"])[two_events].all()
    one, two = (words[stories["frame"] == frame].to_numpy().tolist() for frame in ("one sentence", "two sentences"))
    assert one == two


def test_no_builtin_outcome_repeats_a_word_of_an_event():
    sets, small = items.read_sets(), {"it", "up", "down", "on", "off", "in", "out"}
    assert len(sets) == 72 and set(sets["state"].value_counts()) == {8}
    for row in sets.itertuples():
        events = {word[:5] for word in f"{row.event_a} {row.event_b}".split()}
        assert events & {word[:5] for word in f"{row.outcome_a} {row.outcome_b}".split()} <= small, row.item


def test_a_set_gets_only_the_frames_that_it_has_words_for():
    frames = set(stories_of(DOOR | {"other": "", "reversible": ""})["frame"])
    assert frames == items.FRAMES.keys() - {"another thing", "undone"}


def test_an_article_or_a_full_stop_that_the_frames_bring_is_not_doubled():
    typed = DOOR | {"thing": "The door", "other": "a gate", "outcome_a": "walked through it.", "reversible": "TRUE"}
    pd.testing.assert_frame_equal(stories_of(typed), stories_of(DOOR))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"event_a": "opened the door"}, "must say 'it' once"),
        ({"outcome_b": "locked it and left it"}, "must say 'it' once"),
        ({"other": "the door"}, "thing and other are the same"),
        ({"reversible": "sometimes"}, "must be 0 or 1"),
    ],
)
def test_a_set_that_would_give_a_wrong_number_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        stories_of(DOOR | change)


def test_the_effect_is_that_of_a_plain_scorer(scorer, tiny, tmp_path):
    pd.DataFrame([DOOR]).to_csv(tmp_path / "sets.csv", index=False)
    given, plain = STUDY.parameters(stimuli=str(tmp_path / "sets.csv")), Plain(tiny("gpt2"))
    found = effects(STUDY.score(scorer, STUDY.load(given), given)["scores"]).set_index("frame")["bits"]

    def bits(event, outcome):
        return sum(plain.tokens(f"Ines {event} the door. Then she {outcome} the door"))

    mismatches = bits("opened", "bolted") + bits("shut", "walked through")
    expected = mismatches - bits("opened", "walked through") - bits("shut", "bolted")
    assert found["two sentences"] == pytest.approx(expected, abs=0.001) and abs(expected) > 0.002
