"""A study's own scoring step, once under each choice."""

import pandas as pd

from psycholing.runs.study import Tables
from psycholing.scoring.choices import Rescorer
from psycholing.scoring.scorer import Scorer
from psycholing.studies.scoring_choices.items import BOOK, CHOICES, Parameters, Tested


def score(scorer: Scorer, tested: Tested, given: Parameters) -> Tables:
    """The study's `scores`, with its columns of surprisal once for each choice, as in `mean_good_surprisal`.

    Those in half precision are apart, in `half_scores`. They depend on the processor, so `verify` can't repeat them.
    """
    by_choice = {
        name: tested.owner.score(Rescorer(scorer, choice), tested.items, tested.given)["scores"]
        for name, choice in CHOICES.items()
    }
    keys = by_choice[BOOK].loc[:, lambda table: ~table.columns.str.endswith("surprisal")]
    bits = {name: table.drop(columns=keys.columns).add_prefix(f"{name}_") for name, table in by_choice.items()}
    half_scores = pd.concat([keys, bits.pop("half")], axis="columns")
    scores = pd.concat([keys, *bits.values()], axis="columns")
    scores.attrs = by_choice[BOOK].attrs
    return {"scores": scores, "half_scores": half_scores}
