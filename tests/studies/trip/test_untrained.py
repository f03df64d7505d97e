"""The cheaper choice of story, its samples and its baselines."""

import json
import math
import re
import shutil

import pandas as pd
import pytest
from conftest import ROOT
from tiny_models import Plain
from wordfreq import word_frequency

from psycholing import InputError, Scorer
from psycholing.runs.store import find_runs
from psycholing.studies.trip import STUDY
from psycholing.studies.trip.analysis.margins import margins, same_sentence
from psycholing.studies.trip.chapter import Findings
from psycholing.studies.trip.items import builtin, published, with_texts
from psycholing.studies.trip.items.parameters import Parameters

pytestmark = pytest.mark.filterwarnings("ignore:Too few rows")


def load(**given):
    return STUDY.load(Parameters(**{"losses": "none"} | given))


def run(scorer, stories):
    tables = STUDY.score(scorer, stories, stories.given)
    return tables | STUDY.summarise(tables, stories, stories.given)


def test_samples_are_nested_and_keep_base_stories_whole(third_party):
    third_party("trip")
    few, more, every = (load(stimuli="published", sample=size).splits.test for size in (5, 20, None))
    bases = {pair.base for pair in more}
    assert len(bases) == 20 and {pair.item for pair in few} < {pair.item for pair in more}
    assert [pair.item for pair in more] == [pair.item for pair in every if pair.base in bases]


@pytest.mark.parametrize(
    "losses, sample, message", [("all", 3, "only for losses"), ("none", -1, "1 base story or more")]
)
def test_a_sample_is_never_silently_ignored(losses, sample, message):
    with pytest.raises(InputError, match=message):
        load(losses=losses, sample=sample)


def test_the_choice_alone_is_the_same_choice_and_claims_no_consistency(scorer):
    alone, located = (run(scorer, load(sample=2, locate=locate))["outcomes"] for locate in (False, True))
    assert alone["choice"].tolist() == located.drop_duplicates("item")["choice"].tolist()
    assert alone["consistency"].isna().all() and located["consistency"].notna().all()


def test_the_baselines_of_one_sentence_by_hand(scorer, tiny):
    pair, plain = builtin()[0], Plain(tiny("gpt2"))
    row = (
        run(scorer, load(short_context=True).only([pair.item]))["scores"].query("story == 0 and sentence == 1").iloc[0]
    )
    words = ["with", "lemonade.", "Ines", "carried", "the", "glass", "to", "the", "porch."]
    windows = [words[at : at + 3] for at in range(7)]
    expected = sum(sum(plain.tokens(" ".join(three))) - sum(plain.tokens(" ".join(three[:2]))) for three in windows)
    assert row["surprisal"] == pytest.approx(expected, abs=0.01)
    by_frequency = -sum(math.log2(word_frequency(word, "en")) for word in words[2:])
    assert (row["words"], row["frequency_surprisal"]) == (7, pytest.approx(by_frequency, abs=0.1))


def test_a_pairs_margins_are_those_of_a_plain_scorer(scorer, tiny):
    pair, plain = builtin()[0], Plain(tiny("gpt2"))
    row = run(scorer, load(locate=False).only([pair.item]))["margins"].iloc[0]

    def margin_of_first(count):
        bad, good = (" ".join(story.sentences[:count]) for story in (pair.implausible, pair.plausible))
        return sum(plain.tokens(bad)) - sum(plain.tokens(good))

    assert (pair.implausible.conflict, row["differs"], row["repeats"]) == ((2, 4), "earlier", 0)
    three, four, five = map(margin_of_first, (3, 4, 5))
    expected = [five, three, five - four, four - three]
    assert row[["whole", "earlier", "later", "between"]].tolist() == pytest.approx(expected, abs=0.01)


