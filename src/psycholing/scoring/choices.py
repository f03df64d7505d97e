"""A scorer that answers every call in another way than it was asked to, as another tool would.

So a whole experiment can be repeated under another convention, with no change to its code.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from psycholing.scoring.passages import Passage
from psycholing.scoring.scorer import Scorer


@dataclass(frozen=True)
class Choice:
    """What is done otherwise."""

    start: bool = False  # The start token is left out where a call has it, and added where it has none.
    space: bool = False  # A space comes before the first word.
    boundary: bool = False  # The boundary correction is added, or left out.
    mean: bool = False  # Surprisal is divided by the number of tokens.
    half: bool = False  # The whole model is in bfloat16, with none of the care that our own `dtype` takes.

    @property
    def needs_own_pass(self) -> bool:
        return self.start or self.space or self.half


class Rescorer(Scorer):
    """It shares the model of a causal `scorer`, which stays as it is."""

    def __init__(self, scorer: Scorer, choice: Choice) -> None:
        scorer.require_causal("the choices of scoring")
        vars(self).update(vars(scorer))
        self._choice = choice
        self._framing = replace(self._framing, leading_space=self._framing.leading_space != choice.space)
        if choice.half:
            from psycholing.scoring.engine.rounded import all_in_half  # Importing torch takes seconds.

            self._pipeline = copy(self._pipeline)
            self._pipeline.engine, self._pipeline.cache = all_in_half(scorer._pipeline.engine), None

    def _units(self, passages: Sequence[Passage], bos: bool, boundary: bool, nats: bool, **rest: Any) -> pd.DataFrame:
        choice = self._choice
        corrected = boundary != choice.boundary
        # The choices that need no pass of their own all ask for the correction, so that the cache serves them.
        table = super()._units(passages, bos != choice.start, corrected or not choice.needs_own_pass, nats, **rest)
        if not corrected:
            table["surprisal"] -= table["correction"]
            table["correction"] *= 0
        if choice.mean:
            table[["surprisal", "correction"]] = table[["surprisal", "correction"]].div(table["tokens"], axis="index")
        table.attrs["boundary"] = corrected
        return table
