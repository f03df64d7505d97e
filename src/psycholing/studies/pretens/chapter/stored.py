"""The stored runs that several sections read, and the forms in which they compare and show them."""

from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.comparison import Comparison
from psycholing.report.models import of_book
from psycholing.report.style import plot_estimates
from psycholing.report.tables import show_table
from psycholing.runs.store import load_table
from psycholing.studies.pretens.analysis import pairs
from psycholing.studies.pretens.analysis.plots import CHANCE
from psycholing.studies.pretens.items.wording import LANGUAGES

SOURCE, WHOLE, SHORT = "it-cloze-15", "it-cloze-15-whole", "en-pairs-short"
OVER_CATEGORIES = "95% intervals over categories"
# Constructions that need one noun to be a kind of the other, and those that mostly rule it out.
NEEDS = ["except", "generally", "particular", "type"]
RULES_OUT = ["andtoo", "butnot", "comparatives", "drather", "prefer", "unlike"]
# Those with matched pairs: first the ones that want the category first.
_PAIRED = ["particular", "except", "butnot", "generally", "type"]
NO_PROMPT = "no prompt"
_PROMPTS = {
    **dict.fromkeys([SOURCE, WHOLE], "cloze, 15 shots"),
    "it-cloze-0": "cloze, 0 shots",
    "it-mcqa-15": "multiple choice, 15 shots",
    "it-mcqa-0": "multiple choice, 0 shots",
    "it-plain": NO_PROMPT,
    "en-cloze-15": "cloze, 15 shots",
    "en-plain": NO_PROMPT,
    "fr-cloze-15": "cloze, 15 shots",
    "fr-plain": NO_PROMPT,
}


class Stored:
    """Each table is read when it is first needed."""

    @cached_property
    def pairs(self) -> Comparison:
        """By plain probability, in every `language`."""
        return pairs.balanced(judged_pairs(*(f"{code}-pairs" for code in LANGUAGES)))

    @cached_property
    def english(self) -> Comparison:
        return self.pairs.where(language="English")

    @cached_property
    def two_words(self) -> Comparison:
        return pairs.balanced(judged_pairs(SHORT))

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return of_sentences("metrics")

    @cached_property
    def areas(self) -> pd.DataFrame:
        return of_sentences("auc")

    @cached_property
    def mean_areas(self) -> pd.DataFrame:
        return over_constructions(self.areas, "variant", "language", "prompt", "whole", "model", "seed")

    @cached_property
    def majority(self) -> stats.Estimate:
        return _without_nouns("majority class of test")

    @cached_property
    def shortcut(self) -> stats.Estimate:
        """Guessing each construction's commoner label in training."""
        return _without_nouns("majority per construction, from training")


def judged_pairs(*variants: str) -> pd.DataFrame:
    return pairs.judge(_load("pairs", list(variants)))


def of_sentences(name: str) -> pd.DataFrame:
    """A summary of every run that judged single sentences, with its `prompt`, and whether it read the `whole` set."""
    table = _load(name, list(_PROMPTS))
    return table.assign(prompt=table["variant"].map(_PROMPTS), whole=table["variant"] == WHOLE)


def by_construction(judged: pd.DataFrame) -> pd.DataFrame:
    """Each model's accuracy on the pairs of each construction, in one language."""
    table = Comparison(judged, "right", pairs.accuracy, ["category"], ["pair"]).by("construction", Comparison.scores)
    return table.sort_values("construction", key=lambda names: names.map(_PAIRED.index), kind="stable")


def over_constructions(areas: pd.DataFrame, *groups: str) -> pd.DataFrame:
    """The mean AUC, with Student's interval over the ten constructions: their sentences share a template."""
    return stats.by(areas[areas["construction"].isin(NEEDS + RULES_OUT)], groups, stats.t_mean, "estimate")


def mean_of_book(judged: pd.DataFrame, column: str) -> stats.Estimate:
    """Over the book's models, with the two orders weighted equally."""
    rows = of_book(judged)
    return pairs.balanced_mean(rows[column], rows["category"], rows["member_first"])


def above_chance(scores: pd.DataFrame) -> list[str]:
    """The book's models whose every interval among these is above one half."""
    lowest = of_book(scores).groupby("model", sort=False)["low"].min()
    return list(lowest.index[lowest > 0.5])


def plot_pairs(scores: pd.DataFrame, series: str, lines: dict[str, float] = CHANCE) -> Figure:
    return plot_estimates(scores, "Matched pairs right", series=series, baselines=lines, percent=True)


def show(table: pd.DataFrame, name: str, note: str, source: pd.DataFrame | None = None) -> HTML:
    """Headings get a capital, but for `n` and the name of a reader's own model."""
    capitals = {column: column[0].upper() + column[1:] for column in table if column != "n" and "/" not in column}
    return show_table(table.rename(columns=capitals), f"pretens_{name}", note, source)


def cell_sizes(rows: pd.DataFrame) -> str:
    return "n = " + " or ".join(f"{n:,}" for n in sorted(set(rows["n"]))) + " a cell."


def _load(name: str, variants: list[str]) -> pd.DataFrame:
    table = load_table("pretens", name, variants)
    return table.assign(language=table["variant"].str[:2].map(LANGUAGES))


def _without_nouns(baseline: str) -> stats.Estimate:
    rules = load_table("pretens", "baselines", "it-plain")
    return stats.pick(rules, model="GPT-2", metric="accuracy", baseline=baseline)
