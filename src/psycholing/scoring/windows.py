"""The unit of work and of caching: a stretch of tokens that fits the model's context."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from psycholing.scoring.tokens import Ids

# One row for each token read. Column 0 is its log-probability; a causal model adds the log-mass,
# at the same place, of the tokens that end a word and of those that can open a text.
LogProbs = NDArray[np.float32]
TOKEN, BOUNDARY, OPENING = range(3)
# Engines yield these as they go: the index of each window that is finished, and its rows.
Finished = list[tuple[int, LogProbs]]


class Window(NamedTuple):
    """The model sees `ids`, and the tokens from `start` to `stop` are read."""

    ids: Ids
    start: int
    stop: int
    words: Ids | None = None  # For masked models: pieces that are masked together share a number.


def spans(length: int, first: int, size: int, lookahead: int) -> Iterator[tuple[int, int, int, int]]:
    """Overlapping windows, as `(left, right, start, stop)`, that read each token from `first` on once.

    Past the first window, a token has at least `size // 2 - lookahead` tokens before it. Before
    the last, it has at least `lookahead` after it.
    """
    left = done = 0
    while done < length:
        right = min(left + size, length)
        stop = length if right == length else right - lookahead
        if stop > max(done, first):
            yield left, right, max(done, first), stop
        left, done = left + size // 2, stop
