"""What the chapter says of the cause of Pythia-70M's loss, checked with transformers alone."""

import pandas as pd
import pytest
import torch
import transformers

from psycholing.studies.blimp.items import FRESH

MODEL = "EleutherAI/pythia-70m"


def points(dtype, logits_dtype):
    """The accuracy on the bare fresh pairs. A tie counts as right, so that ties can't cause a loss."""
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=dtype).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)

    @torch.no_grad()
    def surprisal(text):
        ids = torch.tensor(tokenizer(tokenizer.bos_token + text).input_ids)
        logits = model(ids[None]).logits[0, :-1].to(logits_dtype)
        return float(torch.nn.functional.cross_entropy(logits.float(), ids[1:], reduction="sum"))

    nats = pd.read_csv(FRESH)[["good", "bad"]].map(surprisal)
    return 100 * (nats["good"] <= nats["bad"]).mean()


@pytest.mark.slow
def test_most_of_the_loss_needs_only_rounded_logits_and_float16_is_spared():
    """The whole loss varies by some points with the processor, so the logits' loss, which doesn't, is the yardstick."""
    exact = points(torch.float32, torch.float32)
    logits_loss = exact - points(torch.float32, torch.bfloat16)
    whole_loss = exact - points(torch.bfloat16, torch.bfloat16)
    assert logits_loss > 10
    assert logits_loss / 2 < whole_loss < 2 * logits_loss
    assert abs(exact - points(torch.float16, torch.float16)) < logits_loss / 4
