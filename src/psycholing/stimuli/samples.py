"""Samples as prefixes of one seeded order, so that a smaller sample lies inside every larger one."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from psycholing.errors import InputError


def seeded_order(length: int, seed: int | str) -> np.ndarray:
    """A permutation made by hashing, which no version of NumPy or Python can change."""
    keys = [hashlib.sha256(f"{seed}:{index}".encode()).digest() for index in range(length)]
    return np.array(sorted(range(length), key=keys.__getitem__), dtype=np.int64)


def take_sample(table: pd.DataFrame, size: int | None, seed: int = 0, per: Sequence[str] = ()) -> pd.DataFrame:
    """Up to `size` rows, or so many for each group of the columns `per`, in the table's order. None is all."""
    if size is None:
        return table
    if size < 1:
        raise InputError(f"A sample must have 1 row or more, not {size}.")
    order = seeded_order(len(table), seed)
    places = table.iloc[order].groupby(list(per)).cumcount().to_numpy() if per else np.arange(len(table))
    return table.iloc[np.sort(order[places < size])]
