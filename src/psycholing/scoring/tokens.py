"""Tokenising a whole text once, and finding the tokens of its words, regions or segments."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
# Byte-level tokenizers spell a leading space Ġ, and SentencePiece ones ▁. Added tokens keep it as it is.
SPACE_MARKS = ("Ġ", "▁", " ")
WORD = re.compile(r"\S+")


class Tokens(NamedTuple):
    ids: Ids
    spans: Ids  # The characters from which each token was made, as start and stop.
    words: Ids  # The tokenizer's own idea of the word that each token belongs to.


def tokenize(tokenizer: Any, texts: Sequence[str]) -> Iterator[Tokens]:
    """Without special tokens. A few texts at a time, as the tokenizer's own records are large."""
    remaining = iter(texts)
    while batch := list(islice(remaining, 64)):
        for encoding in tokenizer(batch, add_special_tokens=False, verbose=False).encodings:
            spans = np.array(encoding.offsets, dtype=np.int32).reshape(-1, 2)
            words = [-1 if word is None else word for word in encoding.word_ids]
            yield Tokens(np.array(encoding.ids, dtype=np.int32), spans, np.array(words, dtype=np.int32))


def unit_edges(text: str, tokens: Tokens, starts: Sequence[int]) -> NDArray[np.intp]:
    """Unit `k`, which begins at character `starts[k]`, owns the tokens `edges[k]` to `edges[k + 1]`.

    A token belongs where its first non-space character stands, and a token of spaces alone to the next
    unit. So a unit takes every token that starts after the last non-space character before it. Spaces
    at the very end stay with the last unit that has any text.
    """
    ends = []
    for start in starts:
        while start and text[start - 1].isspace():
            start -= 1
        ends.append(start)
    edges = np.searchsorted(np.maximum.accumulate(tokens.spans[:, 0]), ends)
    edges[np.array(ends) >= len(text.rstrip())] = len(tokens.ids)
    return np.append(edges, len(tokens.ids))


def crossed_joins(text: str, tokens: Tokens, starts: Sequence[int], edges: NDArray[np.intp]) -> list[bool]:
    """For each unit, whether a token of an earlier unit reaches into its text."""
    reach = np.append(0, tokens.spans[:, 1])[edges[:-1]].tolist()
    return [bool(text[start:end].strip()) for start, end in zip(starts, reach, strict=True)]


def space_initial(tokenizer: Any, width: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which rows of the output layer are tokens that start with a space, and which are other tokens.

    The layer may be wider than the vocabulary: those rows are neither.
    """
    spaced, other = np.zeros(width, dtype=bool), np.zeros(width, dtype=bool)
    for token, index in tokenizer.get_vocab().items():
        if index < width:
            (spaced if token.startswith(SPACE_MARKS) else other)[index] = True
    return spaced, other
