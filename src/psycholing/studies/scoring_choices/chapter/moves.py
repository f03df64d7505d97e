"""The front page's tests: how far each choice moves them, and which models change places."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from psycholing.report.cells import cell
from psycholing.report.headline import Headline
from psycholing.report.models import SIX
from psycholing.report.stats import Estimate, pick
from psycholing.report.tables import claim, show_table
from psycholing.runs.store import load_table
from psycholing.studies.scoring_choices.chapter import figure
from psycholing.studies.scoring_choices.chapter.stored import SINGLE, Rescored, Test
from psycholing.studies.scoring_choices.items import BOOK

VARIANTS = ["swap", "agreement", "builtin", "pretens", "trip", "syntaxgym", "blimp", "reading", "n400"]
AGREEMENT, FIT, SUITES, BLIMP = "Agreement", "Words that fit the verb", "Syntactic expectations", "Grammar (BLiMP)"
_MODELS = [*SIX, "Pythia-1.4B"]
_SMALLEST, _FRAGILE = "Pythia-70M", {"Pythia-70M", "Pythia-160M"}
_UNITS = "In percentage points, but for the last two tests, which are in nats a word."


@dataclass(frozen=True)
class Moves:
    tests: dict[str, Test]

    @classmethod
    def stored(cls, headlines: Mapping[str, Headline]) -> Self:
        tests = {}
        for variant in VARIANTS:
            for name, values in load_table("scoring_choices", "values", variant).groupby("test", sort=False):
                headline = headlines[str(name)]
                tests[headline.phenomenon] = Test(headline, Rescored.like(headline.comparison, values, _MODELS))
        return cls(tests)

    def __getitem__(self, test: str) -> Rescored:
        return self.tests[test].rescored

    @property
    def rivalling_size(self) -> list[str]:
        """The tests on which a choice moves the median model as far as a tenfold size does."""
        return [name for name, test in self.tests.items() if test.choice_rivals_size]

    def change(self, test: str, model: str, choice: str) -> Estimate:
        return pick(self[test].changes, model=model, choice=choice)

    def cost_to_smallest(self, choice: str) -> float:
        """On SyntaxGym, in points."""
        return -100 * self.change(SUITES, _SMALLEST, choice).estimate

    def plot(self) -> Figure:
        return figure.plot(list(self.tests.values()))

    def table(self) -> HTML:
        rows = [
            {
                "Test": name,
                "Median move": test.cell(test.rescored.median_move()),
                "Without bfloat16": test.cell(test.rescored.median_move("half")),
                "Tenfold size": test.cell(test.tenfold, "+"),
                "Best shortcut, less chance": test.cell(test.shortcut_lead, "+"),
            }
            for name, test in self.tests.items()
        ]
        return show_table(pd.DataFrame(rows), "choices_moves", f"The values of the figure. {_UNITS}")

    def choices_table(self) -> HTML:
        rows = []
        for name, test in self.tests.items():
            medians = {choice: test.rescored.change(choice)["estimate"].median() for choice in SINGLE}
            rows.append({"Test": name} | {label: test.cell(medians[choice], "+") for choice, label in SINGLE.items()})
        note = f"The median of the models' changes. {_UNITS}"
        return show_table(pd.DataFrame(rows), "choices_medians", note)

    def models_table(self) -> HTML:
        labels = SINGLE | {"start_and_mean": "Start token and mean"}
        rows = [
            {"Test": name, "Model": model}
            | {label: test.cell(self.change(name, model, choice), "+") for choice, label in labels.items()}
            for name, test in self.tests.items()
            for model in test.rescored.outcomes.models
        ]
        note = f"Each change from the book's way of scoring, with its paired 95% interval. {_UNITS}"
        return show_table(pd.DataFrame(rows), "choices_changes", note)

    @property
    def places(self) -> pd.DataFrame:
        """By test, counts of the pairs of models."""
        counts = {}
        for name, test in self.tests.items():
            reversals = test.rescored.reversals
            counts[name] = {
                "Pairs of models": len(test.rescored.pairs),
                "Change places": reversals["pair"].nunique(),
                "Without bfloat16": reversals.query("choice != 'half'")["pair"].nunique(),
                "Clear both ways": reversals.query("clear")["pair"].nunique(),
            }
        return pd.DataFrame(counts).T

    def places_table(self) -> HTML:
        counts = pd.concat([self.places, self.places.sum().to_frame("All").T])
        note = "A pair counts once if any single choice reverses it. A tie is no reversal."
        return show_table(counts.map(cell).reset_index(names="Test"), "choices_places", note)

    def check(self) -> None:
        for name, test in self.tests.items():
            first, again = test.headline.comparison, test.rescored.under[BOOK]
            gaps = [again.score(model).estimate - first.score(model).estimate for model in SIX]
            claim(max(map(abs, gaps)) < 1e-4, f"the book's way repeats the front page on {name}")
        self._check_against_size()
        self._check_choices()
        places = self.places
        claim(places["Clear both ways"].sum() == 1, "one reversal is clear both ways")
        claim(self[SUITES].reversals.query("clear")["choice"].tolist() == ["half"], "it is bfloat16's, on SyntaxGym")
        most = {"Subject relatives", "Reading times", "Brain response (N400)"}
        claim(set(places["Change places"].nlargest(3).index) == most, "places change most on these three tests")

    def _check_against_size(self) -> None:
        of_meaning = {"Object relatives", FIT, "Category and member", "Impossible stories"}
        claim(self.tests.keys() - {*self.rivalling_size} == of_meaning | {BLIMP, SUITES}, "size wins on six")
        for name in (AGREEMENT, SUITES, BLIMP):
            tenfold = self.tests[name].tenfold
            claim(tenfold.low < self[name].median_move() < tenfold.high, f"on {name} the two can't be told apart")
        small = self[SUITES].moves().set_index("model").loc[SIX, "move"].median()
        claim(small > self.tests[SUITES].tenfold.estimate, "on SyntaxGym the order turns without Pythia-1.4B")
        unclear = {name for name, test in self.tests.items() if test.tenfold.low < 0 < test.tenfold.high}
        claim(unclear == {"Subject relatives", "Brain response (N400)"}, "size is idle on two")
        worth_more = [name for name, test in self.tests.items() if test.shortcut_lead > abs(test.tenfold.estimate)]
        claim(worth_more == [FIT, "Category and member", BLIMP, "Reading times"], "a shortcut outweighs size on four")

    def _check_choices(self) -> None:
        for test in (FIT, BLIMP, "Reading times"):
            claim((self[test].change("mean")["high"] < 0).all(), f"the mean clearly lowers every model on {test}")
        for test in (FIT, SUITES, BLIMP):
            half = self[test].change("half")["estimate"]
            claim(set(half.index[half.abs() > 0.05]) == _FRAGILE, f"bfloat16 harms two small Pythias on {test}")
        spaces = [self[test].change("space")["estimate"].max() for test in ("Object relatives", "Subject relatives")]
        claim(min(spaces) > 0.2, "a leading space moves a model by over twenty points on both relatives")
        starts = [self[test].change("start")["estimate"].median() for test in (SUITES, "Object relatives")]
        claim(starts[0] < 0 < starts[1], "leaving out the start token lowers one test and raises another")
