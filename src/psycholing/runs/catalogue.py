"""The studies, found by their folders, and the runs that each lists in its `runs.toml`."""

import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from importlib import import_module
from typing import Any

from psycholing.errors import InputError
from psycholing.report.models import members
from psycholing.runs.headlines import HeadlineTest
from psycholing.runs.study import Parameters, Study
from psycholing.stimuli.downloads import STUDIES


@dataclass(frozen=True)
class Variant:
    """An entry of a `runs.toml`."""

    parameters: dict[str, Any]  # Where it departs from the study's defaults.
    models: list[str]  # Models or groups. With none, the book stores no run of it.
    samples: dict[str, int | str] = field(default_factory=dict)  # For models or groups with a sample of their own.
    trains: bool = False  # Then `--model` leaves it out, unless `--variant` names it.
    minutes: float | None = None  # Roughly, on two cores: for GPT-2, or for the network that it trains.

    @property
    def book_models(self) -> list[str]:
        return [model for name in self.models for model in members(name)]

    def parameters_for(self, model: str) -> dict[str, Any]:
        for name, size in self.samples.items():
            if model in members(name):
                return self.parameters | {"sample": size}
        return self.parameters


def studies() -> list[str]:
    return sorted(path.parent.name for path in STUDIES.glob("*/__init__.py"))


def require_studies(names: Sequence[str]) -> None:
    for name in names:
        if name not in studies():
            raise InputError(f"There is no experiment {name!r}. Choose from: {', '.join(studies())}.")


def study(name: str) -> Study[Any, Any]:
    return import_module(f"psycholing.studies.{name}").STUDY


def in_order() -> list[str]:
    """As the book has their chapters."""
    return sorted(studies(), key=lambda name: study(name).place)


def headline_tests() -> list[HeadlineTest]:
    return [test for name in in_order() for test in study(name).tests]


def parameters_of(test: HeadlineTest, **chosen: Any) -> Parameters:
    """Of the run that a test rests on, with no work that it doesn't read. Of `chosen`, its study takes what it has."""
    listed = variants(test.study)[test.variant].parameters
    return study(test.study).parameters.among({**listed, **test.lighter, **chosen})


def defaults(name: str) -> dict[str, Any]:
    return asdict(study(name).parameters())


def variants(name: str) -> dict[str, Variant]:
    """A study without a `runs.toml` has one: its notebook as it stands."""
    path = STUDIES / name / "runs.toml"
    if not path.exists():
        return {defaults(name)["stimuli"]: Variant({}, [defaults(name)["model"]])}
    return {variant: Variant(**entry) for variant, entry in tomllib.loads(path.read_text("utf-8")).items()}
