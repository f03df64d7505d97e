"""The five sources' claims against our stored runs. No verdict is typed: each follows from a stated rule."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from psycholing.report import grammar_frames, published, selectional_restrictions, stats, trip
from psycholing.report.models import SIX
from psycholing.report.store import load_table

NOT_RERUN = "not rerun"
_HEADLINE = "construction == 'all' and rule == 'perplexity' and metric == 'accuracy'"  # Of PreTENS.
XLNET = "xlnet/xlnet-base-cased"


class Row(NamedTuple):
    claim: str
    published: str
    ours: str
    verdict: str


def same_study(ours: float, theirs: float) -> str:
    """The same model on the same data: the figures must be equal."""
    return "reproduced" if ours == theirs else "not reproduced"


def other_study(ours: stats.Estimate, *, above: float = -np.inf, below: float = np.inf) -> str:
    """Another model, training set or split: does our whole interval lie where the claim puts it?"""
    if above < ours.low and ours.high < below:
        return "supported"
    return "not supported" if ours.high <= above or ours.low >= below else "inconclusive"


def scoreboard() -> pd.DataFrame:
    chapters = {
        "center_embedding": _centre_embedding,
        "grammar_frames": _grammar,
        "selectional_restrictions": _selection,
        "pretens": _pretens,
        "trip": _trip,
    }
    rows = [(chapter, *row) for chapter, claims in chapters.items() for row in claims()]
    return pd.DataFrame(rows, columns=["chapter", *Row._fields])


def _centre_embedding() -> Iterator[Row]:
    outcomes = load_table("center_embedding", "outcomes", "published").query("suite == 'center_embed_mod'")
    for model in ("GPT-2", "GPT-2 XL"):
        passed, theirs = outcomes.loc[outcomes["model"] == model, "passed"], published.CENTRE_EMBEDDING[model]
        ours = (f"{stats.wilson(passed):.1%}", same_study(passed.sum(), theirs)) if len(passed) else ("–", NOT_RERUN)
        yield Row(f"{model} expects nested verbs in the right order", f"{theirs / 28:.1%}", *ours)


def _grammar() -> Iterator[Row]:
    theirs = pd.DataFrame(grammar_frames.PUBLISHED)
    matching = int((grammar_frames.frame_counts()[list(theirs)] == theirs).sum(axis=None))
    ours = (f"{matching} equal", same_study(matching, theirs.size))
    yield Row("Grammar V2 has the frames that its tables count", f"{theirs.size} counts", *ours)

    counts = grammar_frames.load_networks("metrics").query("training != 'control'")
    for tiers, claim, figure, side in [
        (["T1", "T3"], "Small transformers mostly fail on unseen centre embedding", "0%", "below"),
        (["T2"], "They mostly succeed on unseen right-branching clauses", _range(published.GRAMMAR_T2, 100), "above"),
    ]:
        networks = counts[counts["tier"].isin(tiers)].groupby(["training", "seed"])[["hierarchical", "n"]].sum()
        share = stats.mean(networks["hierarchical"] / networks["n"])
        yield Row(claim, figure, f"{share:.0%}", other_study(share, **{side: 0.5}))


def _selection() -> Iterator[Row]:
    gaps = selectional_restrictions.gaps(load_table("selectional_restrictions", "scores", "builtin"))
    sets = selectional_restrictions.crossed_sets(gaps).pivot(index="item", columns="model", values="interaction")
    sets = sets[["Pythia-70M", "GPT-2", "GPT-2 medium"]]  # The source's, from the smallest.
    for claim, columns in [
        ("A word that its verb rules out surprises all three models", sets),
        ("The effect grows with each step in size", sets.diff(axis=1).iloc[:, 1:]),
    ]:
        least = min((stats.mean(columns[model]) for model in columns), key=lambda effect: effect.low)
        yield Row(claim, "no figure", f"at least {least:.1f} bits", other_study(least, above=0))


def _pretens() -> Iterator[Row]:
    figures = _range({name: figure for name, (figure, _) in published.PRETENS.items()})
    whole = load_table("pretens", "metrics", "it-cloze-15-whole").query(_HEADLINE)
    rerun = {name: entry for name, entry in published.PRETENS.items() if entry[1] in set(whole["model"])}
    for name, (figure, model) in rerun.items():
        yield Row(
            f"{name} judges PreTENS sentences", f"{figure}%", *_rerun(stats.pick(whole, model=model), figure / 100)
        )
    if left := len(published.PRETENS) - len(rerun):
        yield Row(f"{left} models of 1.5B to 8B parameters judge PreTENS sentences", figures, "–", NOT_RERUN)
    metrics, baselines = (load_table("pretens", name, "it-cloze-15") for name in ("metrics", "baselines"))
    runs = metrics[metrics["model"].isin(SIX)].query(_HEADLINE)
    ours = stats.mean(runs["estimate"], runs["model"])
    majority = stats.pick(baselines, baseline="majority class of test", model="GPT-2", metric="accuracy").estimate
    claim = f"Prompted models beat the majority class, {majority:.1%} (ours: the mean of six)"
    yield Row(claim, figures, f"{ours:.1%}", other_study(ours, above=majority))


def _trip() -> Iterator[Row]:
    full, ablated = published.TRIP["all"], published.TRIP["no-state"]
    xlnet = trip.load_others().query(f"model == '{XLNET}' and variant == 'official-all' and split == 'validation'")
    ours = stats.mean(xlnet["accuracy"], xlnet["base"]) if len(xlnet) else None
    yield Row(
        "XLNet-base picks the plausible story in TRIP", f"{full['accuracy']:.1%}", *_rerun(ours, full["accuracy"])
    )

    outcomes = trip.load_trained().query("rule == 'threshold'")
    rows = outcomes.query("losses == 'all'")
    gap = stats.mean(rows["accuracy"] - rows["consistency"], rows["base"])
    theirs = full["accuracy"] - full["consistency"]
    claim = "A model picks the story over 25 points more often than it also finds the conflict"
    yield Row(claim, f"{100 * theirs:.1f} points", _points(gap), other_study(gap, above=0.25))
    for metric, claim, side in [
        ("accuracy", "Dropping the state losses costs under 5 points of accuracy", {"above": -0.05}),
        ("consistency", "Dropping them lowers consistency", {"below": 0.0}),
    ]:
        change, theirs = trip.change(outcomes, "all", "no-state", metric), ablated[metric] - full[metric]
        yield Row(claim, f"{100 * theirs:+.1f} points", _points(change, "+"), other_study(change, **side))
    left = outcomes.query("losses == 'no-state'")
    consistency = stats.mean(left["consistency"], left["base"])
    claim = "Dropping them takes consistency to zero (under 1%)"
    yield Row(claim, f"{ablated['consistency']:.0%}", f"{consistency:.1%}", other_study(consistency, below=0.01))


def _rerun(ours: stats.Estimate | None, theirs: float) -> tuple[str, str]:
    """The same model and data, but a study with draws of its own: its figure must lie in our interval."""
    if ours is None:
        return "–", NOT_RERUN
    return f"{ours:.1%}", "reproduced" if ours.low <= theirs <= ours.high else "not reproduced"


def _range(figures: dict[str, float], scale: float = 1) -> str:
    return f"{scale * min(figures.values()):g} to {scale * max(figures.values()):g}%"


def _points(share: stats.Estimate, sign: str = "") -> str:
    return f"{share.times(100):{sign}.1f} points"
