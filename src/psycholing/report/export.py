"""Writing a table to standard output or to a file, which appears whole or not at all."""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from psycholing.errors import InputError

TABLE_SUFFIXES = [".csv", ".tsv", ".json", ".xlsx"]
FIGURE_SUFFIXES = [".png", ".svg", ".pdf"]
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767


def check_destination(path: Path, suffixes: Collection[str], source: str | None = None) -> None:
    """Called before the work, so that a mistyped name doesn't cost the run."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Can't write {path}: its name must end in {', '.join(suffixes)}.")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"Can't write {path}: it must be a file in a folder that exists and is writable.")
    if source and path.exists() and Path(source).exists() and path.samefile(source):
        raise InputError(f"{path} is the input file. Choose another name for the output.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write to, whose file takes the place of `path` if all goes well."""
    try:
        with TemporaryDirectory(dir=path.parent) as folder:
            yield Path(folder, path.name)
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from error


def write_table(table: pd.DataFrame, path: Path | None = None) -> None:
    table = table.round(6)
    if path is None:
        sys.stdout.flush()
        table.to_csv(sys.stdout.buffer, index=False, encoding="utf-8", lineterminator="\n", mode="wb")
        sys.stdout.flush()
        return
    with replacing(path) as draft:
        match path.suffix.lower():
            case ".xlsx":
                _write_workbook(table, draft)
            case ".json":
                table.to_json(draft, orient="records", force_ascii=False, indent=1)
            case suffix:
                table.to_csv(draft, sep="\t" if suffix == ".tsv" else ",", index=False, lineterminator="\n")


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook  # Slow to import, and seldom needed.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    rows = [list(table.columns), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]
    texts = (value for row in rows for value in row if isinstance(value, str))
    if len(table) > _SHEET_ROWS or any(len(t) > _CELL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(t) for t in texts):
        raise InputError(
            f"A workbook can't hold control characters, over {_CELL_CHARACTERS:,} characters in a cell, or over "
            f"{_SHEET_ROWS:,} rows. Write .csv instead."
        )
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("psycholing")
    for row in rows:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # Otherwise text that starts with = becomes a formula.
        sheet.append(cells)
    workbook.save(path)
