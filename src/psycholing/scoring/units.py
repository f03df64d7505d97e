"""From the log-probabilities of tokens to the surprisal, in nats, of words and other runs of tokens."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from psycholing.scoring.windows import BOUNDARY, OPENING, TOKEN

METRICS: dict[str, Callable[[np.ndarray], float]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "range": np.ptp,
    "max": np.max,
    "min": np.min,
}


def unit_surprisals(
    rows: np.ndarray, edges: NDArray[np.intp], metric: str = "sum", whole: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's surprisal over those of its tokens that have one, and their number.

    A unit with none is missing, never 0. With `whole`, so is a unit with any token that has none.
    """
    surprisals = -rows[: edges[-1], TOKEN]
    known = ~np.isnan(surprisals)
    counts = np.diff(np.append(0, known.cumsum())[edges])
    if metric == "sum":
        values = np.diff(np.append(0, np.where(known, surprisals, 0).cumsum())[edges])
    else:
        parts = [part[~np.isnan(part)] for part in np.split(surprisals, edges[1:-1])]
        values = np.array([METRICS[metric](part) if len(part) else np.nan for part in parts])
    values[counts < (np.maximum(np.diff(edges), 1) if whole else 1)] = np.nan
    return values, counts


def boundary_correction(
    rows: np.ndarray, edges: NDArray[np.intp], spaced: NDArray[np.bool_], ends_in_word: bool
) -> np.ndarray:
    """What to add to each unit's surprisal: log B(before it) - log B(after it).

    The space that opens a token says that the word before has ended, so its cost moves to that word
    (Pimentel & Meister 2024). `spaced` marks the space-initial tokens: at any other join nothing moves.
    """
    moved = np.where(np.append(spaced, ends_in_word), rows[:, BOUNDARY], 0)
    if len(spaced) and not spaced[0]:
        moved[0] = rows[0, OPENING]
    return -np.diff(np.nan_to_num(moved)[edges])
