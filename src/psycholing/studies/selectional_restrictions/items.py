"""Items for selectional restrictions, from any source, in one long form with a row for each text.

| Column | Holds |
|---|---|
| `set` | `pairs`, `crossed`, `association`, `dtfit`, `events` or `roles` |
| `item`, `kind` | the item within its set, and its kind of violation or its part in the event |
| `unit` | the independent unit, which items that share their words have in common |
| `frame` | which pair of the item: its context (`a`, `b`) or its voice |
| `role` | `expected` or `anomalous`; the association control also has `associated` |
| `prefix`, `target` | the text. A whole sentence has no prefix. |
"""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from psycholing.runs import study
from psycholing.stimuli import downloads
from psycholing.stimuli.tables import carry_columns, read_table, refuse_rows
from psycholing.stimuli.texts import read_pairs

BUILTIN = Path(__file__).with_name("builtin")
KEYS = ["set", "item", "kind", "unit", "frame", "role"]
# The columns that hold a target's surprisal after only so many of the words before it.
CUTS = {"last_1_surprisal": 1, "last_2_surprisal": 2, "last_4_surprisal": 4}
FREQUENCY = "frequency_surprisal"
_ROLES = {"Plausible": "expected", "Implausible": "anomalous"}
_EVENT_KINDS = {"AI": "impossible", "AAN": "unlikely", "AAR": "reversible"}
_ROLE_FILES = {"agent": "Triples_SBJ", "instrument": "Instr", "place": "Loc", "time": "Time", "recipient": "Recipient"}
_THIRD_PARTY = ("published", "roles", "role-nouns", "dtfit")


@dataclass(frozen=True, kw_only=True)
class Parameters(study.Parameters):
    sentence_baselines: bool = False


@dataclass(frozen=True)
class Texts(study.ItemTable):
    others: pd.DataFrame | None = None  # The further columns of a user's file.

    def rows(self) -> study.Tables:
        return {"scores": self.table[KEYS]}

    @property
    def are_sentences(self) -> bool:
        return bool((self.table["prefix"] == "").all())


def load(given: Parameters) -> Texts:
    if given.stimuli in ("builtin", *_THIRD_PARTY):
        return Texts(load_items(given.stimuli))
    pairs = read_pairs(given.stimuli, **given.reading)
    table = pairs.table
    prefix = table[pairs.prefix] if pairs.prefix else ""
    items = _pairs(table.assign(prefix=prefix, expected=table[pairs.good], anomalous=table[pairs.bad]))
    others = table.drop(columns=[pairs.prefix, pairs.good, pairs.bad, "item", "kind"], errors="ignore")
    return Texts(items.reset_index(drop=True), others)


def load_items(name: str) -> pd.DataFrame:
    """`"published"` has whole sentences and the others completions. `"dtfit"` is the objects among the `"roles"`."""
    if name == "roles":
        return _roles()
    if name == "role-nouns":
        return _nouns_only(_roles())
    if name == "dtfit":
        return _dtfit_completions().reset_index(drop=True)
    sets = [_dtfit(), _events()] if name == "published" else [_pairs(_builtin("pairs")), _crossed(), _association()]
    return pd.concat(sets, ignore_index=True)


