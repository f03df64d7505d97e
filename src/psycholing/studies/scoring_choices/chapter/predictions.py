"""The predictions of `builtin/predictions.md`, judged."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from IPython.display import HTML

from psycholing.report.tables import claim, show_table
from psycholing.studies.scoring_choices.chapter.fresh import Fresh
from psycholing.studies.scoring_choices.chapter.moves import AGREEMENT, BLIMP, FIT, SUITES, Moves
from psycholing.studies.scoring_choices.chapter.stored import Rescored

# We had seen the other models' results when we made the predictions.
_UNSEEN = ["GPT-2", "Pythia-160M", "SmolLM2-360M", "Pythia-1.4B"]
_GRAMMAR = [AGREEMENT, SUITES, BLIMP]


@dataclass(frozen=True)
class Predictions:
    moves: Moves
    fresh: Fresh

    @cached_property
    def cases(self) -> dict[str, dict[str, bool]]:
        """By prediction, whether it holds on each test or in each frame that it names."""
        places, frames = self.moves.places, self.fresh.sets
        start_costs = {frame: -pairs.change("start")["estimate"].mean() for frame, pairs in frames.items()}
        bare = start_costs.pop("bare")
        return {
            "1. On three tests of grammar, the median move is at least a tenfold size": {
                test: self._rivals_size(test) for test in _GRAMMAR
            },
            "2. On three other tests, it is less": {
                test: not self._rivals_size(test)
                for test in ("Category and member", "Impossible stories", "Object relatives")
            },
            "3. On the tests of grammar, a fifth of the pairs of models change places": {
                test: 5 * places["Change places"][test] >= places["Pairs of models"][test] for test in _GRAMMAR
            },
            "4. The mean clearly lowers each model on three tests": {
                test: self._lowers(test, "mean") for test in (AGREEMENT, FIT, BLIMP)
            },
            "5. Leaving out the start token clearly lowers each model on BLiMP": {BLIMP: self._lowers(BLIMP, "start")},
            "6. Running in bfloat16 clearly lowers Pythia-160M on two tests, and moves no other by two points": {
                test: self._half_spares_others(test) for test in (SUITES, BLIMP)
            },
            "7. On the fresh pairs, the median move is at least a tenfold size": dict(
                self.fresh.moves >= self.fresh.tenfold["estimate"]
            ),
            "8. Words before the pair halve the cost of leaving out the start token": {
                frame: cost < bare / 2 for frame, cost in start_costs.items()
            },
        }

    def table(self) -> HTML:
        rows = [(prediction, _outcome(cases)) for prediction, cases in self.cases.items()]
        note = "All but the third and the last two are judged only on models whose results we had not seen."
        return show_table(pd.DataFrame(rows, columns=["Prediction", "Outcome"]), "choices_predictions", note)

    def check(self) -> None:
        failed = [prediction[0] for prediction, cases in self.cases.items() if not all(cases.values())]
        claim(failed == ["1", "5", "6", "7"], "these four predictions fail")
        on_grammar = next(iter(self.cases.values()))
        claim(on_grammar == {AGREEMENT: True, SUITES: False, BLIMP: False}, "the first holds only on agreement")

    def _unseen(self, test: str) -> Rescored:
        return self.moves[test].of_models(_UNSEEN)

    def _rivals_size(self, test: str) -> bool:
        return self._unseen(test).median_move() >= self.moves.tests[test].tenfold.estimate

    def _lowers(self, test: str, choice: str) -> bool:
        return (self._unseen(test).change(choice)["high"] < 0).all()

    def _half_spares_others(self, test: str) -> bool:
        changes = self._unseen(test).change("half")
        return changes["high"]["Pythia-160M"] < 0 and changes["estimate"].drop("Pythia-160M").abs().max() < 0.02


def _outcome(cases: dict[str, bool]) -> str:
    failed = [case for case, held in cases.items() if not held]
    if len(failed) in (0, len(cases)):
        return "failed" if failed else "held"
    return f"failed on: {', '.join(failed)}"
