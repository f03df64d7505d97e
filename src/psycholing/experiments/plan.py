"""Which runs a `psycholing run` command stands for, given the table in `runs.toml`."""

import hashlib
import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from psycholing.errors import InputError
from psycholing.experiments.notebooks import default_parameters
from psycholing.report.models import full_name
from psycholing.stimuli.files import read_bytes

_TABLE = tomllib.loads(Path(__file__).with_name("runs.toml").read_text("utf-8"))
GROUPS: dict[str, list[str]] = _TABLE.pop("groups")
EXPERIMENTS: dict[str, dict[str, dict[str, Any]]] = _TABLE
FROM_SCRATCH = "from-scratch"
# These say who is tested, where, and on how much: they make no new variant.
_SAME_VARIANT = {"model", "revision", "device", "sample"}


@dataclass(frozen=True)
class Job:
    experiment: str
    variant: str
    parameters: dict[str, Any]
    listed_as: str  # The variant in the table that it comes from, if any. Other parameters can rename it.

    def __str__(self) -> str:
        return f"{self.experiment}/{self.variant} for {self.parameters['model']}"


def require_experiments(names: Sequence[str]) -> None:
    for name in names:
        if name not in EXPERIMENTS:
            raise InputError(f"There is no experiment {name!r}. Choose from: {', '.join(EXPERIMENTS)}.")


def plan(
    experiment: str, models: Sequence[str], variants: Sequence[str], overrides: Mapping[str, Any], full: bool
) -> list[Job]:
    """The book's variants for `models` (by default the book's), or one variant for other `overrides`."""
    defaults = default_parameters(experiment)
    del defaults["output"]
    for name in overrides:
        if name not in defaults:
            raise InputError(f"-p can't set {name!r} for {experiment}. Its parameters: {', '.join(defaults)}.")
    overrides = {name: _typed(name, value, defaults[name]) for name, value in overrides.items()}
    if full and "sample" in defaults:
        overrides["sample"] = None
    models = [model if Path(model).is_dir() else full_name(model) for model in models]

    if overrides.get("revision") and not models:
        raise InputError("A revision belongs to one model. Name it with --model.")

    book = EXPERIMENTS[experiment]
    if unknown := [name for name in variants if name not in book]:
        raise InputError(f"{experiment} has no variant {unknown[0]!r}. Choose from: {', '.join(book)}.")
    if variants:
        entries = {name: book[name] for name in variants}
    elif overrides.keys() - _SAME_VARIANT - {"dtype"}:
        entries = {"": {"parameters": {}, "models": [defaults["model"]]}}
    else:
        entries = {name: entry for name, entry in book.items() if not (models and entry.get("trains"))}
        if overrides.get("sample"):  # A variant that fixes its sample has no other size.
            entries = {name: entry for name, entry in entries.items() if "sample" not in entry["parameters"]}

    jobs = []
    for listed_as, entry in entries.items():
        own = [model for name in entry["models"] for model in _members(name)]
        samples = {model: size for name, size in entry.get("samples", {}).items() for model in _members(name)}
        for model in own if own == [FROM_SCRATCH] or not models else models:
            sample = {"sample": samples[model]} if model in samples else {}
            parameters = defaults | entry["parameters"] | sample | overrides | {"model": model}
            if parameters.get("sample") == "all":  # TOML has no None.
                parameters["sample"] = None
            jobs.append(Job(experiment, _variant_name(parameters, defaults, book), parameters, listed_as))
    return jobs


def _members(name: str) -> list[str]:
    return GROUPS.get(name, [name])


def _variant_name(parameters: dict[str, Any], defaults: dict[str, Any], book: dict[str, Any]) -> str:
    def changes(values: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in values.items() if k not in _SAME_VARIANT and v != defaults[k]}

    changed = changes(parameters)
    for name, entry in book.items():
        same_sample = entry["parameters"].get("sample") in (None, parameters.get("sample") or "all")
        if changes(entry["parameters"]) == changed and same_sample:
            return name
    # A file's name doesn't tell it from another of that name, or from itself before an edit.
    files = [value for value in changed.values() if isinstance(value, str) and Path(value).is_file()]
    if Path(parameters["stimuli"]).is_dir():
        files += sorted(map(str, Path(parameters["stimuli"]).glob("*.json")))
    identity = [json.dumps(changed, sort_keys=True).encode(), *map(read_bytes, files)]
    digest = hashlib.sha256(b"".join(identity)).hexdigest()[:8]
    stem = re.sub(r"[^\w-]", "_", Path(str(parameters["stimuli"])).stem)[:40]
    return f"custom-{stem}-{digest}"


def _typed(name: str, value: Any, default: Any) -> Any:
    """A value from the command line, in the type of the notebook's default."""
    if name == "sample":
        if value == "all":
            return None
        if not str(value).isdecimal() or int(value) < 1:
            raise InputError(f"-p sample takes a positive whole number or 'all', not {value!r}.")
        return int(value)
    if not isinstance(value, str) or default is None or isinstance(default, str):
        return value
    try:
        parsed = json.loads(value.lower())
    except json.JSONDecodeError:
        parsed = None
    if type(parsed) is not type(default) and (type(parsed), type(default)) != (int, float):
        raise InputError(f"-p {name} takes a value like {json.dumps(default)}, not {value!r}.")
    return parsed
