"""The one list of models: the name, colour, size and place in the order that each keeps throughout the book."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd


class Model(NamedTuple):
    label: str
    colour: str
    millions: int  # Of parameters.
    group: str = ""  # What a `runs.toml` may say in place of its name.
    family: str = ""  # Only the causal models that the chapters compare have one.


# One hue of the Okabe-Ito palette for each family, darker with size.
KNOWN = {
    "distilbert/distilgpt2": Model("DistilGPT-2", "#56B4E9", 82, "small", "GPT-2"),
    "openai-community/gpt2": Model("GPT-2", "#0072B2", 124, "small", "GPT-2"),
    "openai-community/gpt2-medium": Model("GPT-2 medium", "#004C7A", 355, "larger", "GPT-2"),
    "openai-community/gpt2-large": Model("GPT-2 large", "#002B46", 774, "larger", "GPT-2"),
    "openai-community/gpt2-xl": Model("GPT-2 XL", "#001D2F", 1558),
    "EleutherAI/pythia-70m": Model("Pythia-70M", "#E69F00", 70, "small", "Pythia"),
    "EleutherAI/pythia-160m": Model("Pythia-160M", "#C25400", 162, "small", "Pythia"),
    "EleutherAI/pythia-410m": Model("Pythia-410M", "#7A3000", 405, "larger", "Pythia"),
    "EleutherAI/pythia-1.4b": Model("Pythia-1.4B", "#4A1C00", 1415, "larger", "Pythia"),
    "HuggingFaceTB/SmolLM2-135M": Model("SmolLM2-135M", "#3CC29E", 135, "small", "SmolLM2"),
    "HuggingFaceTB/SmolLM2-360M": Model("SmolLM2-360M", "#00704F", 362, "small", "SmolLM2"),
    "HuggingFaceTB/SmolLM2-1.7B": Model("SmolLM2-1.7B", "#00402D", 1711, "larger", "SmolLM2"),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": Model("SmolLM2-1.7B-Instruct", "#4F6B00", 1711),
    "google-bert/bert-base-cased": Model("BERT", "#DB9BBE", 108, "masked"),
    "FacebookAI/roberta-base": Model("RoBERTa", "#B05088", 125, "masked"),
    "FacebookAI/xlm-roberta-base": Model("XLM-RoBERTa", "#6E2450", 278),
    "sentence-transformers/all-MiniLM-L6-v2": Model("MiniLM-L6", "#222222", 23, "encoder"),
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": Model("DeBERTa-v3 NLI", "#222222", 184),
}
OTHER_COLOUR = "#6B6B6B"

# By their labels: the book's causal models, and each family's from small to large.
BOOK = [model.label for model in KNOWN.values() if model.family]
LADDERS = {
    family: [model.label for model in KNOWN.values() if model.family == family]
    for family in ("GPT-2", "Pythia", "SmolLM2")
}
MILLIONS = {model.label: model.millions for model in KNOWN.values()}
# The two smallest of each family, which are cheap enough for secondary analyses.
SIX = [model.label for model in KNOWN.values() if model.group == "small"]


def members(name: str) -> list[str]:
    """The models that a name in a `runs.toml` stands for: a group, `causal` for all of `BOOK`, or just that model."""
    if name == "causal":
        return members("small") + members("larger")
    return [known for known, model in KNOWN.items() if model.group == name] or [name]


def full_name(model: str) -> str:
    """`gpt2` and `openai-community/gpt2` are one model, and share one row in the book."""
    return next((name for name in KNOWN if model.lower() in (name.lower(), name.split("/")[1].lower())), model)


def label(model: str, revision: str | None = None) -> str:
    name = KNOWN[model].label if model in KNOWN else model
    return f"{name}@{revision}" if revision else name


def shown_as(model: str) -> str:
    """The label of a model as a user named it, perhaps with its revision. A folder keeps its name."""
    name, _, revision = model.partition("@")
    return model if Path(model).is_dir() else label(full_name(name), revision)


def colour(model_label: str) -> str:
    colours = {model.label: model.colour for model in KNOWN.values()}
    return colours.get(model_label.partition("@")[0], OTHER_COLOUR)


def in_order(labels: Iterable[str]) -> list[str]:
    """The distinct labels: the book's models first, then any others by name."""
    places = {model.label: place for place, model in enumerate(KNOWN.values())}
    return sorted(set(labels), key=lambda name: (places.get(name.partition("@")[0], len(places)), name))


def step_name(smaller: str, larger: str) -> str:
    return f"{smaller} → {larger}"


def of_book(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the book's causal models. A finding names its models, so that a reader's own can't break it."""
    return table[table["model"].isin(BOOK)]


def of_six(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["model"].isin(SIX)]