def with_text(scores: pd.DataFrame, texts: Texts, given: Parameters) -> pd.DataFrame:
    """The scores beside the words that were scored, and a user's other columns. Published text is left out."""
    if given.stimuli in _THIRD_PARTY:
        return scores
    scores = scores.join(texts.table[["prefix", "target"]])
    if texts.others is None:
        return scores
    return carry_columns(scores, texts.others, rows=scores.index // 2)  # Each row of the file has two scores.


def _builtin(name: str) -> pd.DataFrame:
    return read_table(BUILTIN / f"{name}.csv", [["item"]], verbatim=True).reset_index(drop=True)


def _long(pairs: pd.DataFrame, name: str, roles: list[str]) -> pd.DataFrame:
    rows = pairs.melt(["item", "kind", "unit", "frame", "prefix"], roles, "role", "target", ignore_index=False)
    return rows.sort_index(kind="stable").assign(set=name)[[*KEYS, "prefix", "target"]]


def _pairs(table: pd.DataFrame) -> pd.DataFrame:
    """Rows that share an `item` are resampled together."""
    if "item" not in table:
        table["item"] = [str(number) for number in range(1, len(table) + 1)]
    refuse_rows(table, table["item"] == "", "the item is empty.")
    frames = table.groupby("item").cumcount() + 1
    pairs = table[["item", "prefix", "expected", "anomalous"]].assign(
        kind=table.get("kind", "all"), frame=frames.astype(str)
    )
    return _long(pairs.assign(unit=pairs["item"]), "pairs", ["expected", "anomalous"])


def _crossed() -> pd.DataFrame:
    sets = _builtin("crossed")
    halves = []
    for own, other in ("ab", "ba"):
        columns = {f"context_{own}": "prefix", f"target_{own}": "expected", f"target_{other}": "anomalous"}
        halves.append(sets.rename(columns=columns).assign(frame=own))
    pairs = pd.concat(halves).sort_index(kind="stable").reset_index(drop=True)
    return _long(pairs.assign(unit=pairs["item"]), "crossed", ["expected", "anomalous"])


def _association() -> pd.DataFrame:
    """Neighbouring items swap their two violations, so that each word is associated once and unrelated once."""
    items = _builtin("association").rename(columns={"unrelated": "anomalous"})
    items = items.assign(kind="all", frame="1", unit=(items.index // 2 + 1).astype(str))
    return _long(items, "association", ["expected", "associated", "anomalous"])


def _dtfit() -> pd.DataFrame:
    table = _sentences("DTFit_human_dat")
    table = table.assign(set="dtfit", kind="atypical", unit=table["item"], frame="active")
    return table[[*KEYS, "prefix", "target"]].assign(rating=table["score"].astype(float))


def _dtfit_completions() -> pd.DataFrame:
    """Each sentence has four words, an article, a subject, a verb and an article, and then its object."""
    table = _dtfit()
    words = table["target"].str.removesuffix(".").str.split()
    return table[KEYS].assign(prefix=words.str[:4].str.join(" "), target=words.str[4:].str.join(" "))


def _roles() -> pd.DataFrame:
    """The target is a sentence's last word. Events recur within and between roles, so the unit is the verb."""
    objects = _dtfit_completions().assign(kind="object", rating=_dtfit()["rating"])
    table = pd.concat([objects, *map(_role, _ROLE_FILES)], ignore_index=True)
    items = table.groupby(["kind", "item"], sort=False).ngroup() + 1
    verbs = table.groupby(table["prefix"].str.split().str[2], sort=False).ngroup() + 1
    table = table.assign(set="roles", item=items.astype(str), unit=verbs.astype(str), frame="1")
    return table[[*KEYS, "prefix", "target", "rating"]]


def _nouns_only(roles: pd.DataFrame) -> pd.DataFrame:
    """A control with no verb, in which the target has no role: *The baker and the dough. I like the word*."""
    nouns = roles["prefix"].str.findall(r"\b[Tt]he (\w+)").str.join(" and the ")
    return roles.assign(prefix="The " + nouns + ". I like the word").drop(columns="rating")


def _role(kind: str) -> pd.DataFrame:
    """The files don't mark the pairs. An event's first typical filler goes with its first atypical one, and so on."""
    path = f"datasets/DTFit/sentences/TypicalityRatings_{_ROLE_FILES[kind]}.sentences"
    table = read_table(downloads.fetch("thematic_fit", path), [["typicality", "sentence"]], verbatim=True)
    event = ["verb", "object"] if kind == "agent" else ["subject", "verb", "object"]
    turn = table.groupby([*event, "typicality"]).cumcount()
    table["item"] = table.groupby([*event, turn], sort=False).ngroup()
    paired = table[table.duplicated("item", keep=False)].sort_values("item", kind="stable")
    words = paired["sentence"].str.removesuffix(" .").str.rpartition(" ")
    roles = paired["typicality"].map({"T": "expected", "AT": "anomalous"})
    return paired.assign(
        kind=kind, role=roles, prefix=words[0], target=words[2], rating=paired["mean_rat"].astype(float)
    )


def _events() -> pd.DataFrame:
    table = _sentences("EventsAdapt_SentenceSet")
    unit = ("synonyms " + table["synonympair"]).where(table["synonympair"] != "NA", table["item"])
    table = table.assign(set="events", kind=table["trialtype"].map(_EVENT_KINDS), unit=unit, frame=table["voice"])
    return table[[*KEYS, "prefix", "target"]]


def _sentences(name: str) -> pd.DataFrame:
    table = read_table(downloads.fetch("events", f"analyses/clean_data/clean_{name}.csv"), verbatim=True)
    return table.assign(
        item=table["itemnum"], role=table["plausibility"].map(_ROLES), prefix="", target=table["sentence"]
    )
