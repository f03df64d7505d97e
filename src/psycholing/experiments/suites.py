"""Scoring a SyntaxGym suite."""

import re
from typing import NamedTuple

import pandas as pd

from psycholing.errors import InputError
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.suite import KEYS, Suite

PUNCTUATION = ["spaced", "attached"]
_STARTS_WITH_PUNCTUATION = re.compile(r"[,.;:!?](?!\w)")


class SuiteScores(NamedTuple):
    regions: pd.DataFrame  # suite, item, condition, region, surprisal
    outcomes: pd.DataFrame  # suite, item, prediction, passed, margin


def score_suite(
    scorer: Scorer, suite: Suite, *, bos: bool = False, boundary: bool = False, punctuation: str = "spaced"
) -> SuiteScores:
    """Region surprisals in bits, and the outcome of each prediction. The defaults are SyntaxGym's.

    Regions are joined by a space. With `punctuation="attached"`, one that starts with a comma, a full
    stop or the like joins the word before it.
    """
    scorer.require_causal("a suite's regions")
    if punctuation not in PUNCTUATION:
        raise InputError(f"punctuation must be {' or '.join(PUNCTUATION)}, not {punctuation!r}.")
    cells = suite.cells.assign(content=suite.cells["content"].str.strip())
    filled = cells[cells["content"] != ""]
    sentences = [
        _with_spaces(contents.tolist(), attach=punctuation == "attached")
        for _, contents in filled.groupby(["item", "condition"], sort=False)["content"]
    ]
    scored = scorer.segments(sentences, separator="", bos=bos, boundary=boundary, metric=suite.metric)
    scored.index = filled.index
    for cell in filled[scored["shared_token"]].itertuples():
        raise InputError(
            f"{suite.name}, item {cell.item}, condition {cell.condition!r}: one token spans region {cell.region} "
            "and the next, so neither has a score of its own. Merge the two, or keep punctuation spaced."
        )
    # As in SyntaxGym, a region with no scored token counts 0: an empty one, or the first without BOS.
    regions = cells[KEYS].assign(surprisal=scored["surprisal"]).fillna({"surprisal": 0.0})
    regions.insert(0, "suite", suite.name)
    outcomes = suite.outcomes(regions)
    regions.attrs = outcomes.attrs = scored.attrs | {"punctuation": punctuation}
    return SuiteScores(regions, outcomes)


def _with_spaces(regions: list[str], attach: bool) -> list[str]:
    later = [text if attach and _STARTS_WITH_PUNCTUATION.match(text) else f" {text}" for text in regions[1:]]
    return [regions[0], *later]
