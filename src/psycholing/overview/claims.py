"""The checks behind the sentences of the front page and the closing chapter."""

from psycholing.overview.phenomena import Phenomena
from psycholing.report.comparison import FREQUENCY, SHORT_CONTEXT
from psycholing.report.models import BOOK, LADDERS
from psycholing.report.tables import claim

_WORD_MEANINGS = ["Words that fit the verb", "Category and member"]
_BLIMP, _SUITES = "Grammar (BLiMP)", "Syntactic expectations"


def check_front_page(tests: Phenomena) -> None:
    for name in tests.headlines:
        claim(set(BOOK) <= set(tests[name].models), f"all the models have a score on {name}")
    for rival in (FREQUENCY, SHORT_CONTEXT):
        claim(tests[_BLIMP].ahead_of(rival) == BOOK, f"on BLiMP, all the models beat {rival}")
    for name in _WORD_MEANINGS:
        claim(tests[name].gaining() == list(LADDERS), f"every family clearly gains on {name}")
    claim((tests["Reading times"].gains()["estimate"] < 0).all(), "each family's largest fits reading times worse")


def check_closing_chapter(tests: Phenomena, start_token_points: float) -> None:
    check_front_page(tests)
    _size(tests)
    pythia_gain = tests[_SUITES].gain("Pythia")
    claim(start_token_points / 100 > pythia_gain.estimate, "the start token is worth more than Pythia's size")


def _size(tests: Phenomena) -> None:
    for_all = {name for name in tests.headlines if tests[name].gaining() == list(LADDERS)}
    claim(for_all == {*_WORD_MEANINGS, "Impossible stories", "Object relatives"}, "all families gain on just these")
    on_blimp, on_suites = set(tests[_BLIMP].gaining()), set(tests[_SUITES].gaining())
    claim(on_blimp == on_suites == {"GPT-2", "Pythia"}, "GPT-2 and Pythia gain on both tests of grammar")
    claim(tests["Reading times"].losing() == ["SmolLM2"], "only SmolLM2 clearly loses on reading times")
    claim(not tests["Subject relatives"].gaining(), "no family gains on subject relatives")
    for name in _WORD_MEANINGS:
        small, large = (tests[name].score(model).estimate for model in ("SmolLM2-135M", "GPT-2 large"))
        claim(small >= large, f"SmolLM2-135M keeps up with GPT-2 large on {name}")
