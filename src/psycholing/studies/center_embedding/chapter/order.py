"""The replication: the verb-order test, on the published items and on ours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.designs.baselines import frequency_surprisal
from psycholing.report import stats
from psycholing.report.cells import MISSING, cell, formatted, p_value
from psycholing.report.comparison import SHORT_CONTEXT, Comparison
from psycholing.report.models import BOOK, of_book
from psycholing.report.style import plot_estimates
from psycholing.report.tables import claim, show_table, spread
from psycholing.report.verdicts import NOT_RERUN, Row, same_study
from psycholing.studies.center_embedding.chapter import stored
from psycholing.studies.center_embedding.items import load_suites

# Items right out of 28, from the percentages on SyntaxGym's page for the suite with the modifier (Hu et al. 2020).
PUBLISHED_ITEMS = 28
PUBLISHED = {
    "GPT-2 XL": 26,
    "GPT-2": 24,
    "JRNN": 22,
    "RNNG": 22,
    "Transformer XL": 20,
    "TinyLSTM": 16,
    "Vanilla LSTM": 16,
    "Ordered Neurons": 12,
}
SUITES = {
    "center_embed": "Published items, no modifier",
    "center_embed_mod": "Published items, with modifier",
    "builtin_embed": "New items, no modifier",
    "builtin_embed_mod": "New items, with modifier",
}
_VERBS = {7: "first verb", 8: "second verb"}  # By region, in the suites with the modifier.


@dataclass(frozen=True)
class VerbOrder:
    outcomes: pd.DataFrame

    @cached_property
    def scores(self) -> pd.DataFrame:
        return stored.load("scores", "published", "builtin", "short-published")

    @cached_property
    def accuracy(self) -> Comparison:
        return stored.compare(self.outcomes, "passed", stats.wilson)

    @cached_property
    def source(self) -> Comparison:
        """On the source's suite. It gives only counts, so its models' rows name no item."""
        theirs = [
            pd.DataFrame({"model": f"{model} (published)", "passed": np.arange(PUBLISHED_ITEMS) < right})
            for model, right in PUBLISHED.items()
        ]
        return self.accuracy.where(suite="center_embed_mod").beside(pd.concat(theirs), "published")

    @cached_property
    def against_short_context(self) -> pd.Series:
        """By model, McNemar's exact p against the two-word baseline, on the source's suite."""
        passed = self.source.rows.dropna(subset="item").pivot(index="item", columns="model", values="passed")
        return passed.drop(columns=SHORT_CONTEXT).apply(stats.mcnemar, second=passed[SHORT_CONTEXT])

    @property
    def ahead_of_short_context(self) -> list[str]:
        scores = of_book(self.source.scores())
        ahead = scores.loc[scores["estimate"] > self.source.score(SHORT_CONTEXT).estimate, "model"]
        return [model for model in ahead if self.against_short_context[model] < 0.05]

    def modifier_cost(self, variant: str) -> stats.Estimate:
        """The margin that the modifier takes from the same item, averaged over the book's models."""
        rows = of_book(self.outcomes[self.outcomes["variant"] == variant])
        margins = rows.pivot_table("margin", "item", rows["suite"].str.endswith("_mod"))
        return stats.mean(margins[False] - margins[True])

    @cached_property
    def frequency_gap(self) -> pd.Series:
        """For each of our items, the bits by which its inner verb is a commoner word than its outer verb."""
        _, suite = load_suites("builtin")
        nested = suite.cells[suite.cells["condition"] == "plaus"].pivot(index="item", columns="region")["content"]
        inner, outer = (frequency_surprisal(nested[region]) for region in _VERBS)
        return pd.Series(outer - inner, nested.index)

    @cached_property
    def by_verb(self) -> pd.DataFrame:
        """The margin on our items, split by `verb`, with each `measure`: as scored, and less word frequency."""
        rows = self.scores[(self.scores["suite"] == "builtin_embed_mod") & self.scores["region"].isin(_VERBS)]
        verbs = rows.pivot_table("surprisal", ["model", "region", "item"], "condition", sort=False).reset_index()
        verbs["verb"] = verbs["region"].map(_VERBS)
        scored = verbs["implaus"] - verbs["plaus"]
        # In the first place the nested order has the inner verb, and in the second place the other order has it.
        head_start = verbs["item"].map(self.frequency_gap) * np.where(verbs["verb"] == "first verb", 1, -1)
        measures = {"as scored": scored, "less word frequency": scored - head_start}
        both = pd.concat(verbs.assign(measure=name, margin=values) for name, values in measures.items())
        return stats.by(both, ["measure", "model", "verb"], stats.mean, "margin")

    def plot(self) -> Figure:
        return plot_estimates(self.source.scores(), "Items that pass", baselines={"chance": 0.5}, percent=True)

    def plot_by_verb(self) -> Figure:
        label = "Margin at one verb (bits)"
        return plot_estimates(self.by_verb, label, panel="measure", series="verb", baselines={"no margin": 0})

    def source_table(self) -> HTML:
        rows = self.source.scores()
        columns = {
            "Model": rows["model"],
            "Items that pass": (rows["estimate"] * rows["n"]).round().astype(int),
            "Accuracy": formatted(rows, ".1%"),
            "p against two words": rows["model"].map(self.against_short_context.map(p_value)),
        }
        note = (
            "On the published items with the modifier. Published figures are from SyntaxGym's page for that suite "
            "(Hu et al. 2020); the 95% Wilson intervals are ours. p is from McNemar's exact test, not corrected for "
            "the number of models."
        )
        return show_table(pd.DataFrame(columns), "center_embed_mod_accuracy", note, self.outcomes)

    def accuracy_table(self) -> HTML:
        note = "The share of items that pass, with 95% Wilson intervals."
        return show_table(_by_suite(self.accuracy, ".0%"), "center_embedding_accuracy", note, self.outcomes)

    def margin_table(self) -> HTML:
        margin = stored.compare(self.outcomes, "margin", stats.mean)
        note = "The margin in bits, with 95% bootstrap intervals over items."
        return show_table(_by_suite(margin, ".1f"), "center_embedding_margin", note, self.outcomes)

    def scoreboard(self) -> list[Row]:
        finding, section = "Nested verbs in the right order", "embedding-scores"
        left = {model: cell(right / PUBLISHED_ITEMS, ".1%") for model, right in PUBLISHED.items()}
        rows = []
        for model in filter(PUBLISHED.get, self.source.models):
            ours, theirs = cell(self.source.score(model), ".1%"), left.pop(model)
            rows.append(Row(f"{finding}: {model}", theirs, ours, same_study(ours.estimate, theirs.estimate), section))
        return [*rows, Row(f"{finding}: the leaderboard's {len(left)} other models", left, MISSING, NOT_RERUN, section)]

    def check(self) -> None:
        ours, theirs = self.source.score("GPT-2"), self.source.score("GPT-2 (published)")
        claim(ours == theirs, "GPT-2 reproduces the published figure")
        claim((of_book(self.accuracy.by("suite", Comparison.scores))["low"] > 0.5).all(), "all beat chance everywhere")
        claim(len(self.ahead_of_short_context) > len(BOOK) / 2, "most beat two words of context")
        for items in ("published", "builtin"):
            claim(self.modifier_cost(items).low > 0, f"the modifier has a cost on the {items} items")
        split = of_book(self.by_verb).pivot_table("estimate", ["measure", "model"], "verb")
        first_leads = split["first verb"] > split["second verb"]
        claim(first_leads["as scored"].all(), "as scored, the first verb has most of the margin")
        claim(not first_leads["less word frequency"].any(), "word frequency reverses the split between the verbs")


def _by_suite(comparison: Comparison, spec: str) -> pd.DataFrame:
    table = spread(comparison.by("suite", Comparison.scores), "model", "suite", spec)
    return table.rename(columns={"model": "Model", **SUITES})
