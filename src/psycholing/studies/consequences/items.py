"""Two events crossed with two outcomes, in frames that put something between them or beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from psycholing.designs.crossed import TEXTS
from psycholing.errors import InputError
from psycholing.runs import study
from psycholing.stimuli import cells
from psycholing.stimuli.tables import Source, refuse_cells, refuse_rows
from psycholing.stimuli.word_sets import read_word_sets, slots_of

BUILTIN = Path(__file__).with_name("builtin") / "sets.csv"
PHRASES = ["event_a", "outcome_a", "event_b", "outcome_b"]
KEYS = ["item", "state", "wording", "frame", "order"]
_IT = re.compile(r"\bit\b(?!['’])")

# What comes before the outcome, by frame and by the order of telling. A set's two contexts exchange the `event`, which
# decides the outcome, with its `rival`. Where both are told, the two contexts therefore have the same words.
FRAMES = {
    "one sentence": {"": "{who} {event}, {then}"},
    "two sentences": {"": "{who} {event}. {Then}"},
    "one between": {"": "{who} {event}. The clock struck ten. {Then}"},
    "three between": {"": "{who} {event}. The clock struck ten. A dog was barking somewhere. It was Tuesday. {Then}"},
    "another thing": {
        "first": "{who} {event} and {rival_to_other}. {Then}",
        "last": "{who} {rival_to_other} and {event}. {Then}",
    },
    "denied": {
        "first": "{who} {event}, but {they} never {rival_to_it}. {Then}",
        "last": "{who} never {rival}, but {they} {event_to_it}. {Then}",
    },
    "undone": {
        "first": "{who} {event} after {they} {undoable_to_it}. {Then}",
        "last": "{who} {undoable} before {they} {event_to_it}. {Then}",
    },
}
CONTROLS = {
    "other noticed": {"": "{who} {event} and noticed the {other}. {Then}"},
    "wrong thing": {"": "{who} {event_to_other} and noticed the {thing}. {Then}"},
    "almost": {"": "{who} almost {event}. {Then}"},
    "set apart": {
        "first": "Today {who} {event}. Last year Tom {rival_to_other}. Now {who}",
        "last": "Last year Tom {rival_to_other}. Today {who} {event}. Now {who}",
    },
}


class Wording(NamedTuple):
    who: str
    they: str
    then: str  # If it names the thing, the outcome says "it".


WORDINGS = {
    "Ines": Wording("Ines", "she", "then she"),
    "I": Wording("Earlier today I", "I", "and after that I"),
    "the old man": Wording("The old man", "he", "and a moment later he"),
    "we": Wording("We", "we", "and later we remembered {thing} and"),
}
MAIN = "Ines"
# By `design`, its wordings and its frames.
DESIGNS = {
    "main": ([MAIN], list(FRAMES)),
    "reworded": (list(WORDINGS)[1:], ["one sentence", "two sentences", "another thing", "denied"]),
    "controls": ([MAIN], ["two sentences", *CONTROLS]),
}


@dataclass(frozen=True, kw_only=True)
class Parameters(study.Parameters):
    design: str = "main"


def load(given: Parameters) -> study.ItemTable:
    if given.design not in DESIGNS:
        raise InputError(f"There is no design {given.design!r}. Choose from: {', '.join(DESIGNS)}.")
    if given.stimuli == "published":
        raise InputError('This experiment has no published stimuli. Use "builtin", or a table of your own.')
    sets = read_sets() if given.stimuli == "builtin" else read_sets(given.stimuli, **given.reading)
    return study.ItemTable(stories(sets, given.design))


def read_sets(source: Source = BUILTIN, **reading: Any) -> pd.DataFrame:
    sets = read_word_sets(source, ["thing", *PHRASES], ["other", "state", "reversible"], **reading)
    for column in PHRASES:
        problem = "{cell!r} must say 'it' once, where the thing goes, as in 'swept it up'."
        refuse_cells(sets, column, sets[column].map(lambda phrase: len(_IT.findall(phrase))) != 1, problem)
        sets[column] = sets[column].str.rstrip(". ")  # The frames bring their own full stops.
    for column in ("thing", "other"):
        sets[column] = sets[column].str.replace(r"(?i)^(the|an?) ", "", regex=True)  # And their own articles.
    for first, second in [("thing", "other"), ("event_a", "event_b"), ("outcome_a", "outcome_b")]:
        refuse_rows(sets, sets[first] == sets[second], f"{first} and {second} are the same.")
    sets["reversible"] = sets["reversible"].replace("", "no")
    return sets.assign(reversible=cells.labels(sets, "reversible").astype(bool))


def stories(sets: pd.DataFrame, design: str = "main") -> pd.DataFrame:
    """A row for each two contexts, with the two outcomes as their targets. A frame needs all of its words."""
    rows = [row for words in sets.to_dict("records") for row in _stories_of(words, design)]
    return pd.DataFrame(rows, columns=KEYS + TEXTS)


def _stories_of(words: dict[Any, Any], design: str) -> Iterator[tuple[str, ...]]:
    for name, frame in product(*DESIGNS[design]):
        wording = WORDINGS[name]
        targets = [words["outcome_a"], words["outcome_b"]]
        if not slots_of(wording.then):
            targets = [_done_to(words["thing"], outcome) for outcome in targets]
        fillings = [_slots(words, wording, event, rival) for event, rival in ("ab", "ba")]
        for order, template in (FRAMES | CONTROLS)[frame].items():
            if all(fillings[0][slot] for slot in slots_of(template)):
                contexts = map(template.format_map, fillings)
                yield words["item"], words["state"], name, frame, order, *contexts, *targets


def _slots(words: dict[Any, Any], wording: Wording, own: str, opposed: str) -> dict[str, str]:
    """One that the set has no words for is empty."""
    thing, event, rival = words["thing"], words[f"event_{own}"], words[f"event_{opposed}"]
    undoable, then = rival if words["reversible"] else "", wording.then.format(thing=f"the {thing}")
    return {
        "who": wording.who,
        "they": wording.they,
        "then": then,
        "Then": then[0].upper() + then[1:],
        "thing": thing,
        "other": words["other"],
        "event": _done_to(thing, event),
        "event_to_it": event,
        "event_to_other": words["other"] and _done_to(words["other"], event),
        "rival": _done_to(thing, rival),
        "rival_to_it": rival,
        "rival_to_other": words["other"] and _done_to(words["other"], rival),
        "undoable": _done_to(thing, undoable),
        "undoable_to_it": undoable,
    }


def _done_to(thing: str, phrase: str) -> str:
    return _IT.sub(lambda _: f"the {thing}", phrase)
