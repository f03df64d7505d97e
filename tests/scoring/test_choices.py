"""Each choice against the model's own forward pass."""

import math

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from pytest import approx

from psycholing import InputError, Scorer
from psycholing.scoring.choices import Choice, Rescorer
from psycholing.scoring.engine import kernels
from psycholing.studies.blimp.items import FRESH

TEXTS = ["The dog that the cat chased ran.", "Nobody has ever seen it.", "The dog sleeps."]


def plain_bits(name, texts, start=True, dtype=torch.float32):
    """For each text, the surprisal of each token that has one."""
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=dtype).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    opening = tokenizer.convert_tokens_to_ids([tokenizer.bos_token or tokenizer.eos_token]) * start
    for text in texts:
        ids = torch.tensor(opening + tokenizer(text, add_special_tokens=False).input_ids)
        with torch.no_grad():
            log_probs = model(ids[None]).logits[0, :-1].float().log_softmax(-1)
        yield -log_probs.gather(1, ids[1:, None]) / math.log(2)


@pytest.mark.parametrize("start", [False, True])
@pytest.mark.parametrize("space", [False, True])
@pytest.mark.parametrize("mean", [False, True])
def test_the_start_token_the_space_and_the_mean(tiny, scorer, start, space, mean):
    tokens = plain_bits(tiny("gpt2"), [" " * space + text for text in TEXTS], start=not start)
    expected = [float(bits.mean() if mean else bits.sum()) for bits in tokens]
    rescorer = Rescorer(scorer, Choice(start=start, space=space, mean=mean))
    assert rescorer.sentences(TEXTS)["surprisal"].tolist() == approx(expected, abs=1e-3)


@pytest.mark.parametrize("asked", [False, True])
def test_a_choice_turns_whatever_the_call_asks_for(scorer, asked):
    def bits(scorer, **options):
        return scorer.continuations("The dog", ["ran", "slept soundly"], **options)["surprisal"].tolist()

    assert bits(scorer, boundary=True) != approx(bits(scorer, boundary=False), abs=0.01)
    for option, choice in {"boundary": Choice(boundary=True), "bos": Choice(start=True)}.items():
        as_asked, turned = (bits(scorer, **{option: value}) for value in (asked, not asked))
        assert bits(Rescorer(scorer, Choice()), **{option: asked}) == approx(as_asked, abs=1e-4)
        assert bits(Rescorer(scorer, choice), **{option: asked}) == approx(turned, abs=1e-4)


def test_half_precision_leaves_the_scorer_and_its_cache_as_they_were(tiny):
    scorer, exact = Scorer(tiny("llama")), [float(bits.sum()) for bits in plain_bits(tiny("llama"), TEXTS)]
    rounded = Rescorer(scorer, Choice(half=True)).sentences(TEXTS)["surprisal"].tolist()
    assert rounded == approx(exact, rel=0.01) and rounded != approx(exact, abs=1e-3)
    assert scorer.sentences(TEXTS)["surprisal"].tolist() == approx(exact, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("has_products", [True, False])
def test_half_precision_is_as_far_off_as_in_transformers(monkeypatch, has_products):
    """Pythia-70M is off by about 20 bits a sentence. One sentence's error depends on the order of the sums,
    and differs between the two by about 5 bits, so it takes many sentences to compare them."""
    if not has_products:
        monkeypatch.setattr(kernels, "_onednn_works", lambda dtype: dtype == torch.float32)
    name, texts = "EleutherAI/pythia-70m", pd.read_csv(FRESH)["good"][::3].tolist()
    theirs = np.array([float(bits.sum()) for bits in plain_bits(name, texts, dtype=torch.bfloat16)])
    scorer = Scorer(name, cache=False)
    exact, ours = (each.sentences(texts)["surprisal"] for each in (scorer, Rescorer(scorer, Choice(half=True))))
    our_errors, their_errors = ours - exact, theirs - exact
    assert their_errors.mean() > 10
    assert our_errors.mean() == approx(their_errors.mean(), rel=0.2)
    assert our_errors.corr(their_errors) > 0.5


def test_a_masked_model_is_refused(tiny):
    with pytest.raises(InputError, match="masked model"):
        Rescorer(Scorer(tiny("bert")), Choice())
