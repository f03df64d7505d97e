"""The 34 SyntaxGym suites, their circuits, and the outcomes that Hu et al. (2020) published."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import pandas as pd

from psycholing.errors import InputError
from psycholing.runs import study
from psycholing.stimuli import downloads
from psycholing.stimuli.formula import Formula
from psycholing.stimuli.samples import take_sample
from psycholing.stimuli.suite import KEYS, Suite
from psycholing.stimuli.suite_files import read_suite
from psycholing.studies.center_embedding import items as center_embedding

# By the first word of a suite's name.
CIRCUITS = {
    "number": "Agreement",
    "npi": "Licensing",
    "reflexive": "Licensing",
    "npz": "Garden paths",
    "mvrr": "Garden paths",
    "subordination": "Gross syntactic state",
    "center": "Centre embedding",
    "fgd": "Long-distance dependencies",
    "cleft": "Long-distance dependencies",
}
UNCOUNTED = ["fgd-embed3", "fgd-embed4", "nn-nv-rpl"]  # The published overall score leaves these out.
PUBLISHED_MODELS = {
    "gpt-2-xl-pretrained": "GPT-2 XL",
    "gpt-2-pretrained": "GPT-2",
    "transformer-xl": "Transformer XL",
    "jrnn": "JRNN",
    "grnn": "GRNN",
}
SENTENCE = ["suite", "item", "condition"]


@dataclass(frozen=True, kw_only=True)
class Parameters(study.Parameters):
    formula: str = ""
    sample: int | None = None
    all_conventions: bool = True
    baselines: bool = False
    stray_spaces: bool = True


@dataclass(frozen=True)
class Sample:
    """The `suites` with the items that a run scores."""

    suites: list[Suite]
    has_profiles: bool = True  # Whether the run also keeps the regions that no prediction reads.

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat([suite.cells for suite in self.suites])

    def rows(self) -> study.Tables:
        cells = pd.concat([suite.cells.assign(suite=suite.name, is_read=is_read(suite)) for suite in self.suites])
        keys = {"scores": cells.loc[cells["is_read"], ["suite", *KEYS]]}
        return keys | {"profiles": cells[SENTENCE].drop_duplicates()} if self.has_profiles else keys

    def only(self, ids: Collection[Any]) -> Self:
        return replace(self, suites=[suite.subset(ids) for suite in self.suites if set(ids) & set(suite.items)])

    def with_texts(self, outcomes: pd.DataFrame) -> pd.DataFrame:
        """With each item's sentences, and a user's other columns."""
        tables = [suite.with_texts(outcomes[outcomes["suite"] == suite.name]) for suite in self.suites]
        return pd.concat(tables, ignore_index=True)


def load(given: Parameters) -> Sample:
    """Up to `sample` items of each suite. A smaller sample lies inside a larger one."""
    suites = published_suites() if given.stimuli == "published" else _other_suites(given)
    if given.sample is not None:
        items = pd.DataFrame([{"suite": suite.name, "item": item} for suite in suites for item in suite.items])
        chosen = take_sample(items, given.sample, per=["suite"]).groupby("suite")["item"].agg(list)
        suites = [suite.subset(chosen[suite.name]) for suite in suites]
    return Sample(suites, has_profiles=given.all_conventions)


def published_suites() -> list[Suite]:
    paths = sorted(path for path in downloads.files_of("syntaxgym") if path.endswith(".json"))
    return [_as_published(downloads.fetch("syntaxgym", path)) for path in paths]


@cache
def _as_published(file: Path) -> Suite:
    return read_suite(file, verbatim=True)


def _other_suites(given: Parameters) -> list[Suite]:
    """The centre-embedding items, a user's suite, or a folder of JSON suites."""
    if given.stimuli == "builtin" or not Path(given.stimuli).is_dir():
        return center_embedding.load_suites(given.stimuli, given.formula, **given.reading)
    files = sorted(Path(given.stimuli).glob("*.json"))
    suites = [suite for file in files for suite in _other_suites(replace(given, stimuli=str(file)))]
    if not suites or len({suite.name for suite in suites}) < len(suites):
        raise InputError(f"The folder {given.stimuli} must hold one or more .json suites, each with a name of its own.")
    return suites


def is_read(suite: Suite) -> list[bool]:
    """For each of the suite's cells, whether some prediction reads it."""
    terms = {term for formula in suite.predictions for term in formula.terms.values()}
    cells = zip(suite.cells["condition"], suite.cells["region"], strict=True)
    return [(condition, region) in terms or (condition, None) in terms for condition, region in cells]


def up_to_last_read(suite: Suite) -> Suite:
    """Each sentence cut off after the last region that a prediction reads. Later words can't change its score."""
    backwards = suite.cells.assign(is_read=is_read(suite)).iloc[::-1]
    is_needed = backwards.groupby(["item", "condition"])["is_read"].cummax().iloc[::-1]
    return replace(suite, cells=suite.cells[is_needed].reset_index(drop=True))


def circuit(suite: str) -> str:
    return "Not counted" if suite in UNCOUNTED else CIRCUITS.get(suite.split("_")[0], "Other")


def examples() -> pd.DataFrame:
    """By suite: a plain `name`, and two sentences of ours whose bracketed words are `expected` and `surprising`."""
    return pd.read_csv(Path(__file__).with_name("builtin") / "examples.csv", index_col="suite")


def published_outcomes() -> pd.DataFrame:
    """`published_model, suite, item, correct`. Their files count items from 0, and ours go by the suite's numbers."""
    items = {(suite.name, place): item for suite in published_suites() for place, item in enumerate(suite.items)}
    tables = []
    for name, label in PUBLISHED_MODELS.items():
        table = pd.read_csv(downloads.fetch("syntaxgym", f"data/raw/sg_results/syntaxgym_results_{name}_.csv"))
        table["item"] = [items[key] for key in zip(table["suite"], table["item"], strict=True)]
        tables.append(table.drop(columns="model").assign(published_model=label))
    return pd.concat(tables, ignore_index=True)


def designs(suites: Sequence[Suite]) -> pd.DataFrame:
    """What a run keeps of each suite: its regions and predictions, and two facts about its text. No sentence."""
    return pd.DataFrame([_design(suite) for suite in suites])


def _design(suite: Suite) -> dict[str, object]:
    return {
        "suite": suite.name,
        "regions": json.dumps(suite.regions),
        "predictions": json.dumps([formula.text for formula in suite.predictions]),
        "first_word_varies": _first_word_varies(suite),
        "has_punctuation": suite.cells["content"].str.strip().str.match(r"[,.;:!?]").any(),
    }


def _first_word_varies(suite: Suite) -> bool:
    """Whether the conditions open with different words in most items."""
    cells = suite.cells.assign(word=suite.cells["content"].str.split().str[0])
    first_words = cells.groupby(["item", "condition"])["word"].first()  # Of the first region that isn't empty.
    varies = first_words.groupby("item").nunique() > 1
    return varies.mean() > 0.5


def suite_or_outline(design: pd.Series, scores: pd.DataFrame) -> tuple[Suite, bool]:
    """For the book, which never downloads: the suite and True, or else its row of `designs` as one, and False."""
    if path := downloads.at_hand("syntaxgym", center_embedding.suite_path(design["suite"])):
        return _as_published(path), True
    regions = {int(number): name for number, name in json.loads(design["regions"]).items()}
    cells = scores[KEYS].drop_duplicates(ignore_index=True).assign(content="·")
    predictions = [Formula(text) for text in json.loads(design["predictions"])]
    return Suite(design["suite"], regions, cells, predictions), False
