"""Minimal pairs in paradigms: BLiMP's, fresh ones in its patterns, our agreement items, or a user's."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow.json

from psycholing.runs import study
from psycholing.stimuli import downloads
from psycholing.stimuli.samples import take_sample
from psycholing.stimuli.tables import carry_columns
from psycholing.stimuli.texts import read_pairs
from psycholing.studies.grammar_frames.items.agreement import agreement_items

FRESH, CONTROLS = (Path(__file__).with_name("builtin") / f"{name}.csv" for name in ("fresh", "controls"))
# What the fresh pairs are put in. The first word is then no longer the first of the text.
FRAMES = {
    "bare": "{}",
    "after a sentence": "We talked for an hour. {}",
    "quoted": 'She said, "{}"',
    "labelled": "Sentence: {}",
}


@dataclass(frozen=True, kw_only=True)
class Parameters(study.Parameters):
    sample: int | None = 200
    baselines: bool = False


@dataclass(frozen=True)
class Pairs(study.ItemTable):
    """The `table` has the sampled pairs, with their `paradigm` and `category`. Their `item` counts all pairs from 1.

    BLiMP's paradigms come in alphabetical order, so its pair k (from 0) of paradigm p is item 1000 (p - 1) + k + 1.
    """

    paradigms: pd.DataFrame  # Each one's `number`, name and category. BLiMP's also have published accuracies.
    total: int  # How many pairs there are to sample from.


def load(given: Parameters) -> Pairs:
    table = _all_pairs(given)
    table = table.assign(item=range(1, len(table) + 1))
    paradigms = table[["paradigm", "category"]].drop_duplicates(ignore_index=True)
    paradigms.insert(0, "number", paradigms.index + 1)
    if given.stimuli == "published":
        paradigms = _with_published_accuracies(paradigms)
    return Pairs(take_sample(table, given.sample, per=["paradigm"]), paradigms, len(table))


def with_texts(scores: pd.DataFrame, given: Parameters) -> pd.DataFrame:
    """With each pair's sentences, and a user's other columns. BLiMP's sentences are not ours to hand on."""
    if given.stimuli == "published":
        return scores
    return carry_columns(scores, _all_pairs(given), used=["paradigm", "category"])


def examples() -> pd.DataFrame:
    """By paradigm of BLiMP: a plain `name`, and a `good` and a `bad` sentence of ours in its pattern."""
    return pd.read_csv(Path(__file__).with_name("builtin") / "examples.csv", index_col="paradigm")


def _all_pairs(given: Parameters) -> pd.DataFrame:
    if given.stimuli == "published":
        paths = sorted(path for path in downloads.files_of("blimp") if path.startswith("data/"))
        return _published_pairs(tuple(downloads.fetch("blimp", path) for path in paths))
    if given.stimuli == "fresh":
        return _in_frames(_own_pairs(replace(given, stimuli=str(FRESH))))
    if given.stimuli == "controls":
        return _own_pairs(replace(given, stimuli=str(CONTROLS)))
    return _agreement_pairs() if given.stimuli == "builtin" else _own_pairs(given)


@cache
def _published_pairs(files: tuple[Path, ...]) -> pd.DataFrame:
    names = {"UID": "paradigm", "linguistics_term": "category"}
    columns = [*names, "sentence_good", "sentence_bad"]
    table = pyarrow.concat_tables(pyarrow.json.read_json(file).select(columns) for file in files).to_pandas()
    return table.rename(columns=names).replace({"category": {"s-selection": "argument_structure"}})  # As in the paper.


def _in_frames(pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each `item` and `frame`."""
    numbered = pairs.assign(item=range(1, len(pairs) + 1))
    framed = [
        numbered.assign(frame=name, good=pairs["good"].map(frame.format), bad=pairs["bad"].map(frame.format))
        for name, frame in FRAMES.items()
    ]
    return pd.concat(framed, ignore_index=True)


def _agreement_pairs() -> pd.DataFrame:
    items = agreement_items()
    table = pd.DataFrame({"paradigm": items["construction"], "category": "subject_verb_agreement"})
    return table.assign(good=items["prefix"] + " " + items["good"], bad=items["prefix"] + " " + items["bad"])


def _own_pairs(given: Parameters) -> pd.DataFrame:
    """The groups may have our headings or BLiMP's. Without either, all pairs form one group."""
    table = read_pairs(given.stimuli, **given.reading).table
    for ours, blimps in {"paradigm": "uid", "category": "linguistics_term"}.items():
        if ours not in table:
            table[ours] = table.get(blimps, "all")
    return table


def _with_published_accuracies(paradigms: pd.DataFrame) -> pd.DataFrame:
    people = pd.read_csv(downloads.fetch("blimp", "raw_results/summary/human_validation_summary.csv"))
    models = pd.read_json(downloads.fetch("blimp", "raw_results/summary/models_summary.jsonl"), lines=True)
    return paradigms.assign(
        people=paradigms["paradigm"].map(people.set_index("Condition")["total_mean"]),
        gpt2_large=paradigms["paradigm"].map(models[models["UID"] != "overall"].set_index("UID")["gpt2"]),
    )
