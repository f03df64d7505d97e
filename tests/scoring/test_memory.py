"""Passes that fit in memory, and what happens when nothing does."""

import subprocess
import sys
import weakref

import pytest
import torch
from pytest import approx

from psycholing import InputError, Scorer
from psycholing.scoring.engine import loading, passes

TEXTS = [f"{number} dogs ran home to the cabinet." for number in range(60)]


def exhaust_memory(*_):
    torch.empty(2**60, dtype=torch.uint8)


def limit(scorer, most_tokens, after=0):
    """Memory now holds only so many tokens, once some passes are done. Gives the sizes of the passes that fit."""
    sizes = []

    def check(_, inputs):
        if len(sizes) >= after and inputs[0].numel() > most_tokens:
            exhaust_memory()
        sizes.append(inputs[0].numel())

    scorer._pipeline.engine.model.get_input_embeddings().register_forward_pre_hook(check)
    return sizes


@pytest.mark.parametrize("name", ["gpt2", "bloom", "bert"])
def test_passes_are_halved_until_they_fit(tiny, name):
    scorer = Scorer(tiny(name), cache=False)
    expected = scorer.words(TEXTS)["surprisal"].tolist()
    scorer._pipeline.engine.chunk = 256
    sizes = limit(scorer, 100, after=1)
    assert scorer.words(TEXTS)["surprisal"].tolist() == approx(expected, abs=1e-3)
    assert sizes[0] > 100 and 32 < max(sizes[1:]) <= 64


def test_when_no_pass_fits_the_message_says_so(tiny):
    scorer = Scorer(tiny("bloom"), cache=False)
    limit(scorer, 5)
    with pytest.raises(InputError, match="not enough memory .* --context"):
        scorer.words(TEXTS)


def test_when_the_weights_do_not_fit_the_message_says_so(tiny, monkeypatch):
    monkeypatch.setattr(loading, "read_weights", exhaust_memory)
    with pytest.raises(InputError, match="not enough memory for it. Try --dtype bfloat16"):
        Scorer(tiny("gpt2"), cache=False)


@pytest.mark.parametrize("name", ["bloom", "bert"])
def test_a_pass_makes_few_logits_and_keeps_none(tiny, monkeypatch, name):
    monkeypatch.setattr(passes, "MOST_LOGITS", 15_000)
    scorer, earlier = Scorer(tiny(name), cache=False), []

    def check(_, __, logits):
        assert logits.numel() <= 15_000 and all(reference() is None for reference in earlier)
        earlier.append(weakref.ref(logits))

    scorer._pipeline.engine.model.get_output_embeddings().register_forward_hook(check)
    scorer.words(TEXTS)
    assert len(earlier) > 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space as a Linux cluster does")
def test_gpt2_loads_within_three_gigabytes_of_address_space(gpt2, monkeypatch):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):  # Each thread reserves some.
        monkeypatch.setenv(name, "1")
    if torch.version.cuda:
        pytest.skip("CUDA's libraries alone take more")
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9, 3 * 10**9)); import psycholing;"
        f"print(psycholing.Scorer('openai-community/gpt2', cache=False).sentences({TEXTS[0]!r})['surprisal'][0])"
    )
    bits = float(subprocess.check_output([sys.executable, "-c", script]))
    assert bits == approx(gpt2.sentences(TEXTS[0])["surprisal"][0], abs=1e-3)


def test_a_pass_keeps_the_keys_of_only_one_path(tiny):
    scorer, kept = Scorer(tiny("llama"), cache=False), []
    engine = scorer._pipeline.engine
    engine.chunk = 40

    def note(model, inputs, output):
        kept.extend(layer.keys.shape[2] for layer in output.past_key_values.layers)

    engine.model.base_model.register_forward_hook(note)
    texts = [f"{number} dogs ran." for number in range(30)]
    scorer.sentences(texts)
    assert 0 < max(kept) <= max(scorer.count_tokens(texts)) < engine.chunk
