"""The rows of a file, as numbered lists of cells, in each way that the file might be meant."""

import csv
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from psycholing.errors import InputError
from psycholing.stimuli import files

Rows = Iterator[tuple[int, list[str]]]
HEADER_WITHIN = 50


class Unreadable(str):
    """A workbook's cell that holds an error, or a formula whose value was never saved."""


class Grid(NamedTuple):
    """One reading of a file: a delimiter, or a sheet. `top` is enough of it to find the header."""

    name: str
    top: list[tuple[int, list[str]]]
    rows: Callable[[int], list[tuple[int, list[str]]]]  # Given the header's row, the rows below it.
    delimited: bool = False


def grids(path: str | Path) -> list[Grid]:
    suffix = Path(path).suffix.lower()
    if suffix in (".xls", ".ods", ".numbers", ".docx", ".doc", ".pdf", ".rtf"):
        raise InputError(f"{path}: {suffix} files can't be read. Save it as .xlsx, .csv or .txt.")
    if suffix in (".xlsx", ".xlsm"):
        return _sheets(path)
    if suffix == ".parquet":
        return [_parquet(path)]
    text = files.read_text(path)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return [_from_records(_json_records(text, path), path)]
    return delimited_grids(text, path)


def delimited_grids(text: str, path: str | Path) -> list[Grid]:
    return [_delimited(text, delimiter, files.name_of(path)) for delimiter in "\t,;|"]


def _whole(name: str, rows: list[tuple[int, list[str]]]) -> Grid:
    return Grid(name, rows[:HEADER_WITHIN], lambda header: [row for row in rows if row[0] > header])


def _delimited(text: str, delimiter: str, path: str | Path) -> Grid:
    csv.field_size_limit(files.LARGEST_FILE)
    lines = text.split("\n")
    top = [
        (number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        for number, line in enumerate(lines[:HEADER_WITHIN], 1)
    ]

    def rows(header: int) -> list[tuple[int, list[str]]]:
        # Under a single heading nothing separates cells, so a comma is part of the sentence.
        width = len(top[header - 1][1])
        return list(_records(lines, header, delimiter if width > 1 else "\0", width, path))

    return Grid("", top, rows, delimited=True)


def _records(lines: list[str], start: int, delimiter: str, width: int, path: str | Path) -> Rows:
    """Cells by the rules of CSV. A line that breaks them, such as `"Stop," she said`, has literal quotes."""
    while start < len(lines):
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, used = next(reader), reader.line_num
        except csv.Error:
            cells, used = _split_with_literal_quotes(lines[start], delimiter, f"{path}, row {start + 1}"), 1
        if used > 1 and all(line.count(delimiter) >= min(width - 1, 1) for line in lines[start : start + used] if line):
            raise InputError(
                f"{path}, row {start + 1}: a quotation mark opens here and closes in row {start + used}. That may be "
                "one cell or several rows. Double the marks that belong to the text, or use .xlsx or .jsonl."
            )
        yield start + 1, cells
        start += used


def _split_with_literal_quotes(line: str, delimiter: str, place: str) -> list[str]:
    cells = [cell.strip() for cell in line.split(delimiter)]
    for cell in cells:
        wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"' and cell.count('"') > 2
        if delimiter in ",;" and (cell.count('"') % 2 or wrapped) or '\\"' in cell:
            raise InputError(
                f"{place}: can't tell which quotation marks belong to the text. Put the cell in quotation "
                'marks and double those inside it: "She said ""yes"", I think".'
            )
    return [cell[1:-1] if cell[:1] == cell[-1:] == '"' and cell.count('"') == 2 else cell for cell in cells]


def _sheets(path: str | Path) -> list[Grid]:
    import openpyxl  # Slow to import, and seldom needed.

    content = io.BytesIO(files.read_bytes(path))
    try:
        files.require_size(sum(part.file_size for part in zipfile.ZipFile(content).infolist()), path)
        values, formulas = (openpyxl.load_workbook(content, read_only=True, data_only=only) for only in (True, False))
        sheets = []
        for computed, written in zip(values.worksheets, formulas.worksheets, strict=True):
            for sheet in (computed, written):
                sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
            rows = zip(computed.iter_rows(), written.iter_rows(), strict=True)
            sheets.append(_whole(computed.title, [(n, list(map(_sheet_cell, *row))) for n, row in enumerate(rows, 1)]))
    except InputError:
        raise
    except Exception as error:  # The archive, the XML and openpyxl each raise their own kinds.
        raise InputError(f"{path} is not a readable .xlsx workbook ({error}).") from error
    return sheets


def _sheet_cell(cell: Any, as_written: Any) -> str:
    if cell.data_type == "e" or (as_written.data_type == "f" and cell.value is None and cell.data_type == "n"):
        return Unreadable(cell.value or as_written.value)
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _cell(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _parquet(path: str | Path) -> Grid:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(files.read_bytes(path)))
        groups = range(file.metadata.num_row_groups)
        files.require_size(sum(file.metadata.row_group(group).total_byte_size for group in groups), path)
        return _from_records(list(enumerate(file.read().to_pylist(), 1)), path)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file ({error}).") from error


def _json_records(text: str, path: str | Path) -> list[tuple[int, Any]]:
    """One array of objects, or objects one after another, on a line each or not."""
    decoder, records, place, row = json.JSONDecoder(), [], 0, 1
    try:
        if text.lstrip().startswith("["):
            return list(enumerate(json.loads(text), 1))
        while place < len(text):
            start = place
            if text[place].isspace():
                place += 1
            else:
                record, place = decoder.raw_decode(text, place)
                records.append((row, record))
            row += text.count("\n", start, place)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, row {error.lineno}: not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}, row {row}: the JSON is nested too deeply, or a number is too long.") from error
    return records


def _from_records(records: list[tuple[int, Any]], path: str | Path) -> Grid:
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{path}, row {number}: expected an object such as {{"text": "..."}}.')
    names = list(dict.fromkeys(name for _, record in records for name in record))
    rows = [(number, [_cell(record.get(name)) for name in names]) for number, record in records]
    return Grid("", [(0, names)], lambda _: rows)


def from_frame(table: pd.DataFrame) -> Grid:
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    # A table that came from a file keeps the file's row numbers, for messages.
    numbers = table.index if table.index.name == "row" and table.index.is_unique else range(1, len(table) + 1)
    rows = [(number, [_cell(cell) for cell in row]) for number, row in zip(numbers, cells, strict=True)]
    return Grid("", [(0, [str(name) for name in table.columns])], lambda _: rows)


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
