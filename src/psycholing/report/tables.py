"""What a chapter puts on the page besides figures: tables, numbers in prose, and checked findings."""

import base64
import re
import sys
import warnings
from collections.abc import Iterable
from html import escape
from importlib import import_module

import pandas as pd
from IPython.display import HTML

from psycholing.report.cells import MISSING, display_texts, formatted, tidy
from psycholing.report.provenance import conventions_in
from psycholing.report.stats import plain_zero

_UNBROKEN = re.compile(r"\[[^]<]*]|[A-Z]\w*(-[\w.]+)+")  # An interval, or a name such as Pythia-70M.


class Text(str):
    """A string that `{eval}` prints without quotation marks."""

    def __repr__(self) -> str:
        return str(self)


def text(value: object, spec: str = "") -> Text:
    """A computed value for the prose: {eval}`text(accuracy, ".1%")`."""
    return Text(format(value, plain_zero(spec)))


def span(estimates: pd.DataFrame | pd.Series, spec: str) -> Text:
    """The lowest and the highest of some estimates, for the prose."""
    values = estimates["estimate"] if isinstance(estimates, pd.DataFrame) else estimates
    return text(f"{text(values.min(), spec)} to {text(values.max(), spec)}")


def claim(supported: object, finding: str) -> None:
    """Fail the build when the stored results no longer support a sentence of the chapter."""
    if not supported:
        raise AssertionError(f"The stored results no longer support this finding: {finding}")


def spread(estimates: pd.DataFrame, rows: str | list[str], columns: str, spec: str) -> pd.DataFrame:
    """Estimates (see `stats.by`) as a wide table of `value [low, high]`, in their order of appearance."""
    keys = [rows] if isinstance(rows, str) else rows
    cells = estimates.assign(cell=formatted(estimates, spec))
    wide = cells.pivot_table("cell", keys, columns, aggfunc="first", sort=False)
    return wide[list(estimates[columns].unique())].rename_axis(columns=None).reset_index()


def show_table(
    table: pd.DataFrame,
    name: str,
    note: str,
    source: pd.DataFrame | None = None,
    links: Iterable[str] = (),
    *,
    data: pd.DataFrame | None = None,
) -> HTML:
    """A table with, under it, a note, the scoring conventions of its `source` and a tidy CSV to download.

    `links` are addresses for the first cell of each row. `data` is the download of a table whose numbers stand in
    prose; any other table gives its numbers as cells (see `cell`).
    """
    data = tidy(table) if data is None else data
    if found := display_texts(data):
        warnings.warn(f"The download of {name} would hold display text, such as {found[0]!r}: use cell()", stacklevel=2)
    body = table.to_html(index=False, border=0, na_rep=MISSING, justify="left").replace("dataframe", "table", 1)
    body = _UNBROKEN.sub(r"<span>\g<0></span>", body)
    if targets := [escape(link) for link in links]:
        body = re.sub(r"(<tr>\s*<td>)(.*?)</td>", lambda m: f'{m[1]}<a href="{targets.pop(0)}">{m[2]}</a></td>', body)
    settings = conventions_in(source) if source is not None else ""
    code = f"<code>{escape(settings)}</code> " if settings else ""
    link = download_link(data, f"{name}.csv", "CSV")
    return HTML(
        f'<div class="report-table"><div class="scroll" tabindex="0">{body}</div>'
        f"<p>{escape(note)} {code}{link}</p></div>"
    )


def offer(table: pd.DataFrame, filename: str) -> HTML:
    """A notebook's last word: its table as a file to keep. In Colab, the download also starts by itself."""
    if "google.colab" in sys.modules:
        table.to_csv(filename, index=False)
        import_module("google.colab.files").download(filename)
    return HTML(download_link(table, filename, f"Download {filename}"))


def download_link(table: pd.DataFrame, filename: str, label: str) -> str:
    content = base64.b64encode(table.to_csv(index=False, lineterminator="\n").encode()).decode()
    return f'<a download="{escape(filename)}" href="data:text/csv;base64,{content}">{escape(label)}</a>'
