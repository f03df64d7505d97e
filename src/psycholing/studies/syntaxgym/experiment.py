"""SyntaxGym's region scores: under every scoring convention, under the recommended one alone, and for the baselines."""

import re

import pandas as pd
from tqdm import tqdm

from psycholing.designs.baselines import frequency_surprisal, short_context_surprisal
from psycholing.designs.suites import PUNCTUATION, score_regions
from psycholing.errors import InputError
from psycholing.report.provenance import signed
from psycholing.runs.study import Tables
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.suite import KEYS, Suite
from psycholing.studies.syntaxgym import analysis
from psycholing.studies.syntaxgym.items import Parameters, Sample, is_read, up_to_last_read


def score(scorer: Scorer, sample: Sample, given: Parameters) -> Tables:
    """`scores`: the regions that the predictions read, with a column for each way of scoring.

    With `all_conventions`, also `profiles`: all the regions, under the published convention.
    """
    suites = tqdm(sample.suites, "Suites", delay=10, mininterval=10)
    tables = {}
    if given.all_conventions:
        stray_spaces = given.stray_spaces and given.stimuli == "published"
        regions = pd.concat([_score_every_way(scorer, suite, stray_spaces) for suite in suites], ignore_index=True)
        scores = regions[regions.pop("is_read")].reset_index(drop=True)
        tables["profiles"] = analysis.as_profiles(regions)
    else:
        scores = pd.concat([_score_recommended(scorer, suite) for suite in suites], ignore_index=True)
    if given.baselines:
        rivals = pd.concat([_score_baselines(scorer, suite) for suite in sample.suites], ignore_index=True)
        scores[rivals.columns] = rivals
    return {"scores": signed(scores, given.verbatim)} | tables


def _score_every_way(scorer: Scorer, suite: Suite, stray_spaces: bool) -> pd.DataFrame:
    _require_sum(suite, "the boundary correction")
    by_bos = {bos: score_regions(scorer, suite, bos, True, PUNCTUATION, stray_spaces) for bos in (False, True)}
    table = suite.cells.assign(suite=suite.name, is_read=is_read(suite))[["suite", *KEYS, "is_read"]]
    for name, convention in analysis.CONVENTIONS.items():
        table[f"{name}_surprisal"] = _surprisals(by_bos[convention.bos], convention).to_numpy()
    table.attrs = by_bos[False].attrs | {"bos": "both", "boundary": "both", "punctuation": "both"}
    return table


def _surprisals(regions: pd.DataFrame, convention: analysis.Convention) -> pd.Series:
    """From `regions` that were scored with the boundary correction, and with both kinds of punctuation."""
    rows = regions[regions["punctuation"] == ("attached" if convention.attached else "spaced")]
    return rows["surprisal"] if convention.corrected else rows["surprisal"] - rows["correction"]


def _score_recommended(scorer: Scorer, suite: Suite) -> pd.DataFrame:
    """The regions that the predictions read, with BOS and attached punctuation. It costs a third of all eight."""
    shortened = up_to_last_read(suite)
    regions = score_regions(scorer, shortened, bos=True, boundary=False, punctuation=["attached"])
    regions.attrs["punctuation"] = "attached"
    read = regions.loc[is_read(shortened), ["suite", *KEYS, "surprisal"]]
    return read.rename(columns={"surprisal": f"{analysis.RECOMMENDED}_surprisal"})


def _score_baselines(scorer: Scorer, suite: Suite) -> pd.DataFrame:
    """The regions that the predictions read, by word frequency alone and with two words of context."""
    _require_sum(suite, "a baseline")
    cells = suite.cells.assign(before=suite.cells.groupby(["item", "condition"])["content"].transform(_texts_before))
    read = cells[is_read(suite)]
    short_context = short_context_surprisal(scorer, read["before"], read["content"])
    frequency = frequency_surprisal(read["content"])
    return pd.DataFrame({"frequency_surprisal": frequency, "short_context_surprisal": short_context})


def _texts_before(regions: pd.Series) -> list[str]:
    """For each region of a sentence, the text that precedes it, with punctuation attached to its word."""
    spaced = [" ".join(regions.iloc[:place]) for place in range(len(regions))]
    return [re.sub(r"\s+(?=[,.;:!?](?!\w))", "", text) for text in spaced]


def _require_sum(suite: Suite, purpose: str) -> None:
    if suite.metric != "sum":
        raise InputError(
            f"{suite.name} has the metric {suite.metric}, and {purpose} is defined only for sum. "
            "To compare its other conventions, use `psycholing suite` with --no-bos and --punctuation."
        )
