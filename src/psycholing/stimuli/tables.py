"""The one reader of users' tables. Every cell stays text, so `NA`, `null` and `007` stay what they are."""

import math
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from psycholing.errors import InputError
from psycholing.stimuli import files
from psycholing.stimuli.grids import Grid, Unreadable, delimited_grids, from_frame, grids

Source: TypeAlias = str | Path | pd.DataFrame
TEXT_COLUMNS = [["text"], ["sentence"]]
COMPLETION_COLUMNS = ["prefix", "expected", "anomalous"]
PAIR_COLUMNS = [["good", "bad"], ["sentence_good", "sentence_bad"], COMPLETION_COLUMNS]


def read_table(source: Source, layouts: Sequence[Sequence[str]] = TEXT_COLUMNS) -> pd.DataFrame:
    """Read CSV, TSV, xlsx, JSON Lines, Parquet or plain text (`-` is standard input), or check a table.

    The header is the first row that has all the columns of one of `layouts`; their cells may not be
    empty. Column names come back in lower case with `_` for spaces, cells come back stripped, the index
    is the row's number in the file, and `attrs["source"]` names the file.
    """
    if isinstance(source, pd.DataFrame):
        name, readings = source.attrs.get("source", "the table"), [from_frame(source)]
    elif ["text"] in map(list, layouts) and (str(source) == "-" or Path(source).suffix.lower() == ".txt"):
        name, readings = files.name_of(source), [_lines(source, layouts)]
    else:
        name, readings = files.name_of(source), grids(source)
    grid, header, columns, required = _find_header(readings, layouts, name)
    width = len(columns)
    while columns[-1].startswith("unnamed_"):  # Text under a trailing separator is a sentence cut at a comma.
        columns.pop()
    # A sentence cut at a comma pushes the later cells along. If the last may be empty, only their number shows it.
    most_cells = width if grid.delimited and columns[-1] not in required else math.inf
    if skipped := [number for number, cells in grid.top if number < header and any(map(str.strip, cells))]:
        warnings.warn(f"{name}: the header is row {header}; {len(skipped)} row(s) above it were skipped.", stacklevel=2)

    rows = {}
    for number, cells in grid.rows(header):
        if any(map(str.strip, cells)):
            rows[number] = _checked(cells, columns, required, most_cells, f"{name}, row {number}")
    if not rows:
        raise InputError(f"{name} has no rows to read.")
    table = pd.DataFrame(list(rows.values()), index=pd.Index(rows, name="row"), columns=columns, dtype=str)
    table = table.drop(columns=[c for c in columns if c.startswith("unnamed_") and not (table[c] != "").any()])
    table.attrs = {"source": name}
    return table


def refuse_rows(table: pd.DataFrame, bad: pd.Series, problem: str) -> None:
    """Name the first `bad` row of a table from `read_table`. `problem` may use `{column}` for its cells."""
    if bad.any():
        number = bad.idxmax()
        raise InputError(f"{table.attrs['source']}, row {number}: {problem.format_map(table.loc[number])}")


def carry_columns(scores: pd.DataFrame, table: pd.DataFrame, used: Sequence[str] = ()) -> pd.DataFrame:
    """Add the input's other columns to `scores`, whose `item` counts the input's rows from 1.

    The input's own `item` takes that number's place; any other name that is taken gets `input_` in front.
    """
    carried = table.drop(columns=list(used)).iloc[scores["item"] - 1]
    result = scores.copy()
    for column in carried:
        name = column
        while name != "item" and (name in result or (name != column and name in carried)):
            name = f"input_{name}"
        result[name] = carried[column].array
    return result


def _lines(path: str | Path, layouts: Sequence[Sequence[str]]) -> Grid:
    """A text on each line, unless the file is what Excel saves as "Unicode text": a table with tabs."""
    text = files.read_text(path)
    readings = delimited_grids(text, path)
    firsts = [next((cells for _, cells in grid.top if any(cells)), []) for grid in readings]
    headed = [len(row) > 1 and any(set(layout) <= set(_column_names(row)) for layout in layouts) for row in firsts]
    if headed[0]:
        return readings[0]
    if any(headed):
        note = "its first line looks like a header, but each line is scored whole. A table's name must end in .csv."
        warnings.warn(f"{files.name_of(path)}: {note}", stacklevel=3)
    return Grid("", [(0, ["text"])], lambda _: [(number, [line]) for number, line in enumerate(text.split("\n"), 1)])


def _find_header(
    readings: list[Grid], layouts: Sequence[Sequence[str]], name: str
) -> tuple[Grid, int, list[str], Sequence[str]]:
    found = []
    for grid in readings:
        headers = [
            (grid, number, columns, fitting)
            for number, cells in grid.top
            for columns in [_column_names(cells)]
            if (fitting := [layout for layout in layouts if set(layout) <= set(columns)])
        ]
        found += headers[:1]
    if not found:
        wanted = " or ".join(", ".join(layout) for layout in layouts)
        first = next((cells for grid in readings for _, cells in grid.top if any(cells)), None)
        seen = f"Its first row is: {', '.join(first)[:120]}" if first else "It is empty."
        raise InputError(f"{name} needs a header row with the columns {wanted}. {seen}")
    if len(found) > 1 and found[0][0].name:
        sheets = ", ".join(grid.name for grid, *_ in found)
        raise InputError(f"{name} has the columns on several sheets ({sheets}). Save the one you mean by itself.")

    grid, number, columns, fitting = min(found, key=lambda header: header[1])
    if repeated := [column for column in columns if columns.count(column) > 1]:
        raise InputError(f"{name} has two columns called {repeated[0]!r}. Rename one.")
    if len(fitting) > 1:
        both = " and ".join(f"({', '.join(layout)})" for layout in fitting)
        raise InputError(f"{name} has both {both}, and either could be meant. Rename the ones not to score.")
    return grid, number, columns, fitting[0]


def _column_names(cells: list[str]) -> list[str]:
    names = [re.sub(r"\s+", "_", cell.strip().lower()) for cell in cells]
    return [name or f"unnamed_{place}" for place, name in enumerate(names, 1)]


def _checked(cells: list[str], columns: list[str], required: Sequence[str], most_cells: float, place: str) -> list[str]:
    if len(cells) > most_cells or any(map(str.strip, cells[len(columns) :])):
        raise InputError(
            f"{place}: {len(cells)} cells under {len(columns)} headings. Give each column a heading, and put "
            "a sentence that contains the separator in quotation marks."
        )
    cells = cells[: len(columns)] + [""] * (len(columns) - len(cells))
    for column in required:
        cell = cells[columns.index(column)]
        if isinstance(cell, Unreadable):
            raise InputError(
                f"{place}: the {column} is {cell}, which has no value. Fix it, or save it again from Excel."
            )
        if not cell.strip():
            raise InputError(f"{place}: the {column} is empty. Fill it in, or delete the row.")
        if len(cell) > files.LONGEST_TEXT:
            raise InputError(f"{place}: {len(cell):,} characters; the limit is {files.LONGEST_TEXT:,}. Split it.")
    if any(re.search("[\ud800-\udfff]", cell) for cell in cells if not cell.isascii()):
        raise InputError(f"{place}: a cell holds half of a Unicode character.")
    return [cell.strip() for cell in cells]
