"""Pairs that were written to make each choice matter, and the same pairs with that weak spot removed."""

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.cells import cell, formatted
from psycholing.report.comparison import Comparison, in_points
from psycholing.report.explorer import by_condition, explore
from psycholing.report.models import SIX
from psycholing.report.tables import claim, show_table
from psycholing.runs.store import load_table
from psycholing.studies.scoring_choices.analysis import scores_under
from psycholing.studies.scoring_choices.chapter.stored import SINGLE, Rescored, our_pairs, values_by
from psycholing.studies.scoring_choices.items import BOOK

# By set, the choice that it was written for.
_AIMED_AT = {
    "good is longer": "mean",
    "bad is longer": "mean",
    "first word": "start",
    "first word, lead-in": "start",
    "hard agreement": "start",
    "quantifier": "space",
    "quantifier, lead-in": "space",
    "last word, no stop": "boundary",
    "last word, stop": "boundary",
}


class Controls:
    def __init__(self) -> None:
        self.pairs = our_pairs("controls")
        self.values = values_by("controls", "paradigm")
        paired = Comparison(self.values, BOOK, stats.wilson, for_differences=stats.t_mean)
        self.sets = {name: Rescored.like(paired, self.values, SIX).where(paradigm=name) for name in _AIMED_AT}

    def changes(self, name: str) -> pd.DataFrame:
        """For the six small models from lowest to highest, in points, under the choice that the set was written for."""
        return in_points(self.sets[name].change(_AIMED_AT[name])).sort_values("estimate")

    def largest(self, name: str) -> float:
        """Of those changes, up or down."""
        return self.changes(name)["estimate"].abs().max()

    def table(self) -> HTML:
        rows = []
        for name, choice in _AIMED_AT.items():
            pairs = self.pairs[self.pairs["paradigm"] == name]
            lowest, *_, highest = formatted(self.changes(name), "+.0f")
            example = " / ".join(pairs.iloc[0][["good", "bad"]])
            rows.append((f"{SINGLE[choice]}: {name}", example, cell(len(pairs)), lowest, highest))
        columns = ["Choice and set", "A pair: good / bad", "Pairs", "Lowest change", "Highest change"]
        note = "Of the six small models, the two whose accuracy changes most each way, in points, with 95% intervals."
        return show_table(pd.DataFrame(rows, columns=columns), "choices_controls", note)

    def explorer(self) -> HTML:
        tables = {name: load_table("scoring_choices", name, "controls") for name in ("scores", "half_scores")}
        texts, scores, outcomes = [], [], []
        for name, choice in _AIMED_AT.items():
            pairs = self.pairs[self.pairs["paradigm"] == name].assign(set=name)
            for way, ending in {BOOK: "", choice: f", {SINGLE[choice].lower()} changed"}.items():
                sides = {side: side + ending for side in ("good", "bad")}
                bits = scores_under(way, tables).merge(pairs[["set", "item"]])
                bits = bits.rename(columns=lambda column: column.removesuffix("_surprisal"))
                texts.append(by_condition(pairs, ["set", "item"], sides, "text"))
                scores.append(by_condition(bits, ["set", "model", "item"], sides, "surprisal"))
            values = self.values.merge(pairs[["set", "item"]])
            outcomes.append(values[["set", "model", "item"]].assign(outcome=_fate(values[BOOK], values[choice])))
        return explore("choices-pairs", pd.concat(texts), pd.concat(scores), pd.concat(outcomes), group="set")

    def check(self) -> None:
        example = self.values.merge(self.pairs.query("good == 'Managers make mistakes.'")["item"]).set_index("model")
        claim(example.loc["GPT-2", [BOOK, "start"]].tolist() == [1, 0], "the opening example shows the finding")
        claim(self.changes("good is longer")["estimate"].min() > 0, "the mean helps a longer good sentence")
        for name in ("bad is longer", "first word"):
            claim(self.changes(name)["high"].max() < 0, f"every model clearly loses on the set {name}")
        for name in ("hard agreement", "quantifier"):
            changes = self.changes(name)
            claim(changes["high"].min() < 0 < changes["low"].max(), f"models clearly move both ways on the set {name}")
        claim(self.largest("last word, no stop") > 3 * self.largest("last word, stop"), "a full stop mends the ending")
        claim(self.largest("first word, lead-in") < 5, "a lead-in mends the first word")
        claim(self.largest("quantifier, lead-in") < self.largest("quantifier") / 2, "it halves the space's effect")


def _fate(before: pd.Series, after: pd.Series) -> pd.Series:
    verb = (before == after).map({True: "stays", False: "turns"})
    return verb + (after == 1).map({True: " right", False: " wrong"})
