"""A study's own analysis, once for each choice."""

from dataclasses import replace

import pandas as pd

from psycholing.report.comparison import Comparison
from psycholing.runs.study import Tables
from psycholing.studies.scoring_choices.items import BOOK, CHOICES, Parameters, Tested


def summarise(tables: Tables, tested: Tested, given: Parameters) -> Tables:
    """`values` has each test's items, with what each choice makes of them. `summary` has the scores."""
    analysed = {}
    for choice in CHOICES:
        own = {"scores": scores_under(choice, tables)}
        analysed[choice] = own | tested.owner.summarise(own, tested.items, tested.given)
    values, summaries = {}, {}
    for test in tested.tests:
        parts = [test.of_run(choice, own) for choice, own in analysed.items()]
        choices = replace(parts[0], rows=pd.concat([part.rows for part in parts], ignore_index=True))
        values[test.name], summaries[test.name] = _side_by_side(choices), _summary(choices)
    return {"values": _by_test(values), "summary": _by_test(summaries)}


def scores_under(choice: str, tables: Tables) -> pd.DataFrame:
    """As the study's own scoring step gave them."""
    table = tables["half_scores" if CHOICES[choice].half else "scores"]
    columns = [column.removeprefix(f"{BOOK}_") for column in tables["scores"].filter(regex=f"^{BOOK}_")]
    keys = table.loc[:, ~table.columns.str.endswith("surprisal")]
    return keys.assign(**{column: table[f"{choice}_{column}"] for column in columns})


def _side_by_side(choices: Comparison) -> pd.DataFrame:
    keys = list(dict.fromkeys([*choices.item, *choices.over]))
    wide = choices.rows.pivot_table(choices.value, keys, "model", sort=False)
    return wide[list(CHOICES)].astype(float).rename_axis(columns=None).reset_index()


def _summary(choices: Comparison) -> pd.DataFrame:
    """Each choice's score, and its paired `change` from the book's."""
    changes = {name: choices.difference(name, BOOK) for name in CHOICES if name != BOOK}
    estimates = {("score", name): choices.score(name) for name in CHOICES}
    estimates |= {("change", name): change for name, change in changes.items()}
    index = pd.MultiIndex.from_tuples(estimates, names=["measure", "choice"])
    return pd.DataFrame(list(estimates.values()), index).reset_index()


def _by_test(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["test"]).reset_index("test").reset_index(drop=True)
