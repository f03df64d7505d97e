"""The items of a test on the front page, as its own study loads them, and the ways to score them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from psycholing.errors import InputError
from psycholing.report import stats
from psycholing.runs import catalogue, study
from psycholing.runs.headlines import HeadlineTest
from psycholing.runs.study import Items, Study, Tables
from psycholing.scoring.choices import Choice

BOOK = "book"
CHOICES = {
    BOOK: Choice(),
    "start": Choice(start=True),
    "space": Choice(space=True),
    "boundary": Choice(boundary=True),
    "mean": Choice(mean=True),
    "half": Choice(half=True),
    "start_and_mean": Choice(start=True, mean=True),
}
_BUILTIN = "selectional_restrictions/builtin"


@dataclass(frozen=True, kw_only=True)
class Parameters(study.Parameters):
    sample: int | None = None


@dataclass(frozen=True)
class Tested:
    """Another study's run, and the `tests` that rest on it."""

    tests: list[HeadlineTest]
    given: study.Parameters
    items: Items

    @property
    def owner(self) -> Study[Any, Any]:
        return catalogue.study(self.tests[0].study)

    @property
    def table(self) -> pd.DataFrame:
        return self.items.table

    def rows(self) -> Tables:
        return dict.fromkeys(["scores", "half_scores"], self.items.rows()["scores"])

    def only(self, ids: Collection[Any]) -> Self:
        return replace(self, items=self.items.only(ids))


def load(given: Parameters) -> Tested:
    """`stimuli` names a run of the front page, as `blimp/published` does, or a file of minimal pairs."""
    if given.dtype != "float32":
        raise InputError("Half precision is one of the choices, and is compared with float32. Leave dtype as float32.")
    run = _BUILTIN if given.stimuli == "builtin" else given.stimuli
    tests = [test for test in catalogue.headline_tests() if test.run == run]
    chosen = {"model": given.model, "sample": given.sample, "encoding": given.encoding, "verbatim": given.verbatim}
    if not tests:
        tests, chosen = [_own_pairs()], chosen | {"stimuli": given.stimuli}
    inner = catalogue.parameters_of(tests[0], **chosen)
    return Tested(tests, inner, catalogue.study(tests[0].study).load(inner))


def _own_pairs() -> HeadlineTest:
    """BLiMP's test, with pairs for its units, as a file need have no paradigms."""
    [blimp] = catalogue.study("blimp").tests
    return replace(
        blimp,
        name="Your pairs",
        units="pairs",
        compare=lambda *tables: replace(
            blimp.compare(*tables), estimator=stats.wilson, over=(), for_differences=stats.t_mean
        ),
    )
