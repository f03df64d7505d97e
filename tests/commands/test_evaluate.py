"""`psycholing evaluate`, and the headlines and total time of `psycholing run`."""

import io
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from conftest import ROOT
from pytest import approx
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

from psycholing import score_pairs
from psycholing.overview import evaluation
from psycholing.overview.phenomena import Phenomena
from psycholing.report.models import BOOK
from psycholing.runs import catalogue
from psycholing.runs.catalogue import headline_tests
from psycholing.scoring.engine.causal import CausalEngine
from psycholing.studies.grammar_frames.items.agreement import load_agreement

AGREEMENT, VERBS, BLIMP = "Agreement", "Words that fit the verb", "Grammar (BLiMP)"


@pytest.fixture
def evaluate(cli, monkeypatch, tmp_path):
    """In an empty folder, on just the named tests, each with the `quick` that it is given."""
    monkeypatch.chdir(tmp_path)

    def run(quick, *arguments):
        tests = [replace(test, quick=quick[test.name]) for test in headline_tests() if test.name in quick]
        monkeypatch.setattr(evaluation, "headline_tests", lambda: tests)
        status, output, messages = cli("evaluate", *arguments)
        table = pd.read_csv(io.StringIO(output), index_col=["model", "test"]) if output else None
        return status, table, messages

    return run


def across_a_misleading_noun(verbs):
    return verbs[verbs["construction"].str.startswith("matrix/ce") & (verbs["head"] != verbs["attractor"])]


def test_quick_counts_every_model_on_the_same_few_items(evaluate, tiny, scorer):
    model = str(tiny("gpt2"))
    status, table, messages = evaluate({AGREEMENT: 6, VERBS: "left out"}, "--quick", "--model", model)
    assert status == 0 and f"{model} will take " in messages and f"Left out: {VERBS}: " in messages
    table = table.xs(AGREEMENT, level="test")
    assert list(table.index[: 1 + len(BOOK)]) == [model, *BOOK] and list(table)[:4] == ["score", "low", "high", "n"]
    assert set(table.drop(index="Chance")["n"]) == {6}

    verbs = across_a_misleading_noun(load_agreement("builtin", 6))
    outcomes = score_pairs(scorer, verbs[["prefix", "good", "bad"]])["outcome"]
    assert table.loc[model, "score"] == approx((outcomes == "correct").mean(), abs=1e-6)
    stored = pd.read_csv(ROOT / "results/grammar_frames/EleutherAI--pythia-70m/agreement/scores.csv")
    stored = across_a_misleading_noun(stored[stored["item"].isin(verbs["item"])])
    counted = stored.eval("bad_surprisal - good_surprisal > 0.001").mean()
    assert table.loc["Pythia-70M", "score"] == approx(counted, abs=1e-6)


def test_a_test_without_its_data_is_named_and_left_out(evaluate, tiny, monkeypatch, tmp_path):
    monkeypatch.setenv("PSYCHOLING_DATA_MIRROR", str(tmp_path / "nothing"))
    monkeypatch.setenv("PSYCHOLING_CACHE", str(tmp_path / "cache"))
    status, table, messages = evaluate({AGREEMENT: 5, BLIMP: 1}, "--quick", "--model", tiny("gpt2"))
    assert status == 0 and f"Left out: {BLIMP}: " in messages and set(table.index.unique("test")) == {AGREEMENT}


@pytest.mark.parametrize("model, cause", [("bert", "reads from left to right"), ("t5", "no source texts")])
def test_a_model_that_can_take_no_test_is_a_mistake(evaluate, tiny, model, cause):
    status, table, messages = evaluate({AGREEMENT: 5}, "--quick", "--model", tiny(model))
    assert status == 2 and table is None and cause in messages


