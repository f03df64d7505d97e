"""The items of a test on the front page, as its own study loads them, and the ways to score them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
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
HARDER, CONTROLS = (Path(__file__).with_name("builtin") / f"{name}.csv" for name in ("harder", "controls"))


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
    """`stimuli` is a run of the front page, such as `blimp/published`, or `fresh`, `harder`, `controls` or a file."""
    if given.dtype != "float32":
        raise InputError("Half precision is one of the choices, and is compared with float32. Leave dtype as float32.")
    if given.stimuli == "fresh":
        return _loaded([_blimps("Fresh pairs")], given, stimuli="fresh")
    if given.stimuli == "harder":
        return _loaded([_blimps("Harder pairs")], given, stimuli=str(HARDER))
    if given.stimuli == "controls":
        return _loaded([_plain_pairs("Controls")], given, stimuli=str(CONTROLS))
    run = _BUILTIN if given.stimuli == "builtin" else given.stimuli
    if tests := [test for test in catalogue.headline_tests() if test.run == run]:
        return _loaded(tests, given)
    if not Path(given.stimuli).expanduser().exists():
        runs = dict.fromkeys(test.run for test in catalogue.headline_tests())
        names = ", ".join(["builtin", "fresh", "harder", "controls", *runs])
        raise InputError(f"There is no file {given.stimuli}. Give one with pairs, or {names}.")
    return _loaded([_plain_pairs("Your pairs")], given, stimuli=given.stimuli)


def _loaded(tests: list[HeadlineTest], given: Parameters, **more: str) -> Tested:
    passed_on = {name: getattr(given, name) for name in ("model", "sample", "encoding", "verbatim")}
    inner = catalogue.parameters_of(tests[0], **passed_on, **more)
    return Tested(tests, inner, catalogue.study(tests[0].study).load(inner))


def _blimps(name: str) -> HeadlineTest:
    [blimp] = catalogue.study("blimp").tests
    return replace(blimp, name=name)


def _plain_pairs(name: str) -> HeadlineTest:
    """BLiMP's test, with pairs for its units, as a file need have no paradigms."""
    blimp = _blimps(name)
    return replace(
        blimp,
        units="pairs",
        compare=lambda *tables: replace(
            blimp.compare(*tables), estimator=stats.wilson, over=(), for_differences=stats.t_mean
        ),
    )
