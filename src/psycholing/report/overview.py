"""One two-way test from each experiment, so that all share a scale on which chance is a half."""

import pandas as pd

from psycholing.report import blimp, selectional_restrictions, stats, trip
from psycholing.report.models import in_order
from psycholing.report.store import find_runs, load_table


def causal_models() -> list[str]:
    return in_order(run.label for run in find_runs() if run.record["settings"].get("bos") is not None)


def overview() -> pd.DataFrame:
    """Estimates by `test` and `model`, for the causal models."""
    models = causal_models()
    pairs = blimp.load_outcomes()
    events = selectional_restrictions.gaps(load_table("selectional_restrictions", "scores", "published"))
    by_event = stats.by(events[events["set"] == "events"], ["kind", "model"], stats.mean, "right", "unit")
    stories = load_table("trip", "outcomes", "untrained").drop_duplicates(["model", "item"])
    tests = {
        "Grammar": stats.by(blimp.shared(pairs[pairs["model"].isin(models)]), "model", stats.wilson, "correct"),
        "Impossible\nevents": by_event.query("kind == 'impossible'"),
        "Unlikely\nevents": by_event.query("kind == 'unlikely'"),
        "Physical\nstories": trip.summary(stories, ["model"]).query("metric == 'accuracy'"),
        "Presup-\npositions": load_table("pretens", "auc", "en-plain").query("construction == 'all'"),
    }
    table = pd.concat(tests, names=["test"]).reset_index(0)[["test", "model", *stats.Estimate._fields]]
    return pd.concat([table[table["model"] == model] for model in models], ignore_index=True)