def test_a_test_that_a_model_can_hardly_read_is_left_out(evaluate):
    words = Tokenizer(models.WordLevel({"<s>": 0, "<unk>": 1, "The": 2, "the": 3, "dog": 4}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=words, bos_token="<s>", unk_token="<unk>").save_pretrained("few")
    GPT2LMHeadModel(GPT2Config(vocab_size=5, n_embd=8, n_layer=1, n_head=1, bos_token_id=0)).save_pretrained("few")
    status, _, messages = evaluate({VERBS: "whole"}, "--model", "few")
    assert status == 2 and f"Left out: {VERBS}, for few: It can't read 100% of the texts." in messages


def test_a_wrong_name_is_refused_before_any_scoring(evaluate, tiny):
    for mistake in (["--model", "./no/such/folder"], ["--report", "page.txt"]):
        status, _, messages = evaluate({AGREEMENT: 5}, "--model", tiny("gpt2"), *mistake)
        assert status == 2 and len(messages.splitlines()) == 1


def test_it_resumes_from_the_cache(evaluate, tiny, monkeypatch):
    first = evaluate({AGREEMENT: 5}, "--quick", "--model", tiny("llama"))[1]
    scored, score = [], CausalEngine.score
    monkeypatch.setattr(CausalEngine, "score", lambda self, windows: scored.extend(windows) or score(self, windows))
    pd.testing.assert_frame_equal(evaluate({AGREEMENT: 5}, "--quick", "--model", tiny("llama"))[1], first)
    assert len(scored) == 1  # The text that loads the model.


def test_the_report_has_a_curve_over_checkpoints_and_needs_no_network(evaluate, tiny, tmp_path):
    folders = {"GPT-2": "gpt2", "<b>$1$": "llama", "masked": "bert"}
    for folder, architecture in folders.items():
        shutil.copytree(tiny(architecture), folder)
    flags = [f"--model={folder}" for folder in folders]
    status, table, _ = evaluate({AGREEMENT: 5}, "--quick", *flags, "--report", "page.html")
    assert status == 0 and list(table.index.unique("model")[:3]) == ["./GPT-2", "<b>$1$", BOOK[0]]

    page = BeautifulSoup((tmp_path / "page.html").read_text("utf-8"), "html.parser")
    addresses = [tag.get("src") or tag["href"] for tag in page.select("[src], [href]")]
    assert len(page.select("img")) == 2 and all(address.startswith("data:") for address in addresses)
    assert not page.select("b") and "<b>$1$" in page.text and f"{AGREEMENT}, for masked" in page.text
    assert f"{table.loc[('./GPT-2', AGREEMENT), 'score']:.0%} [" in page.select("td")[2].text


@pytest.mark.slow
def test_a_model_of_the_book_gets_the_front_pages_numbers(evaluate, monkeypatch):
    names = ["Object relatives", "Subject relatives", AGREEMENT]
    table = evaluate(dict.fromkeys(names, "whole"), "--model", "distilbert/distilgpt2")[1]
    monkeypatch.chdir(ROOT)
    front_page = Phenomena()
    for name in names:
        for model in ("distilbert/distilgpt2", "DistilGPT-2"):
            shown = table.loc[(model, name), ["score", "low", "high", "n"]].tolist()
            assert shown == approx(list(front_page[name].score("DistilGPT-2")), abs=1e-6)


def test_run_ends_with_the_headline_of_a_stored_run(cli, tmp_path):
    run = "center_embedding/openai-community--gpt2/swap"
    shutil.copytree(ROOT / "results" / run, tmp_path / run)
    effects = pd.read_csv(tmp_path / run / "effects.csv").query("cue == 'meaning' and structure == 'object relative'")
    status, _, messages = cli(
        "run", "center_embedding", "--variant=swap", "--model=gpt2", "--resume", "--results", tmp_path
    )
    assert status == 0 and f"Object relatives, GPT-2: share of sets {(effects['effect'] > 0).mean():.0%} [" in messages


def test_a_dry_run_adds_up_the_minutes(cli):
    minutes = [variant.minutes for variant in catalogue.variants("syntaxgym").values()]
    _, commands, messages = cli("run", "syntaxgym", "--model=gpt2", "--dry-run")
    assert f"{len(commands.splitlines())} run(s) in about {sum(minutes):.0f} min" in messages
