"""How well pretrained models make a verb agree with its subject."""

from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.designs.baselines import frequency_surprisal
from psycholing.report import stats
from psycholing.report.cells import cell
from psycholing.report.comparison import FREQUENCY, Comparison, with_two_words
from psycholing.report.explorer import by_condition, explore
from psycholing.report.headline import Headline, plot_by_size, size_table
from psycholing.report.models import BOOK, of_book
from psycholing.report.style import plot_estimates
from psycholing.report.tables import claim, show_table, spread
from psycholing.runs.store import load_table, model_sizes
from psycholing.studies.grammar_frames.analysis.agreement import GAPS, TEST, accuracy, hard, numbered
from psycholing.studies.grammar_frames.items.agreement import FORMS, agreement_items

# An example of each construction, with the tested verb in brackets.
_CONSTRUCTIONS = {
    "matrix": "The dog [swims]",
    "matrix/ce/subject-gap": "The dog that likes the cat [swims]",
    "matrix/ce/object-gap": "The dog that the cat likes [swims]",
    "RC/ce/subject-gap": "The dog that [likes]",
    "RC/ce/object-gap": "The dog that the cat [likes]",
    "RC/rb/subject-gap": "The bird chases the dog that [swims]",
    "RC/rb/object-gap": "The bird chases the dog that the cat [likes]",
}
_CONDITIONS = {"good": "agrees", "bad": "does not agree"}


