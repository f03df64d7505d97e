"""SyntaxGym under every scoring convention, from two passes over each suite: with and without BOS."""

from collections.abc import Sequence

import pandas as pd
from tqdm import tqdm

from psycholing.errors import InputError
from psycholing.experiments.suites import PUNCTUATION, score_regions
from psycholing.report import syntaxgym as analysis
from psycholing.report.store import Run
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.suite import KEYS, Suite
from psycholing.stimuli.syntaxgym import load_suites, published_outcomes


def score_conventions(scorer: Scorer, suites: Sequence[Suite]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The regions that the predictions read, under each convention; and all regions, under the published one."""
    tables = [_score_suite(scorer, suite) for suite in tqdm(suites, "Suites", delay=10, mininterval=10)]
    regions = pd.concat(tables, ignore_index=True)
    scores = regions[regions.pop("is_read")].reset_index(drop=True)
    scores.attrs = regions.attrs | {"bos": "both", "boundary": "both", "punctuation": "both"}
    return scores, analysis.as_profiles(regions.rename(columns={"published_surprisal": "surprisal"}))


def rescore(run: Run, scorer: Scorer, items: list[int]) -> pd.DataFrame:
    suites = load_suites(run.parameters["stimuli"], run.parameters["formula"])
    return score_conventions(scorer, [suite.subset(items) for suite in suites if set(items) & set(suite.items)])[0]


def summarise(run: Run) -> dict[str, pd.DataFrame]:
    suites = load_suites(run.parameters["stimuli"], run.parameters["formula"])
    scores = run.table("scores")
    tables = {"outcomes": analysis.outcomes(suites, scores)}
    read = scores[["suite", *KEYS, "published_surprisal"]]
    regions = analysis.as_regions(run.table("profiles")).merge(read, how="left")
    tables["profiles"] = analysis.as_profiles(
        regions.assign(surprisal=regions["published_surprisal"].fillna(regions["surprisal"]))
    )
    if run.parameters["stimuli"] == "published":
        tables["published"] = analysis.against_published(run.table("outcomes"), published_outcomes(suites))
    return tables


def _score_suite(scorer: Scorer, suite: Suite) -> pd.DataFrame:
    if suite.metric != "sum":
        raise InputError(
            f"{suite.name} has the metric {suite.metric}, and the boundary correction is defined only for sum. "
            "To compare its other conventions, use `psycholing suite` with --bos and --punctuation."
        )
    passes = {bos: score_regions(scorer, suite, bos, True, PUNCTUATION) for bos in (False, True)}
    table = suite.cells[KEYS].reset_index(drop=True)
    table.insert(0, "suite", suite.name)
    for name, (bos, attached, corrected) in analysis.CONVENTIONS.items():
        rows = passes[bos][passes[bos]["punctuation"] == PUNCTUATION[attached]]
        table[f"{name}_surprisal"] = (rows["surprisal"] - (0 if corrected else rows["correction"])).to_numpy()
    terms = {term for formula in suite.predictions for term in formula.terms.values()}
    cells = zip(table["condition"], table["region"], strict=True)
    table["is_read"] = [(condition, region) in terms or (condition, None) in terms for condition, region in cells]
    table.attrs = passes[False].attrs
    return table
