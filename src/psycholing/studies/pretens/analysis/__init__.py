"""From scores or predictions to a run's summaries.

The gold labels are third-party data and are not stored, so the notebook works out every figure that
needs them, and the chapter reads those summaries.
"""

import pandas as pd

from psycholing.errors import InputError
from psycholing.runs.store import as_stored
from psycholing.runs.study import Tables
from psycholing.studies.pretens.analysis import measures, pairs
from psycholing.studies.pretens.items import Materials, Parameters
from psycholing.studies.pretens.items.matched import find_pairs, matched_sentences

RULES = ["perplexity", "probability", "calibrated"]


def summarise(tables: Tables, materials: Materials, given: Parameters) -> Tables:
    """A sentence or a pair that has no score is in none of them."""
    if given.style == "trained":
        return _of_predictions(tables["predictions"], materials)
    decisions = decide(as_stored(tables["scores"]))
    decided = materials.sample.merge(decisions, on="item")
    if decided.empty:
        raise InputError("No sentence has a score: the model can't read them, or can't read the prompt.")
    if given.design != "sentences":
        nouns = {"nouns": pairs.noun_table(materials.sample, given.language)} if given.style == "short" else {}
        return {"pairs": pairs.pair_table(decided), **nouns}
    seen, scored = set(materials.pool["construction"]), decided.drop_duplicates("item")
    areas = [measures.areas(part, part["evidence"], seen).assign(seed=seed) for seed, part in decided.groupby("seed")]
    summaries = {
        "baselines": measures.baselines(materials.pool, materials.test),
        "auc": pd.concat(areas),
        "length_auc": measures.areas(scored, -scored["text"].str.len(), seen),
    }
    if materials.prompts:
        summaries["metrics"] = _rule_metrics(decided)
    if materials.graded is not None:
        summaries["correlations"] = measures.rating_correlations(materials.graded.merge(decisions, on="item"))
    return summaries


def decide(scores: pd.DataFrame) -> pd.DataFrame:
    """For each test sentence with a score, the `evidence` for "makes sense" in bits, and whether each rule says so.

    `perplexity` takes the whole prompt with the lower mean surprisal, and `probability` the likelier
    answer. `calibrated` compares the evidence with its median over unlabelled training sentences.
    A bare question has evidence but no rules. With no prompt at all, the evidence is the sentence's log-probability.
    """
    scores = scores.dropna()
    evidence = -scores["surprisal"] if "surprisal" in scores else scores["no_surprisal"] - scores["yes_surprisal"]
    if "split" not in scores:
        return scores[["item"]].assign(seed=0, evidence=evidence)
    prompt_bits = scores["prompt_mean_surprisal"] * scores["prompt_tokens"]
    no_mean = (prompt_bits + scores["no_surprisal"]) / (scores["prompt_tokens"] + scores["no_tokens"])
    yes_mean = (prompt_bits + scores["yes_surprisal"]) / (scores["prompt_tokens"] + scores["yes_tokens"])
    threshold = evidence.where(scores["split"] == "calibration").groupby(scores["seed"]).transform("median")
    decisions = scores[["seed", "item"]].assign(
        evidence=evidence, perplexity=yes_mean < no_mean, probability=evidence > 0, calibrated=evidence > threshold
    )
    return decisions[scores["split"] == "test"]


def _rule_metrics(decided: pd.DataFrame) -> pd.DataFrame:
    """The metrics for each seed and rule: overall, and accuracy for each construction."""
    tables = {}
    for seed, sample in decided.groupby("seed"):
        for rule in RULES:
            tables[seed, rule, "all"] = measures.metrics(sample, sample[rule])
        for construction, part in sample.groupby("construction"):
            tables[seed, "perplexity", construction] = measures.metrics(part, part["perplexity"], ["accuracy"])
    return pd.concat(tables, names=["seed", "rule", "construction"]).reset_index([0, 1, 2]).reset_index(drop=True)


def _of_predictions(predictions: pd.DataFrame, materials: Materials) -> Tables:
    """`metrics` by part of the data, `auc` within each construction and, if the test set has any, matched `pairs`."""
    seen = set(materials.pool["construction"])
    matched = None if find_pairs(materials.test).empty else matched_sentences(materials.test, None)
    tables: dict[str, list[pd.DataFrame]] = {"metrics": [], "auc": [], "pairs": []}
    for (system, seed), rows in predictions.groupby(["system", "seed"], sort=False):
        validation = materials.pool.merge(rows[rows["split"] == "validation"], on="item")
        judged = materials.test.merge(rows[rows["split"] == "test"], on="item")
        tables["metrics"].append(_metrics_by_part(validation, judged, seen).assign(system=system, seed=seed))
        tables["auc"].append(measures.areas(judged, judged["evidence"], seen).assign(system=system, seed=seed))
        if matched is not None:
            by_text = judged[["text", "seed", "evidence"]].drop_duplicates("text")
            tables["pairs"].append(pairs.pair_table(matched.merge(by_text, on="text")).assign(system=system))
    return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items() if parts}


def _metrics_by_part(validation: pd.DataFrame, test: pd.DataFrame, seen: set[str]) -> pd.DataFrame:
    in_training = test["construction"].isin(seen)
    parts = {"validation": validation, "all": test, "seen": test[in_training], "unseen": test[~in_training]}
    parts |= {str(name): part for name, part in test[~in_training].groupby("construction")}
    tables = {name: measures.metrics(part, part["evidence"] > 0) for name, part in parts.items() if len(part)}
    return pd.concat(tables, names=["part"]).reset_index("part")
