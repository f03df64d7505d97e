"""Which parts of grammar are easy, and which are hard?"""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report import stats
from psycholing.report.cells import formatted
from psycholing.report.comparison import FREQUENCY, PEOPLE, SHORT_CONTEXT
from psycholing.report.models import BOOK
from psycholing.report.style import plot_estimates
from psycholing.report.tables import claim, show_table, spread
from psycholing.studies.blimp.chapter.stored import Stored
from psycholing.studies.blimp.items import examples

POOLED = "Mean of the eleven models"


@dataclass(frozen=True)
class Categories:
    stored: Stored

    @cached_property
    def people(self) -> pd.Series:
        return self.stored.paradigms.groupby("category")["people"].mean()

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """The models together and the two baselines, from the easiest category to the hardest, resampling pairs."""
        pooled = self.stored.sample.rows.replace({"model": dict.fromkeys(BOOK, POOLED)})
        rows = pd.concat([pooled[pooled["model"] == name] for name in (POOLED, SHORT_CONTEXT, FREQUENCY)])
        table = stats.by(rows, ["category", "model"], stats.mean, "correct", "item")
        ease = table[table["model"] == POOLED].set_index("category")["estimate"]
        return table.sort_values("category", key=lambda names: -names.map(ease), kind="stable")

    @cached_property
    def behind_people(self) -> pd.Series:
        """The points by which the models trail people in each category, from the widest gap to the narrowest."""
        pooled = self.accuracy[self.accuracy["model"] == POOLED].set_index("category")["estimate"]
        return 100 * (self.people - pooled).sort_values(ascending=False)

    @cached_property
    def gpt2_below_chance(self) -> pd.DataFrame:
        """The paradigms in which GPT-2, on all their pairs, reliably prefers the ungrammatical sentence."""
        gpt2 = self.stored.outcomes.query("model == 'GPT-2'")
        return stats.by(gpt2, "paradigm", stats.wilson, "correct").query("high < 0.5").sort_values("estimate")

    def plot(self) -> Figure:
        people = self.people.reset_index(name="estimate").assign(model=PEOPLE)
        rows = pd.concat([self.accuracy, people]).rename(columns={"model": "judge"})
        chance = {"chance": 0.5}
        return plot_estimates(rows, "Pairs correct", row="category", series="judge", baselines=chance, percent=True)

    def table(self) -> HTML:
        return _beside_people(self.stored.outcomes, "category", self.people, "blimp_categories")

    def paradigm_table(self) -> HTML:
        names = examples()["name"]
        outcomes = self.stored.outcomes.assign(paradigm=self.stored.outcomes["paradigm"].map(names))
        return _beside_people(outcomes, "paradigm", self.stored.paradigms["people"].rename(names), "blimp_paradigms")

    def check(self) -> None:
        table = self.accuracy.pivot_table("estimate", "category", "model", sort=False)
        level = {"Reflexive agreement", "Determiner agreement", "Omitted nouns", "Words before “to”"}
        claim(set(self.behind_people.index[self.behind_people < 2]) == level, "models match people in four categories")
        lead = table[POOLED] - table[[FREQUENCY, SHORT_CONTEXT]].max(axis="columns")
        close = ["Determiner agreement", "Irregular verb forms", "What verbs combine with", "Fillers and gaps"]
        claim(lead.index[lead < 0.07].tolist() == close, "a baseline comes within seven points in just four categories")
        hardest = self.behind_people.index[:2].tolist()
        claim(hardest == ["Islands", "Quantifiers"], "the models trail people most on islands and quantifiers")
        worst = self.gpt2_below_chance["paradigm"].iloc[0]
        claim(worst == "existential_there_quantifiers_2", "GPT-2 is worst on the place of all beside there")


def _beside_people(outcomes: pd.DataFrame, group: str, people: pd.Series, name: str) -> HTML:
    """A row for each `group`, with a column for people and then one for each model."""
    table = spread(stats.by(outcomes, [group, "model"], stats.wilson, "correct"), group, "model", ".0%")
    table.insert(1, PEOPLE, formatted(table[group].map(people), ".0%"))
    note = "On all the pairs that each model scored, with 95% Wilson intervals."
    return show_table(table.rename(columns={group: group.capitalize()}), name, note, outcomes)
