"""What a run of PreTENS uses: sentences whose sense depends on a taxonomy, and the prompts that they are put in."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from psycholing.errors import InputError
from psycholing.runs import study
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.tables import carry_columns
from psycholing.studies.pretens.items.controls import control_sentences
from psycholing.studies.pretens.items.matched import matched_sentences
from psycholing.studies.pretens.items.prompts import Prompt
from psycholing.studies.pretens.items.sentences import (
    COLUMNS,
    held_out,
    load_graded,
    load_sentences,
    read_labelled,
    weighted_sample,
)
from psycholing.studies.pretens.items.unrelated import unrelated_sentences
from psycholing.studies.pretens.items.wording import LANGUAGES

_CONTROLS = {"controls": control_sentences, "unrelated": unrelated_sentences}
_CHOICES: dict[str, Collection[str]] = {
    "language": LANGUAGES,
    "design": ["sentences", "pairs", "foils", *_CONTROLS],
    "style": ["cloze", "mcqa", "question", "plain", "short", "trained"],
}


@dataclass(frozen=True, kw_only=True)
class Parameters(study.Parameters):
    train: str = ""
    design: str = "sentences"
    language: str = "it"
    style: str = "cloze"
    shots: int = 15
    seeds: int = 3
    sample: int | None = 25

    def scorer(self, **options: Any) -> Scorer:
        """A question goes through the model's chat template, if it has one."""
        chat = self.style == "question" and _has_chat_template(self.model, self.revision)
        return super().scorer(**{"chat": chat} | options)


@dataclass(frozen=True)
class Materials:
    pool: pd.DataFrame  # The training sentences.
    test: pd.DataFrame
    sample: pd.DataFrame  # The part of `test` that is judged: sentences with a `weight`, or those of matched pairs.
    graded: pd.DataFrame | None  # Sentences that people have rated, where these are scored too.
    prompts: list[Prompt]
    asked: pd.DataFrame  # For each row of the scores or predictions, its keys and its `text`.

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat([self.pool, self.sample, self.graded])

    def rows(self) -> study.Tables:
        return {"predictions" if "system" in self.asked else "scores": self.asked.drop(columns="text")}

    def only(self, ids: Collection[Any]) -> Self:
        return replace(self, asked=self.asked[self.asked["item"].isin(ids)])


def load(given: Parameters) -> Materials:
    for name, choices in _CHOICES.items():
        if getattr(given, name) not in choices:
            raise InputError(f"The {name} must be one of {', '.join(choices)}, not {getattr(given, name)!r}.")
    if given.seeds < 1 and given.style in ("cloze", "mcqa", "trained"):
        raise InputError(f"seeds is how often to draw the demonstrations, or to train: 1 or more, not {given.seeds}.")
    if given.design in _CONTROLS and (given.stimuli, given.language) != ("builtin", "en"):
        raise InputError('The controls are built in, and English. They need stimuli "builtin" and language "en".')
    paired = given.design != "sentences"
    pool, test = load_sentences(given.stimuli, given.language, both_orders=paired, **given.reading)
    if given.train:
        pool = read_labelled(given.train, given.language, **given.reading)[COLUMNS]
    if given.style == "trained":
        return _for_training(pool, test, given.seeds)
    sample = _sample(test, given)
    if given.style in ("cloze", "mcqa"):
        seeds = range(given.seeds if given.shots else 1)  # With no shots there is nothing to draw.
        prompts = [Prompt(pool, given.language, given.style, given.shots, seed) for seed in seeds]
        parts: dict[tuple[Any, ...], pd.DataFrame] = {}
        for prompt in prompts:
            parts |= {(prompt.seed, "calibration"): prompt.calibration, (prompt.seed, "test"): sample}
        return Materials(pool, test, sample, None, prompts, _stacked(parts, ["seed", "split"]))
    rated = (given.stimuli, given.design, given.style) == ("published", "sentences", "plain")
    graded = load_graded(given.language, given.sample) if rated else None
    return Materials(pool, test, sample, graded, [], pd.concat([sample, graded])[["item", "text"]])


def with_text(scores: pd.DataFrame, materials: Materials, given: Parameters) -> pd.DataFrame:
    """The test sentences' scores beside the text that was scored, and a user's other columns. Not PreTENS's text."""
    if given.stimuli == "published":
        return scores
    tested = scores[scores["split"] == "test"] if "split" in scores else scores
    tested = tested.merge(materials.sample[COLUMNS], on="item")
    if given.stimuli == "builtin" or given.design == "foils":  # A foil is no row of a user's file.
        return tested
    own = read_labelled(given.stimuli, given.language, **given.reading)
    # Matched pairs have ids of their own.
    key = ["text", "construction", "label"] if "pair" in materials.sample else ["item"]
    rows = tested[key].merge(own[key].drop_duplicates().reset_index(), how="left")["index"]
    return carry_columns(tested, own, COLUMNS, rows)


def _sample(test: pd.DataFrame, given: Parameters) -> pd.DataFrame:
    if given.design == "sentences":
        return weighted_sample(test, given.sample)
    if given.design in _CONTROLS:
        return _CONTROLS[given.design](given.sample)
    return matched_sentences(test, given.sample, foils=given.design == "foils")


def _for_training(pool: pd.DataFrame, test: pd.DataFrame, seeds: int) -> Materials:
    """The `validation` split has training sentences that the system did not learn from when it judged them."""
    if pool is test or min(pool["label"].sum(), (1 - pool["label"]).sum()) < 10:
        raise InputError("Training needs sentences of its own, 10 or more of each label. Give a file as train.")
    parts = {("n-grams", 0, "validation"): pool, ("n-grams", 0, "test"): test}
    for seed in range(seeds):
        parts |= {("encoder", seed, "validation"): held_out(pool), ("encoder", seed, "test"): test}
    return Materials(pool, test, test, None, [], _stacked(parts, ["system", "seed", "split"]))


def _stacked(parts: dict[Any, pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    return pd.concat(parts, names=keys).reset_index(keys).reset_index(drop=True)[[*keys, "item", "text"]]


def _has_chat_template(model: str, revision: str | None) -> bool:
    from transformers import AutoTokenizer  # Slow to import.

    try:
        return bool(AutoTokenizer.from_pretrained(model, revision=revision).chat_template)
    except (OSError, ValueError):  # The scorer, which loads the model next, says what is wrong with it.
        return False
