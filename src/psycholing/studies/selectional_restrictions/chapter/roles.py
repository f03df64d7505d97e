"""Completions that people have rated, for six roles in an event."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML

from psycholing.report import stats
from psycholing.report.comparison import FREQUENCY, SHORT_CONTEXT, Comparison
from psycholing.report.models import BOOK, LADDERS, of_book
from psycholing.report.tables import claim, spread
from psycholing.runs.store import load_table
from psycholing.studies.selectional_restrictions.analysis import NO_CONTEXT, TWO_WORDS, WHOLE, gaps, gaps_by_context
from psycholing.studies.selectional_restrictions.chapter.baselines import beyond_two_words, by_kind
from psycholing.studies.selectional_restrictions.chapter.stored import Stored, mean_of, show, stored_scores

_RIVALS = {NO_CONTEXT: FREQUENCY, TWO_WORDS: SHORT_CONTEXT}


@dataclass(frozen=True)
class Roles:
    stored: Stored

    @cached_property
    def _by_context(self) -> pd.DataFrame:
        return of_book(gaps_by_context(self.stored.role_scores))

    def share(self, context: str) -> stats.Estimate:
        """Of all the pairs, as a mean over the book's models."""
        pairs = self._by_context[self._by_context["context"] == context]
        return stats.mean(pairs["credit"], pairs["unit"])

    @cached_property
    def by_kind(self) -> pd.DataFrame:
        return by_kind(self._by_context)

    @cached_property
    def nouns_only(self) -> Comparison:
        """After only the nouns of each sentence."""
        return mean_of(gaps(stored_scores("role-nouns")), "right")

    def correlations(self, between: str) -> pd.DataFrame:
        """With people's ratings, of `sentences` or of `gaps` within pairs: the models', and then the baselines'."""
        table = load_table("selectional_restrictions", "correlations", "roles")
        table = table[table["between"] == between]
        rivals = table[(table["model"] == "GPT-2") & table["context"].isin(_RIVALS)]
        return pd.concat([table[table["context"] == WHOLE], rivals.assign(model=rivals["context"].map(_RIVALS))])

    @property
    def _sizes(self) -> str:
        counts = self.stored.role_scores.groupby("kind", sort=False)[["item", "unit"]].nunique()
        sizes = ", ".join(f"{kind} {pairs} ({verbs})" for kind, pairs, verbs in counts.itertuples())
        return f"95% intervals over verbs. Pairs (and verbs): {sizes}."

    def accuracy_table(self) -> HTML:
        shares = self.stored.role_accuracy.by("kind", Comparison.scores)
        overall = {"all": self.stored.role_accuracy.scores(), "all, nouns only": self.nouns_only.scores()}
        shares = pd.concat([shares, *(scores.assign(kind=name) for name, scores in overall.items())])
        note = f"Pairs with the typical word preferred. {self._sizes}"
        return show(spread(shares, "model", "kind", ".0%"), "selection_roles", note, self.stored.role_scores)

    def correlation_table(self, between: str) -> HTML:
        table = spread(self.correlations(between), "model", "kind", ".2f")
        note = f"Spearman's correlation with people's ratings, over {between}. {self._sizes}"
        return show(table, f"selection_rated_{between}", note, self.stored.role_scores)

    def check(self) -> None:
        claim(set(BOOK) <= set(self.stored.role_accuracy.models), "all the models scored the rated roles")
        claim(self.stored.role_accuracy.gaining() == list(LADDERS), "on the roles, every family gains with size")
        frequency = self.share(NO_CONTEXT).estimate
        for model in BOOK:
            nouns, whole = (each.score(model).estimate for each in (self.nouns_only, self.stored.role_accuracy))
            claim(0.75 < (nouns - frequency) / (whole - frequency) < 1, f"the nouns give {model} most of its lead")
        cases = self._by_context.groupby(["model", "kind"])
        unclear = [case for case, own in cases if beyond_two_words(own).low <= 0]
        claim(unclear == [("Pythia-70M", "instrument")], "with one exception, each model beats two words in each role")
        leads = self.by_kind.pivot(index="kind", columns="context", values="estimate") - 0.5
        claim((leads[TWO_WORDS] - leads[NO_CONTEXT] < 0.1).all(), "two words do little better than frequency")
        sentences, within = (
            self.correlations(between).pivot(index="model", columns="kind", values="estimate")
            for between in ("sentences", "gaps")
        )
        models, rivals = sentences.loc[BOOK], sentences.loc[list(_RIVALS.values())]
        claim((models > rivals.max()).all(axis=None), "in every role, the models follow the ratings best")
        claim((within.loc[BOOK] < models.clip(upper=0.5)).all(axis=None), "the gaps follow people loosely")
        claim((models - rivals.max()).mean().idxmin() == "recipient", "their lead is narrowest for recipients")
