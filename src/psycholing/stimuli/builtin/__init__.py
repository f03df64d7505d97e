"""Stimuli made for this project. They are model-written, and not normed with people."""

from pathlib import Path

import pandas as pd

from psycholing.stimuli.tables import read_table


def read_builtin(name: str) -> pd.DataFrame:
    return read_table(Path(__file__).with_name(f"{name}.csv"), [["item"]]).reset_index(drop=True)