class Agreement:
    @cached_property
    def shared(self) -> Comparison:
        """The models and the baselines, on the word sets that they all scored."""
        items = agreement_items().assign(model=FREQUENCY)
        frequency = items.assign(**{column: frequency_surprisal(items[form]) for form, column in FORMS.items()})
        two_words = with_two_words(load_table("grammar_frames", "scores", "short-context"))
        baselines = accuracy(pd.concat([frequency, two_words], ignore_index=True)).rows
        return accuracy(load_table("grammar_frames", "scores", "agreement")).beside(baselines).shared()

    @cached_property
    def verbs(self) -> pd.DataFrame:
        """A row for each model and `verb`, with the columns of `judge_agreement`."""
        return self.shared.where(self.shared.rows["model"].isin(self.shared.models)).rows

    @cached_property
    def headline(self) -> Headline:
        return TEST.headline(hard(self.shared))

    @cached_property
    def across_clause(self) -> pd.DataFrame:
        """The main verbs that follow a centre-embedded clause, with its `gap`."""
        return self.verbs.assign(gap=self.verbs["construction"].map(GAPS)).dropna(subset="gap")

    @cached_property
    def by_relation(self) -> pd.DataFrame:
        """Accuracy across a clause, by whether its noun has the same number as the subject."""
        return _accuracy_by(self.across_clause, "model", "gap", "relation")

    @cached_property
    def by_numbers(self) -> pd.DataFrame:
        """Accuracy across a clause, by the `numbers` of the subject and the attractor, such as `sg, pl`."""
        verbs = self.across_clause
        return _accuracy_by(verbs.assign(numbers=verbs["head"] + ", " + verbs["attractor"]), "gap", "model", "numbers")

    @cached_property
    def attractor_cost(self) -> pd.DataFrame:
        """For each model and gap, the points lost to an attractor of the other number."""
        correct = of_book(self.across_clause).pivot_table("correct", ["model", "gap", "item"], "relation", sort=False)
        lost = 100 * (correct["same number"] - correct["other number"])
        return stats.by(lost.reset_index(name="points"), ["model", "gap"], stats.mean, "points")

    def across(self, head: str, attractor: str) -> stats.Estimate:
        """Accuracy across a clause, for a subject and an attractor of these numbers (`sg`, `pl`)."""
        verbs = of_book(self.across_clause).query("head == @head and attractor == @attractor")
        return stats.mean(verbs["correct"], verbs["item"])

    def without_clause(self, head: str) -> float:
        """Accuracy on a verb that directly follows a subject of this number."""
        simple = of_book(self.verbs).query("construction == 'matrix'")
        return simple.loc[simple["head"] == head, "correct"].mean()

    @cached_property
    def worst_inside_clause(self) -> float:
        """The lowest accuracy of any model on the verb of a relative clause."""
        inside = of_book(self.verbs[self.verbs["construction"].str.startswith("RC")])
        return inside.groupby(["model", "construction"])["correct"].mean().min()

    def plot(self) -> Figure:
        return plot_by_size([self.headline], model_sizes())

    def plot_across_clause(self) -> Figure:
        accuracy, label = self.by_relation, "Agreeing form preferred"
        return plot_estimates(accuracy, label, panel="gap", series="relation", baselines={"chance": 0.5}, percent=True)

    def gains_table(self) -> HTML:
        note = "Each family's largest model less its smallest, in points, with Student's 95% interval over word sets."
        return size_table({"Gain": self.headline.comparison}, "grammar_agreement_gains", note)

    def models_table(self) -> HTML:
        hard = self.headline.comparison
        baselines = {name: hard.score(name).estimate for name, role in hard.roles.items() if role == "baseline"}
        rows = [(model, cell(hard.score(model), ".0%")) for model in hard.models]
        rows += [(name, cell(share, ".0%")) for name, share in (self.headline.rivals | baselines).items()]
        note = "The figure's numbers, with 95% bootstrap intervals over word sets."
        return show_table(pd.DataFrame(rows, columns=["Model", "Accuracy"]), "grammar_agreement", note, self.verbs)

    def numbers_table(self) -> HTML:
        subject_gaps_first = self.by_numbers.sort_values("gap", ascending=False, kind="stable")
        table = spread(subject_gaps_first, ["model", "gap"], "numbers", ".0%")
        table = table.rename(columns={"gap": "Gap", "model": "Model"})
        note = (
            "Accuracy on the main verb by the number of its subject, then of the attractor, "
            "with 95% bootstrap intervals over word sets."
        )
        return show_table(table, "grammar_agreement_numbers", note, self.verbs)

    def constructions_table(self) -> HTML:
        estimates = _accuracy_by(self._shown, "construction", "model")
        table = spread(estimates, "model", "construction", ".0%")[["model", *_CONSTRUCTIONS.values()]]
        note = (
            "Accuracy on the verb in brackets, over all combinations of number, "
            "with 95% bootstrap intervals over word sets."
        )
        return show_table(table.rename(columns={"model": "Model"}), "grammar_agreement_verbs", note, self.verbs)

    def explorer(self) -> HTML:
        """An item of the explorer is one verb."""
        items = numbered(agreement_items().assign(model="")).replace({"construction": _CONSTRUCTIONS})
        sentences = {form: items["prefix"] + " " + items[form] for form in FORMS}
        items = items.assign(item=items["verb"], subject=items["head"], **sentences)
        texts = by_condition(items, ["construction", "item", "subject", "attractor"], _CONDITIONS, "text")

        verbs, keys = self._shown.assign(item=self._shown["verb"]), ["construction", "model", "item"]
        scores = by_condition(verbs, keys, {FORMS[form]: name for form, name in _CONDITIONS.items()}, "surprisal")
        outcomes = verbs[keys].assign(outcome=verbs["correct"].map({True: "correct", False: "wrong"}))
        about = dict.fromkeys(_CONSTRUCTIONS.values(), "The surprisal is that of the last word, the verb.")
        return explore("grammar-verbs", texts, scores, outcomes, group="construction", about=about)

    @cached_property
    def _shown(self) -> pd.DataFrame:
        """With an example as the name of each construction."""
        return self.verbs.replace({"construction": _CONSTRUCTIONS})

    def check(self) -> None:
        scores, best_rival = of_book(self.headline.comparison.scores()), max(self.headline.rivals.values())
        claim((scores["low"] > best_rival).all(), "every model beats the baselines")
        across = of_book(self.by_relation)
        claim(set(across["model"]) == set(BOOK) and (across["low"] > 0.5).all(), "all beat chance across a clause")
        claim((self.attractor_cost["estimate"] > 0).all(), "an attractor of the other number costs each accuracy")
        claim(self.headline.comparison.difference("Pythia-1.4B", "Pythia-410M").high < 0, "Pythia-1.4B falls back")
        singular, plural = self.across("sg", "pl"), self.across("pl", "sg")
        claim(singular.high < plural.low, "a singular subject with a plural attractor is the harder mismatch")
        claim(self.without_clause("sg") < self.without_clause("pl"), "singular subjects are harder without one too")
        for gap in GAPS.values():
            hardest = stats.pick(self.by_numbers, model="Pythia-70M", gap=gap, numbers="sg, pl")
            claim(hardest.low < 0.5, f"Pythia-70M is no better than chance in the hardest combination of a {gap}")
        claim(self.worst_inside_clause > 0.85, "the verb inside the clause is easy")


def _accuracy_by(verbs: pd.DataFrame, *groups: str) -> pd.DataFrame:
    """Verbs of one `item` share their words, so the bootstrap is over those."""
    return stats.by(verbs, groups, stats.mean, "correct", "item")
