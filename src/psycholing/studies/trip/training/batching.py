"""Batches of sentences for an encoder that only reads."""

from collections.abc import Iterable, Iterator
from typing import Any

from tqdm import tqdm

from psycholing.errors import InputError
from psycholing.scoring.engine.loading import Loaded

Texts = tuple[str, ...]  # One sentence, or an earlier and a later one.
BATCH = 48


def batches(inputs: Iterable[Texts], encoder: Loaded) -> Iterator[tuple[list[Texts], Any]]:
    """Each with its tokens, on the encoder's device. Like lengths go together, so that little is padding."""
    lengths = {texts: len(encoder.tokenizer(*texts).input_ids) for texts in inputs}
    ordered = sorted(lengths, key=lengths.__getitem__)
    if ordered and lengths[ordered[-1]] > encoder.context:
        raise InputError(f"A text is longer than the encoder's {encoder.context} tokens: {ordered[-1][0][:60]!r}.")
    for at in tqdm(range(0, len(ordered), BATCH), "Encoding", delay=3, mininterval=10):
        batch = ordered[at : at + BATCH]
        columns = map(list, zip(*batch, strict=True))
        yield batch, encoder.tokenizer(*columns, padding=True, return_tensors="pt").to(encoder.model.device)
