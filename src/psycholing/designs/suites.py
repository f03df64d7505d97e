"""Scoring a SyntaxGym suite."""

import re
from itertools import pairwise
from typing import NamedTuple

import pandas as pd

from psycholing.errors import InputError
from psycholing.report.provenance import signed
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.suite import KEYS, Suite

PUNCTUATION = ["spaced", "attached"]
_STARTS_WITH_PUNCTUATION = re.compile(r"[,.;:!?](?!\w)")


class SuiteScores(NamedTuple):
    regions: pd.DataFrame  # suite, item, condition, region, surprisal
    outcomes: pd.DataFrame  # suite, item, prediction, passed, margin


def score_suite(
    scorer: Scorer, suite: Suite, *, bos: bool = True, boundary: bool = False, punctuation: str = "spaced"
) -> SuiteScores:
    """Region surprisals in bits, and the outcome of each prediction. `bos=False` is SyntaxGym's convention.

    Regions are joined by a space. With `punctuation="attached"`, one that starts with a comma, a full
    stop or the like joins the word before it.
    """
    if punctuation not in PUNCTUATION:
        raise InputError(f"punctuation must be {' or '.join(PUNCTUATION)}, not {punctuation!r}.")
    scored = score_regions(scorer, suite, bos, boundary, [punctuation])
    regions = scored[["suite", *KEYS, "surprisal"]]
    outcomes = suite.outcomes(regions)
    regions.attrs = outcomes.attrs = scored.attrs | {"punctuation": punctuation}
    return SuiteScores(signed(regions, suite.verbatim), signed(outcomes, suite.verbatim))


def score_regions(
    scorer: Scorer, suite: Suite, bos: bool, boundary: bool, punctuation: list[str], stray_spaces: bool = False
) -> pd.DataFrame:
    """Each cell's `surprisal` and `correction` under each `punctuation`, in one pass so that prefixes are shared.

    With `stray_spaces`, a space at the end of a region stays in the spaced text, as it does in SyntaxGym's own tools.
    """
    scorer.require_causal("a suite's regions")
    cells = pd.concat([suite.cells.assign(punctuation=kind) for kind in punctuation], ignore_index=True)
    filled = cells[cells["content"].str.strip() != ""]
    sentences = [
        _with_spaces(contents.tolist(), kind == "attached", stray_spaces and kind == "spaced")
        for (kind, *_), contents in filled.groupby(["punctuation", "item", "condition"], sort=False)["content"]
    ]
    scored = scorer.segments(sentences, separator="", bos=bos, boundary=boundary, metric=suite.metric)
    scored.index = filled.index
    for cell in filled[scored["shared_token"]].itertuples():
        raise InputError(
            f"{suite.name}, item {cell.item}, condition {cell.condition!r}: one token spans region {cell.region} "
            "and the next, so neither has a score of its own. Merge the two, or keep punctuation spaced."
        )
    # As in SyntaxGym, an empty region counts 0, and so does a first token without BOS. Unreadable text stays missing.
    goes_on = scored["surprisal"].notna().groupby(scored["item"]).shift(-1, fill_value=True)
    lone_first = (scored["position"] == 1) & (scored["tokens"] == 0) & goes_on & (scored.attrs["bos"] is False)
    values = scored.loc[~lone_first, ["surprisal", "correction"]].reindex(cells.index, fill_value=0.0)
    regions = cells[["punctuation", *KEYS]].join(values).assign(suite=suite.name)
    regions.attrs = scored.attrs
    return regions


def _with_spaces(regions: list[str], attach: bool, stray_spaces: bool) -> list[str]:
    """Each region with the spaces before it. A stray one goes there too, since two spaces can make one token."""
    texts = [regions[0].strip()]
    for before, region in pairwise(regions):
        text, gap = region.strip(), "  " if stray_spaces and before.endswith(" ") else " "
        texts.append(text if attach and _STARTS_WITH_PUNCTUATION.match(text) else gap + text)
    return texts