def test_a_reader_who_goes_by_repetition_scores_a_half_once_that_is_balanced(third_party):
    third_party("trip")
    pairs, rows = load(stimuli="published", split="both").splits.test, []
    for pair in pairs:
        for side, story in enumerate(pair.stories):
            words = [re.findall(r"\w+", sentence.lower()) for sentence in story.sentences]
            new = [sum(word not in sum(words[:at], []) for word in own) for at, own in enumerate(words)]
            rows += [(pair.item, side, -1, at, count, len(words[at])) for at, count in enumerate(new)]
    scores = pd.DataFrame(rows, columns=["item", "story", "left_out", "sentence", "surprisal", "tokens"])
    judged = same_sentence(margins(pairs, scores).assign(model="parrot"))
    assert len(pairs) == 322 + 351 and judged.size == 181 + 193
    assert judged.rows["right"].mean() < 0.48 and judged.score("parrot").estimate == pytest.approx(0.5)


def test_the_explorer_numbers_and_marks_the_sentences(third_party, monkeypatch):
    third_party("trip")
    monkeypatch.chdir(ROOT)
    found = Findings()
    groups = [json.loads(data) for data in re.findall(r'class="group">(.*?)</script>', found.pairs.explorer().data)]
    shown = {(item, story, number): text for group in groups for item, story, number, text in group["pieces"]}
    for pair in published("dev") + published("test"):
        for place, (good, bad) in enumerate(zip(pair.plausible.sentences, pair.implausible.sentences, strict=True)):
            differs, conflict = "[differs] " * (good != bad), "[conflict] " * (place in pair.implausible.conflict)
            assert shown[pair.item, "plausible", place + 1] == f"{place + 1}. {differs}{good}"
            assert shown[pair.item, "implausible", place + 1] == f"{place + 1}. {conflict}{differs}{bad}"
    only = {row["item"] for group in groups for row in group["outcomes"] if row["outcome"] == "right story only"}
    first_seed = pd.concat(found.trained.rows(held_out=name) for name in ("dev", "test")).query("seed == 0")
    assert only == set(first_seed.query("accuracy == 1 and consistency == 0")["item"])


def test_a_pair_that_the_model_cannot_read_is_neither_right_nor_wrong(tiny, write):
    text = (ROOT / "src/psycholing/studies/trip/builtin/stories.json").read_text("utf-8")
    stories = load(stimuli=str(write("a.json", text.replace("it shattered", "it Ω shattered")))).only(["1-C0", "2-C0"])
    scorer = Scorer(tiny("llama"), cache=False)
    tables = run(scorer, stories)
    assert set(tables["outcomes"]["item"]) == set(tables["margins"]["item"]) == {"2-C0"}
    (unread,) = with_texts(tables["outcomes"], stories).query("item == '1-C0'").itertuples()
    assert math.isnan(unread.accuracy) and "Ω" in unread.story_0 + unread.story_1
    with pytest.raises(InputError, match="can't read"):
        run(scorer, stories.only(["1-C0"]))


@pytest.mark.slow
def test_new_models_are_shown_and_break_no_finding(tmp_path, monkeypatch):
    results = shutil.copytree(ROOT / "results/trip", tmp_path / "results/trip")
    copies = {"whole": "--gpt2/*", "large": "gpt2-large/stories", "encoder": "anli/frozen-dev"}
    for name, pattern in copies.items():
        for folder in list(results.glob(f"*{pattern}")):
            record = shutil.copytree(folder, results / f"lab--{name}" / folder.name) / "run.json"
            record.write_text(json.dumps(json.loads(record.read_text()) | {"model": f"lab/{name}"}))
    monkeypatch.chdir(tmp_path)
    found = Findings()
    found.check()
    untrained = found.untrained
    assert untrained.same.score("lab/large") == untrained.same.score("GPT-2 large")
    for table in (untrained.table(), untrained.located_table(), found.pairs.explorer()):
        assert "lab/whole" in table.data
    assert "lab/encoder" in found.replication.others_table().data


@pytest.mark.slow
@pytest.mark.parametrize("flags", [("locate", "false"), ("short_context", "true")])
def test_a_sampled_run_verifies(cli, tiny, tmp_path, flags):
    given = ["-p", "losses", "none", "-p", "sample", 2, "-p", *flags]
    assert cli("run", "trip", "--model", tiny("gpt2"), *given, "--results", tmp_path)[0] == 0
    assert find_runs(results=tmp_path)[0].table("outcomes")["base"].nunique() == 2
    assert cli("verify", "--results", tmp_path)[0] == 0
