"""Any model on the front page's tests, beside the book's models and baselines on the same items."""

import math
import sys
import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import uuid4

import pandas as pd

from psycholing.errors import InputError, MaskedModelError
from psycholing.overview import reference
from psycholing.report.comparison import Comparison
from psycholing.runs import catalogue
from psycholing.runs.catalogue import headline_tests
from psycholing.runs.headlines import HeadlineTest
from psycholing.runs.plan import duration
from psycholing.runs.study import Items, Parameters, Tables
from psycholing.scoring.profile import ENCODER_DECODER
from psycholing.scoring.scorer import Scorer

_TIMED_SHARE = 0.05  # Of a test's items, to tell how long the rest will take.
_MOST_UNREAD = 0.2  # Beyond this share, what is left is another test than the book's.


@dataclass(frozen=True, eq=False)
class Task:
    """The run that some tests rest on, with its items loaded."""

    tests: list[HeadlineTest]
    given: Parameters
    items: Items

    def __str__(self) -> str:
        return "; ".join(test.name for test in self.tests)

    def run(self, model: str, scorer: Scorer) -> Tables:
        study, given = catalogue.study(self.tests[0].study), replace(self.given, model=model)
        tables = study.score(scorer, self.items, given)
        unread = tables["scores"].filter(like="surprisal").isna().any(axis="columns").mean()
        if unread > _MOST_UNREAD:
            raise InputError(f"It can't read {unread:.0%} of the texts.")
        return tables | study.summarise(tables, self.items, given)

    def seconds(self, scorer: Scorer) -> float:
        """From the time for a few items. They are drawn anew, so that as many are in the cache as of the rest."""
        of_rows = self.items.rows()["scores"]["item"]
        drawn = of_rows.drop_duplicates().sample(math.ceil(_TIMED_SHARE * of_rows.nunique())).tolist()
        started = time.perf_counter()
        catalogue.study(self.tests[0].study).score(scorer, self.items.only(drawn), self.given)
        return (time.perf_counter() - started) / of_rows.isin(drawn).mean()


class Evaluation:
    """It loads the items, and then takes one model at a time. What it can't do, it names and leaves out."""

    def __init__(self, quick: bool) -> None:
        self.quick = quick
        self.settings: dict[str, Mapping] = {}  # Of each model's scorer, in the order of evaluation.
        self.left_out: list[str] = []
        self._values: dict[str, list[Comparison]] = {}  # By test, one for each model.
        with warnings.catch_warnings(action="ignore"):  # A user can do nothing about the published files.
            self._tasks = list(self._load())

    def add(self, model: str, scorer: Scorer) -> None:
        if scorer.kind == ENCODER_DECODER:
            raise InputError(f"{model} is an encoder-decoder, and the tests have no source texts for it.")
        self.settings[model] = scorer.settings
        seconds = self._timed(model, scorer)
        print(f"{model} will take {duration(sum(seconds.values()) / 60)} on this machine.", file=sys.stderr)
        with _each_kind_of_note_once():
            for number, task in enumerate(seconds, 1):
                print(f"[{number}/{len(seconds)}] {task}", file=sys.stderr)
                with self._leaving_out(f"{task}, for {model}"):
                    tables = task.run(model, scorer)
                    for test in task.tests:
                        self._values.setdefault(test.name, []).append(reference.essentials(test.of_run(model, tables)))

    @cached_property
    def comparisons(self) -> list[tuple[HeadlineTest, Comparison]]:
        """After the last `add`: each test that some model took, on the items that they and the book's all have."""
        tests = [test for task in self._tasks for test in task.tests if test.name in self._values]
        return [(test, _beside_book(test, self._values[test.name])) for test in tests]

    def _load(self) -> Iterator[Task]:
        runs: dict[tuple[str, Parameters], list[HeadlineTest]] = {}
        for test in headline_tests():
            with self._leaving_out(test.name):
                runs.setdefault((test.study, _parameters(test, self.quick)), []).append(test)
        for (study, given), tests in runs.items():
            with self._leaving_out("; ".join(test.name for test in tests)):
                yield Task(tests, given, catalogue.study(study).load(given))

    def _timed(self, model: str, scorer: Scorer) -> dict[Task, float]:
        """The seconds for each task that the model can do."""
        seconds = {}
        with warnings.catch_warnings(action="ignore"):  # The run itself gives them.
            scorer.sentences(uuid4().hex[:8])  # No cache has this, so the model loads before the clock starts.
            for task in self._tasks:
                with self._leaving_out(f"{task}, for {model}"):
                    seconds[task] = task.seconds(scorer)
        return seconds

    @contextmanager
    def _leaving_out(self, what: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            cause = "It needs a model that reads from left to right." if isinstance(error, MaskedModelError) else error
            self.left_out.append(f"{what}: {cause}")
            print(f"Left out: {self.left_out[-1]}", file=sys.stderr)


def _parameters(test: HeadlineTest, quick: bool) -> Parameters:
    """Of the book's run, with the sample that all its models have, or the start of that."""
    if quick and test.quick == "left out":
        raise InputError("It takes too long for --quick.")
    chosen = reference.read(test).attrs
    if quick and isinstance(test.quick, int):
        chosen = {"sample": min(test.quick, chosen["sample"] or test.quick)}
    return catalogue.parameters_of(test, **chosen)


def _beside_book(test: HeadlineTest, evaluated: list[Comparison]) -> Comparison:
    book, keys = reference.read(test), list(evaluated[0].item)
    rows = pd.concat([*(own.rows.assign(role="model") for own in evaluated), book], ignore_index=True)
    rows = rows[rows.groupby(keys)["model"].transform("size") == rows["model"].nunique()]
    rivals = rows.loc[rows["role"] != "model", ["model", "role"]].drop_duplicates()
    return replace(evaluated[0], rows=rows, rivals=tuple(rivals.itertuples(index=False, name=None)))


@contextmanager
def _each_kind_of_note_once() -> Iterator[None]:
    """A study calls the scorer many times, and a note that holds for one call mostly holds for all."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as notes:
        yield
    for note in {(note.filename, note.lineno): note for note in notes}.values():
        warnings.warn(note.message, stacklevel=2)
